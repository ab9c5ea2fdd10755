from django.urls import path

from notifications.views import ChoicesViewSet, SubscriptionViewSet, UserStreamViewSet

urlpatterns = [
    path("me/stream", UserStreamViewSet.as_view({"get": "retrieve"})),
    path(
        "me/notifications", ChoicesViewSet.as_view({"get": "retrieve", "patch": "partial_update"})
    ),
    path("me/notifications/confirm", ChoicesViewSet.as_view({"post": "confirm"})),
    path("me/push-subscriptions", SubscriptionViewSet.as_view({"get": "list", "post": "create"})),
    path("me/push-subscriptions/<uuid:id>", SubscriptionViewSet.as_view({"delete": "destroy"})),
]
