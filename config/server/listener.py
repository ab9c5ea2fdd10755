"""Hears what other processes commit, and wakes this one's streams."""

import threading

import psycopg
from django.db import connection
from django.db.models import Max
from django.dispatch import receiver
from django.utils import timezone

from core.db.fetching import Lookup
from core.live import wakeups
from core.live.hub import hub
from core.live.wakeups import WakeUp
from games.models import Entry, Game
from invites.models import Invite

POLL_SECONDS = 0.02

_entries_after = Lookup(
    lambda last: Entry.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "game", "seq")
)
_any_invite_after = Lookup(lambda last: Invite.objects.filter(updated_at__gt=last).only("pk")[:1])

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
            for notification in link.notifies(timeout=0.5, stop_after=1):
                if hint := wakeups.from_another_process(notification.payload):
                    hub.deliver(hint)


def _poll_sqlite(stop: threading.Event) -> None:
    """SQLite has one writer at a time, so ids and times rise in the order of the commits."""
    last_entry = Entry.objects.aggregate(last=Max("id", default=0))["last"]
    last_change, version = timezone.now(), None
    hub.deliver(None)
    while not stop.wait(POLL_SECONDS):
        before, version = version, connection.cursor().execute("PRAGMA data_version").fetchone()
        if version == before:
            continue
        others = {}
        for pk, game, seq in _entries_after.rows(last_entry):
            if not _own.pop((game, seq), False):
                others[game] = seq
            last_entry = pk
        if others:
            _deliver_games(others)
        if _any_invite_after.rows(last_change):
            invites = Invite.objects.filter(updated_at__gt=last_change).order_by("updated_at")
            for invite in invites.prefetch_related("seats"):
                hub.deliver(invite.hint)
                last_change = invite.updated_at


def _deliver_games(last_seqs: dict[str, int]) -> None:
    for game, places in Game.objects.filter(pk__in=last_seqs).values_list("pk", "stored_places"):
        users = [place["user"] for place in places if place["user"]]
        hub.deliver(WakeUp("game", str(game), users, last_seqs[game.hex]))
