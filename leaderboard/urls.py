from django.urls import path

from leaderboard.views import LeaderboardViewSet

urlpatterns = [
    path("leaderboards/<str:kind>", LeaderboardViewSet.as_view({"get": "board"})),
    path("games/<uuid:id>/ratings", LeaderboardViewSet.as_view({"get": "ratings"})),
    path("users/<str:username>/stats", LeaderboardViewSet.as_view({"get": "stats"})),
]
