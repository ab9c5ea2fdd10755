from django.urls import path

from invites.views import InviteViewSet

urlpatterns = [
    path("invites", InviteViewSet.as_view({"get": "list", "post": "create"})),
    path("invites/preview", InviteViewSet.as_view({"post": "preview"})),
    path("invites/quick", InviteViewSet.as_view({"post": "quick"})),
    path("invites/leaving", InviteViewSet.as_view({"post": "leaving"})),
    path("invites/<uuid:id>", InviteViewSet.as_view({"get": "retrieve", "delete": "destroy"})),
    path("invites/<uuid:id>/accept", InviteViewSet.as_view({"post": "accept"})),
    path("invites/<uuid:id>/decline", InviteViewSet.as_view({"post": "decline"})),
]
