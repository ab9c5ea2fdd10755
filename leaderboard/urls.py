from django.urls import path

from leaderboard.views import LeaderboardViewSet

urlpatterns = [
    path("leaderboards/<str:kind>", LeaderboardViewSet.as_view({"get": "board"})),
    path("users/<str:username>/stats", LeaderboardViewSet.as_view({"get": "stats"})),
]
