"""A conversation, as one member's socket is sent it."""

from collections.abc import Sequence

from accounts.models import User
from chat.access import Room
from chat.models import MAX_MESSAGES, Conversation, Message
from chat.serializers import ChatPush, ChatRemovedPush, present_message
from chat.wakeups import topic_of
from core.api.codec import dumps
from core.db.prepared import Lookup
from core.live.feeds import Feed, Listener
from core.live.wakeups import WakeUp

MESSAGES_AT_ONCE = 200

_reader = Lookup(lambda key: User.objects.filter(pk=key).only("chat"))


class ChatFeed(Feed):
    """New and removed messages, one on each line.

    Each read asks afresh what the listener may be shown, so a block, a removal from the tournament
    or a stricter setting holds from the next message on.
    """

    is_connection = False

    def __init__(self, listener: Listener, room: Room, after: int) -> None:
        """Reads the database, so it cannot be called on the event loop."""
        super().__init__(listener, topic_of(room.id))
        self.room = room
        # A client can be ahead if the server was restored from a backup.
        self.seen = min(after, room.conversation().last_seq)
        self.removals = 0
        self.removed: set[int] = set()

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        user = _reader.first(User, self.listener.caller.user_id)
        if user is None or not self.room.admits(user.pk):
            self.catching_up = False
            return b""
        conversation = self.room.conversation()
        removed = self._removed_from(conversation)
        after = max(self.seen, conversation.last_seq - MAX_MESSAGES)
        until = min(conversation.last_seq, after + MESSAGES_AT_ONCE)
        new = self.room.shown_to(user, after=after, until=until)

        where = {"tournament_id" if self.room.is_tournament else "game_id": self.room.id}
        pushes = [
            *(
                ChatRemovedPush(n, **where)
                for n in sorted(removed - self.removed)
                if n <= self.seen
            ),
            *(ChatPush(present_message(shown), **where) for shown in new),
        ]
        self.seen, self.removals, self.removed = until, conversation.removals, removed
        self.catching_up = until < conversation.last_seq
        if self.catching_up:
            self.behind = True
        return b"\n".join(map(dumps, pushes))

    def _removed_from(self, conversation: Conversation) -> set[int]:
        if conversation.removals == self.removals:
            return self.removed
        rows = Message.objects.filter(conversation=conversation.pk, removed=True)
        return set(rows.values_list("seq", flat=True))
