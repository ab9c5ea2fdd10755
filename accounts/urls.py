from django.urls import path
from rest_framework.permissions import AllowAny
from rest_framework.routers import SimpleRouter

from accounts.views import AuthViewSet, BlockViewSet, MeViewSet, UserViewSet

router = SimpleRouter(trailing_slash=False)
router.register("auth", AuthViewSet, "auth")

urlpatterns = [
    *router.urls,
    path(
        "me", MeViewSet.as_view({"get": "retrieve", "patch": "partial_update", "delete": "destroy"})
    ),
    path("me/password", MeViewSet.as_view({"post": "change_password"}, rate="sign_in")),
    path("blocks", BlockViewSet.as_view({"get": "list", "post": "create"})),
    path("blocks/<str:username>", BlockViewSet.as_view({"delete": "destroy"})),
    path("me/claim", MeViewSet.as_view({"post": "claim"}, rate="sign_in")),
    path("users", UserViewSet.as_view({"get": "list"})),
    path(
        "users/<str:username>",
        UserViewSet.as_view({"get": "retrieve"}, permission_classes=[AllowAny]),
    ),
]
