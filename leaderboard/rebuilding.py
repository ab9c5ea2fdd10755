"""Works a kind's standings out again from its results, beside live play."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from django.db import transaction
from django.db.models import F

from accounts.models import User
from leaderboard import tallies
from leaderboard.models import Ledger, Result, Standing
from leaderboard.recording import TOTALS, Sheet, lock_ledger, save_standings

CHUNK = 5000


class Corrections(NamedTuple):
    standings: int
    results: int


class Replay:
    def __init__(self, kind: str, report: Callable[[int], object]) -> None:
        self.sheet, self.report, self.last_id = Sheet(kind), report, 0
        self.rerated: list[Result] = []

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
                self.last_id = results[-1].pk
                self.report(len(results))


def kinds_to_replay(limit: int) -> list[str]:
    return list(
        Ledger.objects.filter(voided__gt=F("replayed")).values_list("kind", flat=True)[:limit]
    )


def rebuild(kind: str, report: Callable[[int], object] = lambda results: None) -> Corrections:
    """The long part runs with no lock. Only the last few games, and the saving, hold the ledger."""
    while True:
        voided = Ledger.objects.get_or_create(kind=kind)[0].voided
        replay = Replay(kind, report)
        replay.catch_up()
        with transaction.atomic():
            ledger = lock_ledger(kind)
            if ledger.voided == voided:
                replay.catch_up()
                ledger.replayed = voided
                ledger.save()
                Result.objects.bulk_update(replay.rerated, ["rating_before", "rating_after"], 500)
                return Corrections(_save_differences(replay.sheet), len(replay.rerated))


def _save_differences(sheet: Sheet) -> int:
    hidden = set(User.objects.filter(is_active=False).values_list("pk", flat=True))
    rows = Standing.objects.filter(kind=sheet.kind).values_list("user", "period", *TOTALS)
    stored = {row[:2]: row[2:] for row in rows}
    wrong = []
    for key, standing in sheet.items():
        standing.listed = standing.user_id not in hidden
        if stored.pop(key, None) != tuple(getattr(standing, field) for field in TOTALS):
            wrong.append(standing)
    save_standings(wrong)
    for user, period in stored:
        Standing.objects.filter(kind=sheet.kind, user=user, period=period).delete()
    tallies.adjust(sheet.kind, tallies.stored(sheet.kind), tallies.marks(sheet.values()))
    return len(wrong) + len(stored)
