"""What follows from a user having a stream open."""

from uuid import UUID

from accounts.models import User
from games.live.hub import hub
from invites.pairing import keep_quick_tables

USERS_AT_ONCE = 500


def check() -> None:
    """Closes the streams of revoked tokens, and keeps the others' quick tables waiting."""
    feeds = [feed for feed in hub.feeds() if feed.user_id]
    ids = list({feed.user_id for feed in feeds if feed.user_id})
    epochs: dict[UUID, int] = {}
    for start in range(0, len(ids), USERS_AT_ONCE):
        users = User.objects.filter(pk__in=ids[start : start + USERS_AT_ONCE], is_active=True)
        epochs |= dict(users.values_list("pk", "token_epoch"))
    for feed in feeds:
        if hub.loop and feed.user_id and epochs.get(feed.user_id) != feed.token_epoch:
            hub.loop.call_soon_threadsafe(feed.end)
    if epochs:
        keep_quick_tables(list(epochs))
