from django.urls import path

from compat.gaas.views import LobbyViewSet

urlpatterns = [
    path("gaas/health", LobbyViewSet.as_view({"get": "health"})),
    path("gaas/games", LobbyViewSet.as_view({"post": "start"})),
    path("gaas/games/<uuid:id>/token", LobbyViewSet.as_view({"post": "token"})),
]
