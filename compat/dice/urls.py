from django.urls import path
from rest_framework.routers import SimpleRouter

from compat.dice.views import AuthViewSet, GameViewSet, MeViewSet, PlayViewSet

router = SimpleRouter(trailing_slash=False)
router.register("auth", AuthViewSet, "dice-auth")

urlpatterns = [
    *router.urls,
    path("auth/me", MeViewSet.as_view({"get": "retrieve"})),
    path("games", GameViewSet.as_view({"post": "create"})),
    path("games/my-games", GameViewSet.as_view({"get": "list"})),
    path("games/<str:id>", GameViewSet.as_view({"get": "retrieve", "delete": "destroy"})),
    path("games/<str:id>/roll", PlayViewSet.as_view({"post": "roll"})),
    path("games/<str:id>/hold", PlayViewSet.as_view({"post": "hold"})),
    path("games/<str:id>/end", PlayViewSet.as_view({"post": "end"})),
    path("games/<str:id>/new-game", PlayViewSet.as_view({"post": "restart"})),
]
