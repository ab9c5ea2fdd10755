"""Hears what other processes commit, and wakes this one's streams."""

import threading
from uuid import UUID

import psycopg
from django.db import connection
from django.db.models import Max
from django.dispatch import receiver
from django.utils import timezone

from accounts import friends
from accounts.models import Friendship
from chat import wakeups as chat
from core.db.prepared import Lookup
from core.live import changes, wakeups
from core.live.hub import hub
from core.live.wakeups import WakeUp
from games.api.feeds import entries_after
from games.models import Entry, Game
from invites.models import Invite
from notifications import bulletins
from notifications.models import Bulletin
from tournaments.models import Tournament

POLL_SECONDS = 0.02
GAMES_AT_ONCE = 64

_entries_after = Lookup(
    lambda last: Entry.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "game", "seq")
)
_bulletins_after = Lookup(
    lambda last: Bulletin.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "user")
)
_any_invite_after = Lookup(lambda last: Invite.objects.filter(updated_at__gt=last).only("pk")[:1])
_tournaments_after = Lookup(
    lambda last: Tournament.objects.filter(updated_at__gt=last).only("updated_at")
)
_friendships_after = Lookup(
    lambda last: Friendship.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "other")
)

_own: dict[tuple[str, int], bool] = {}
"""Entries that this process wrote, and whose streams it has therefore woken already."""


@receiver(wakeups.committed)
def _note_own_entry(hint: WakeUp, **_: object) -> None:
    if hint.entry and hub.loop and connection.vendor == "sqlite":
        # One that the poll saw first is never asked for. Forgetting costs only a needless wake-up.
        if len(_own) > 10_000:
            _own.clear()
        _own[hint.entry.game_id.hex, hint.seq] = True


def listen(stop: threading.Event) -> None:
    """Runs until stopped, or until the database fails; the caller then starts it again."""
    (_listen_to_postgres if connection.vendor == "postgresql" else _poll_sqlite)(stop)


def _listen_to_postgres(stop: threading.Event) -> None:
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as link:
        link.execute(f"LISTEN {wakeups.CHANNEL}")
        # Whatever was sent while nobody listened is lost.
        hub.deliver(None)
        # The pause lets a busy server take notifications in batches. An idle one hears at once.
        while not stop.wait(POLL_SECONDS):
            notes = link.notifies(timeout=0.5, stop_after=1)
            heard = [wakeups.from_another_process(note.payload) for note in notes]
            _deliver([hint for hint in heard if hint])


def _poll_sqlite(stop: threading.Event) -> None:
    """SQLite has one writer at a time, so ids and times rise in the order of the commits."""
    last_entry = Entry.objects.aggregate(last=Max("id", default=0))["last"]
    last_friendship = Friendship.objects.aggregate(last=Max("id", default=0))["last"]
    last_bulletin = Bulletin.objects.aggregate(last=Max("id", default=0))["last"]
    last_change = last_chat = last_tournament = timezone.now()
    version = None
    hub.deliver(None)
    while not stop.wait(POLL_SECONDS):
        before, version = version, connection.cursor().execute("PRAGMA data_version").fetchone()
        if version == before:
            continue
        others = []
        for pk, game, seq in _entries_after.rows(last_entry):
            if not _own.pop((game, seq), False):
                others.append((game, seq))
            last_entry = pk
        if others:
            _deliver_games(others)
        for pk, told in _friendships_after.rows(last_friendship):
            hub.deliver(friends.hint_of(pk, UUID(told)))
            last_friendship = pk
        for pk, told in _bulletins_after.rows(last_bulletin):
            hub.deliver(bulletins.hint_of(pk, UUID(told)))
            last_bulletin = pk
        if (now := timezone.now()) < max(last_change, last_chat, last_tournament):
            # The clock was set back, so changes from here on have earlier times.
            last_change = last_chat = last_tournament = now
            hub.deliver(None)
        if _any_invite_after.rows(last_change):
            invites = Invite.objects.filter(updated_at__gt=last_change).order_by("updated_at")
            for invite in invites.prefetch_related("seats"):
                hub.deliver(invite.hint)
                last_change = invite.updated_at
        for row in _tournaments_after.rows(last_tournament):
            tournament = _tournaments_after.instance(Tournament, row)
            hub.deliver(changes.hint_of(tournament.pk))
            last_tournament = max(last_tournament, tournament.updated_at)
        hints, last_chat = chat.changes_since(last_chat)
        for hint in hints:
            hub.deliver(hint)


def _deliver_games(seqs: list[tuple[str, int]]) -> None:
    places = dict(
        Game.objects.filter(pk__in={key for key, _ in seqs}).values_list("pk", "stored_places")
    )
    users = {
        pk.hex: [place["user"] for place in own if place["user"]] for pk, own in places.items()
    }
    _deliver([WakeUp("game", str(UUID(key)), users[key], seq) for key, seq in seqs])


def _deliver(hints: list[WakeUp]) -> None:
    """New entries are read here, once, and not by each of their game's viewers."""
    watched = [hint for hint in hints if hint.about == "game" and hub.followers(hint.id)]
    seen = {UUID(hint.id): hint.seq - 1 for hint in reversed(watched)}
    keys, entries = list(seen), {}
    for start in range(0, len(keys), GAMES_AT_ONCE):
        for entry in entries_after({key: seen[key] for key in keys[start : start + GAMES_AT_ONCE]}):
            entries[str(entry.game_id), entry.seq] = entry
    for hint in hints:
        hub.deliver(hint._replace(entry=entries.pop((hint.id, hint.seq), None)))
    # The newest entries, whose own wake-ups are still on the way, are those that have the game.
    for (game, seq), entry in entries.items():
        hub.deliver(WakeUp("game", game, (), seq, entry))
