"""Changes results and standings, one game or one user at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import product
from uuid import UUID

from django.db.models import F

from accounts.models import User
from games.models import Game
from games.rules import registry
from leaderboard import periods, ratings, tallies
from leaderboard.models import Ledger, Result, Standing

LONGEST_MONTH = timedelta(days=31)
TOTALS = ["played", "wins", "high_score", "rating", "mu", "sigma", "listed"]


class Sheet(dict[tuple[UUID, str], Standing]):
    """Standings of one kind by user and period. One that is missing starts from nothing."""

    def __init__(self, kind: str, rows: Iterable[Standing] = ()) -> None:
        super().__init__({(row.user_id, row.period): row for row in rows})
        self.kind = kind

    def __missing__(self, key: tuple[UUID, str]) -> Standing:
        return self.setdefault(key, Standing(user_id=key[0], kind=self.kind, period=key[1]))

    def rate(self, results: Sequence[Result]) -> None:
        """Counts one game, and notes on each of its results how the rating moved."""
        overall = [self[result.user_id, periods.ALL_TIME] for result in results]
        sides = [r.seat if r.side is None else r.side for r in results]
        skills = ratings.after_game(
            [row.skill for row in overall], [r.rank for r in results], sides
        )
        for result, row, skill in zip(results, overall, skills, strict=True):
            result.rating_before, result.rating_after = row.skill.rating, skill.rating
            row.mu, row.sigma, row.rating = skill.mu, skill.sigma, skill.rating
            self.count(result)

    def count(self, result: Result) -> None:
        for key in periods.keys_at(result.at).values():
            standing = self[result.user_id, key]
            standing.played += 1
            standing.wins += result.won
            best = standing.high_score
            if result.is_high_score and (best is None or result.score > best):
                standing.high_score = result.score


def lock_ledger(kind: str) -> Ledger:
    """Locks a kind's ledger, so that its games are rated one at a time, in a fixed order."""
    return Ledger.objects.select_for_update().get_or_create(kind=kind)[0]


def save_standings(rows: Iterable[Standing]) -> None:
    copies = [
        Standing(
            user_id=row.user_id,
            kind=row.kind,
            period=row.period,
            **{f: getattr(row, f) for f in TOTALS},
        )
        for row in rows
    ]
    Standing.objects.bulk_create(
        copies,
        1000,
        update_conflicts=True,
        unique_fields=["user", "kind", "period"],
        update_fields=TOTALS,
    )


def record(game: Game) -> None:
    """Saves a finished game's results, and rates them.

    A no-show who was spared gets no result, and the others are rated without them.
    """
    spared = set(game.seats.filter(spared=True).values_list("index", flat=True))
    results = [
        Result(
            game=game,
            seat=seat,
            user_id=place.user,
            kind=game.kind,
            at=game.updated_at,
            side=game.match.teams[seat] if game.match.teams else None,
            lost=game.match.table_lost,
            **placing._asdict(),
        )
        for seat, (place, placing) in enumerate(zip(game.places, game.match.placings, strict=True))
        if place.user and seat not in spared
    ]
    keys = list(periods.keys_at(game.updated_at).values())
    with editing(game.kind, [result.user_id for result in results], period__in=keys) as sheet:
        sheet.rate(results)
        Result.objects.bulk_create(results)


def strike(game: Game) -> None:
    """Takes a voided game out of wins and scores. The worker then replays the ratings."""
    struck = list(game.results.all())
    if not struck:
        return
    keys = list(periods.keys_at(struck[0].at).values())
    with editing(game.kind, [result.user_id for result in struck], period__in=keys) as sheet:
        game.results.all().delete()
        for result, key in product(struck, keys):
            standing = sheet[result.user_id, key]
            standing.played = max(0, standing.played - 1)
            standing.wins = max(0, standing.wins - result.won)
            if result.is_high_score and standing.high_score == result.score:
                standing.high_score = _best_score_without(result, key)
        Ledger.objects.filter(kind=game.kind).update(voided=F("voided") + 1)
        note_correction(game.kind)


def note_correction(kind: str) -> None:
    Ledger.objects.filter(kind=kind).update(corrections=F("corrections") + 1)


def _best_score_without(struck: Result, key: str) -> int | None:
    others = Result.objects.filter(kind=struck.kind, user=struck.user_id, is_high_score=True)
    if key != periods.ALL_TIME:
        others = others.filter(at__range=(struck.at - LONGEST_MONTH, struck.at + LONGEST_MONTH))
    best_first = others.order_by("-score").values_list("score", "at").iterator(100)
    return next((score for score, at in best_first if key in periods.keys_at(at).values()), None)


def relist(user: User) -> None:
    """Shows or hides the user on every board, according to whether they are active."""
    for kind in registry.current():
        with editing(kind, [user.pk]):
            pass


@contextmanager
def editing(kind: str, users: Sequence[UUID], **where: object) -> Iterator[Sheet]:
    """Yields these users' standings to edit, then saves them and updates the tallies.

    The standings of inactive users are unlisted.
    """
    lock_ledger(kind)
    sheet = Sheet(kind, Standing.objects.filter(kind=kind, user__in=users, **where))
    before = tallies.marks(sheet.values())
    yield sheet
    active = set(User.objects.filter(pk__in=users, is_active=True).values_list("pk", flat=True))
    for standing in sheet.values():
        standing.listed = standing.user_id in active
    save_standings(standing for standing in sheet.values() if standing.played)
    Standing.objects.filter(pk__in=[row.pk for row in sheet.values() if not row.played]).delete()
    tallies.adjust(kind, before, tallies.marks(sheet.values()))
