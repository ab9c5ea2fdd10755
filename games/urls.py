from django.urls import path

from games.api.list_views import GameListViewSet, OpponentViewSet
from games.api.report_views import ReportViewSet
from games.api.views import (
    CommitmentViewSet,
    MoveViewSet,
    PlayerViewSet,
    RulesViewSet,
    WatcherViewSet,
)

urlpatterns = [
    path("games/<uuid:id>/moves", MoveViewSet.as_view({"post": "move"})),
    path("games/<uuid:id>/undo", MoveViewSet.as_view({"post": "undo"})),
    path("games/<uuid:id>/resign", PlayerViewSet.as_view({"post": "resign"})),
    path("games/<uuid:id>/log", WatcherViewSet.as_view({"get": "log"})),
    path("games/<uuid:id>/stream", WatcherViewSet.as_view({"get": "stream"})),
    path("games/<uuid:id>/hint", PlayerViewSet.as_view({"get": "hint"})),
    path("games/<uuid:id>/analysis", WatcherViewSet.as_view({"get": "analysis"})),
    path("games/<uuid:id>/record", WatcherViewSet.as_view({"get": "record"})),
    path("games/<uuid:id>", WatcherViewSet.as_view({"get": "retrieve"})),
    path("games", PlayerViewSet.as_view({"get": "list", "post": "create"})),
    path("games/live", GameListViewSet.as_view({"get": "live"})),
    path("users/<str:username>/games", GameListViewSet.as_view({"get": "of_player"})),
    path("users/<str:username>/head-to-head", OpponentViewSet.as_view({"get": "head_to_head"})),
    path("me/opponents", OpponentViewSet.as_view({"get": "recent"})),
    path("reports", ReportViewSet.as_view({"post": "create"})),
    path("commitments", CommitmentViewSet.as_view({"post": "create"})),
    path("rules", RulesViewSet.as_view({"get": "retrieve"})),
    path("rules/<str:kind>/<int:rules_version>", RulesViewSet.as_view({"get": "of_version"})),
]
