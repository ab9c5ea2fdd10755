from django.urls import path
from rest_framework.permissions import AllowAny
from rest_framework.routers import SimpleRouter

from accounts.views import AuthViewSet, MeViewSet, UserViewSet

router = SimpleRouter(trailing_slash=False)
router.register("auth", AuthViewSet, "auth")

urlpatterns = [
    *router.urls,
    path("me", MeViewSet.as_view({"get": "retrieve", "patch": "partial_update"})),
    path("me/claim", MeViewSet.as_view({"post": "claim"}, rate="sign_in")),
    path("users", UserViewSet.as_view({"get": "list"})),
    path(
        "users/<str:username>",
        UserViewSet.as_view({"get": "retrieve"}, permission_classes=[AllowAny]),
    ),
]
