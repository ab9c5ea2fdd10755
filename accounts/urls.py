from django.urls import path
from rest_framework.permissions import AllowAny
from rest_framework.routers import SimpleRouter

from accounts.views import AuthViewSet, BlockViewSet, MeViewSet, TokenViewSet, UserViewSet
from accounts.views.friends import FriendViewSet
from accounts.views.providers import IdentityViewSet, ProviderViewSet

router = SimpleRouter(trailing_slash=False)
router.register("auth", AuthViewSet, "auth")

urlpatterns = [
    *router.urls,
    path("auth/oidc", ProviderViewSet.as_view({"get": "start", "post": "oidc"}, rate="sign_in")),
    path("auth/google", ProviderViewSet.as_view({"post": "google"}, rate="sign_in")),
    path("me/identities", IdentityViewSet.as_view({"get": "list", "post": "create"})),
    path("me/identities/<uuid:id>", IdentityViewSet.as_view({"delete": "destroy"})),
    path("friends", FriendViewSet.as_view({"get": "list", "post": "create"})),
    path("friends/<str:username>", FriendViewSet.as_view({"delete": "destroy"})),
    path(
        "me", MeViewSet.as_view({"get": "retrieve", "patch": "partial_update", "delete": "destroy"})
    ),
    path("me/password", MeViewSet.as_view({"post": "change_password"}, rate="sign_in")),
    path("me/export", MeViewSet.as_view({"get": "export"}, rate="sign_in")),
    path("me/bot", MeViewSet.as_view({"post": "become_bot"}, rate="sign_in")),
    path("me/tokens", TokenViewSet.as_view({"get": "list", "post": "create"})),
    path("me/tokens/<uuid:id>", TokenViewSet.as_view({"delete": "destroy"})),
    path("blocks", BlockViewSet.as_view({"get": "list", "post": "create"})),
    path("blocks/<str:username>", BlockViewSet.as_view({"delete": "destroy"})),
    path("me/claim", MeViewSet.as_view({"post": "claim"}, rate="sign_in")),
    path("users", UserViewSet.as_view({"get": "list"})),
    path(
        "users/<str:username>",
        UserViewSet.as_view({"get": "retrieve"}, permission_classes=[AllowAny]),
    ),
]
