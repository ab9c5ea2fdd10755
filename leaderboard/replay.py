"""Works a kind's standings out again from its results, beside live play."""

import time
from collections.abc import Callable
from itertools import groupby, product
from operator import itemgetter
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import F

from accounts.models import User
from leaderboard import tallies
from leaderboard.ledger import TOTALS, Sheet, editing, lock_ledger, note_correction
from leaderboard.models import Ledger, Result, Standing
from leaderboard.periods import keys_at

T = TypeVar("T")
Key = tuple[UUID, str]

CHUNK = 5000
ROWS_PER_TRANSACTION = 200
# Longer than a writer on SQLite sleeps between its tries for the lock.
PAUSE_SECONDS = 0.12
_EMPTY_STANDING = Standing()


class Corrections(NamedTuple):
    standings: int
    results: int


class Replay:
    def __init__(self, kind: str, report: Callable[[int], object]) -> None:
        self.sheet, self.report, self.last_id = Sheet(kind), report, 0
        self.rerated: list[Result] = []
        self.to_check: list[Key] = []
        self.saving = False

    def catch_up(self) -> None:
        """Rates the games after the last one rated, in their stored order."""
        later = Result.objects.filter(kind=self.sheet.kind).order_by("id")
        while chunk := list(later.filter(id__gt=self.last_id)[:CHUNK]):
            games = [list(group) for _, group in groupby(chunk, lambda result: result.game_id)]
            # A full chunk may end in the middle of a game.
            for results in games[:-1] if len(chunk) == CHUNK else games:
                stored = [(result.rating_before, result.rating_after) for result in results]
                self.sheet.rate(results)
                pairs = zip(results, stored, strict=True)
                self.rerated += [r for r, was in pairs if (r.rating_before, r.rating_after) != was]
                if self.saving:
                    keys = keys_at(results[0].at).values()
                    self.to_check += product((result.user_id for result in results), keys)
                self.last_id = results[-1].pk
                self.report(len(results))


def kinds_to_replay(limit: int) -> list[str]:
    return list(
        Ledger.objects.filter(voided__gt=F("replayed")).values_list("kind", flat=True)[:limit]
    )


def rebuild(kind: str, report: Callable[[int], object] = lambda results: None) -> Corrections:
    """Recomputes a kind's ratings and standings, and saves what differs.

    The replay takes no lock, and the saving locks the ledger in short transactions.
    """
    while True:
        voided = Ledger.objects.get_or_create(kind=kind)[0].voided
        if corrections := _save_in_batches(Replay(kind, report), voided):
            return corrections


def _save_in_batches(replay: Replay, voided: int) -> Corrections | None:
    """Saves the replay's corrections, or returns None if another game was voided meanwhile.

    A game that ends between two batches may be rated from a standing that is still wrong. Catching
    up rates it again, and queues its players' standings to be checked.
    """
    kind, standings, results = replay.sheet.kind, 0, 0
    replay.catch_up()
    replay.to_check, replay.saving = _differences(replay.sheet), True
    miscounted = tallies.miscounted(kind)
    while True:
        with transaction.atomic():
            if lock_ledger(kind).voided != voided:
                return None
            replay.catch_up()
            before = (standings, results)
            results += _save_results(_take(replay.rerated))
            standings += _save_standings(replay.sheet, _take(replay.to_check))
            if (standings, results) != before:
                note_correction(kind)
            if not replay.to_check:
                tallies.recount(kind, _take(miscounted))
            if not (replay.rerated or replay.to_check or miscounted):
                Ledger.objects.filter(kind=kind).update(replayed=voided)
                return Corrections(standings, results)
        time.sleep(PAUSE_SECONDS)


def _take(queue: list[T]) -> list[T]:
    taken = queue[-ROWS_PER_TRANSACTION:]
    del queue[-ROWS_PER_TRANSACTION:]
    return taken


def _totals(standing: Standing) -> tuple[object, ...]:
    return tuple(getattr(standing, field) for field in TOTALS)


def _differences(sheet: Sheet) -> list[Key]:
    hidden = set(User.objects.filter(is_active=False).values_list("pk", flat=True))
    rows = Standing.objects.filter(kind=sheet.kind).values_list("user", "period", *TOTALS)
    stored = {row[:2]: row[2:] for row in rows}
    for standing in sheet.values():
        standing.listed = standing.user_id not in hidden
    wrong = [key for key, standing in sheet.items() if stored.pop(key, None) != _totals(standing)]
    return sorted([*wrong, *stored], key=itemgetter(1))


def _save_results(results: list[Result]) -> int:
    fields = ["rating_before", "rating_after"]
    # Many times quicker than bulk_update.
    Result.objects.bulk_create(
        results, update_conflicts=True, unique_fields=["id"], update_fields=fields
    )
    return len(results)


def _save_standings(right: Sheet, keys: list[Key]) -> int:
    users, periods = [user for user, _ in keys], {period for _, period in keys}
    with editing(right.kind, users, period__in=periods) as sheet:
        before = {key: _totals(sheet[key]) for key in keys}
        for key in keys:
            for field in TOTALS:
                setattr(sheet[key], field, getattr(right.get(key, _EMPTY_STANDING), field))
    return sum(_totals(sheet[key]) != was for key, was in before.items())
