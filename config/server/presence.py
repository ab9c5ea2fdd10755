"""What follows from a user having a stream open."""

from uuid import UUID

from accounts.models import User
from core.live.hub import hub
from invites.pairing import keep_quick_tables

USERS_AT_ONCE = 500


def check() -> None:
    """Closes the streams of revoked tokens, and keeps the others' quick tables waiting."""
    feeds = [feed for feed in hub.feeds() if feed.user_id and feed.is_connection]
    ids = list({feed.user_id for feed in feeds if feed.user_id})
    users: dict[UUID, User] = {}
    for start in range(0, len(ids), USERS_AT_ONCE):
        needed = User.objects.only("is_active", "token_epoch", "kept_session")
        users |= needed.in_bulk(ids[start : start + USERS_AT_ONCE])
    for feed in feeds:
        user = users.get(feed.user_id) if feed.user_id else None
        if hub.loop and not feed.listener.caller.is_honoured_by(user):
            hub.loop.call_soon_threadsafe(feed.end)
    if users:
        keep_quick_tables(list(users))
