"""The notice that a conversation has unread messages. It holds none of their words."""

from uuid import UUID

from django.db.models import F

from accounts.models import User
from chat import services
from chat.models import Bookmark, Conversation
from core.db.prepared import Lookup
from games.models import Game
from notifications.notices import NewsShape

_notified = Lookup(
    lambda user: (
        Bookmark.objects.filter(user=user, notified_seq__gt=F("seen"))
        .select_related("conversation__game")
        .only("notified_seq", "conversation__tournament", "conversation__game__kind")
    )
)


def new_notices(user_id: UUID, told: dict[UUID, int], *, everything: bool) -> list[NewsShape]:
    """The notices that a feed has yet to send. `told` is its memory, which this updates."""
    due, notices = {}, {}
    for row in _notified.rows(user_id):
        key = (bookmark := _notified.instance(Bookmark, row)).conversation_id
        due[key] = bookmark.notified_seq
        if told.get(key) == bookmark.notified_seq:
            continue
        if _notified.instance(Conversation, row).tournament_id:
            notices[key] = NewsShape("chat", tournament=key)
        else:
            notices[key] = NewsShape("chat", game=key, kind=_notified.instance(Game, row).kind)
    if notices and everything:
        # These may be old, and a block or a setting may have hidden their messages since.
        unread = services.unread(user=User.objects.get(pk=user_id))
        keys = [row.newest.conversation_id for row in reversed(unread)]
        notices = {key: notices[key] for key in keys if key in notices}
    told.clear()
    told.update(due)
    return list(notices.values())
