from django.urls import path

from notifications.views import (
    ChoicesViewSet,
    SubscriptionViewSet,
    UserStreamViewSet,
    WebhookViewSet,
)

urlpatterns = [
    path("me/stream", UserStreamViewSet.as_view({"get": "retrieve"})),
    path(
        "me/notifications", ChoicesViewSet.as_view({"get": "retrieve", "patch": "partial_update"})
    ),
    path("me/notifications/confirm", ChoicesViewSet.as_view({"post": "confirm"})),
    path("me/push-subscriptions", SubscriptionViewSet.as_view({"get": "list", "post": "create"})),
    path("me/push-subscriptions/<uuid:id>", SubscriptionViewSet.as_view({"delete": "destroy"})),
    path("me/webhooks", WebhookViewSet.as_view({"get": "list", "post": "create"})),
    path("me/webhooks/<uuid:id>", WebhookViewSet.as_view({"delete": "destroy"})),
    path("me/webhooks/<uuid:id>/deliveries", WebhookViewSet.as_view({"get": "deliveries"})),
    path("me/webhooks/<uuid:id>/test", WebhookViewSet.as_view({"post": "test"})),
]
