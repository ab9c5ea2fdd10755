from django.urls import path

from notifications.views import UserStreamViewSet

urlpatterns = [path("me/stream", UserStreamViewSet.as_view({"get": "retrieve"}))]
