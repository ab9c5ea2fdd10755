"""What follows from a user having a stream open."""

from accounts import friends
from accounts.models import CHECKED_FIELDS, User
from core.db.batches import by_key
from core.live.hub import hub
from invites.matchmaker import keep_quick_tables


def check() -> None:
    """Closes the streams of revoked tokens, keeps quick tables waiting, and notes who is online."""
    feeds = [feed for feed in hub.feeds() if feed.user_id and feed.is_connection]
    needed = User.objects.only(*CHECKED_FIELDS)
    users = by_key(needed, {feed.user_id for feed in feeds})
    for feed in feeds:
        user = users.get(feed.user_id) if feed.user_id else None
        if hub.loop and not feed.listener.caller.is_honoured_by(user):
            hub.loop.call_soon_threadsafe(feed.end)
    if users:
        keep_quick_tables(list(users), by_connection=True)
        friends.note_online(list(users))
