from django.urls import path

from chat.views import GameChatViewSet, TournamentChatViewSet, UnreadViewSet

MESSAGES = {"get": "messages", "post": "create"}
STATE = {"get": "retrieve", "patch": "partial_update"}

urlpatterns = [
    path("games/<uuid:id>/chat", GameChatViewSet.as_view({**MESSAGES})),
    path("games/<uuid:id>/chat/state", GameChatViewSet.as_view({**STATE})),
    path("tournaments/<uuid:id>/chat", TournamentChatViewSet.as_view({**MESSAGES})),
    path("tournaments/<uuid:id>/chat/state", TournamentChatViewSet.as_view({**STATE})),
    path("me/chats", UnreadViewSet.as_view({"get": "unread"})),
]
