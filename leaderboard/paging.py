"""Reads a board a page at a time, so that no row comes twice while games keep ending.

Wins and high scores only rise, so a row that was shown stays behind the cursor. A rating can fall,
so every page gives the ratings as they stood when the first page was read.
"""

from dataclasses import replace
from typing import NamedTuple

from django.db.models import OuterRef, Q, Subquery
from rest_framework.exceptions import ValidationError

from core.db.batches import after
from core.i18n import gettext as _
from leaderboard.models import Ledger, Result, Standing
from leaderboard.services import Board, Row

MAX_LATER_RESULTS = 5000
"""How many results may be recorded after a first page before its cursors lapse."""


class Position(NamedTuple):
    """A cursor: the board's state when the first page was read, and the last row shown."""

    period_key: str
    last_result: int
    corrections: int
    shown: int = 0
    rank: int = 0
    value: int | None = None
    standing: int = 0


def read(board: Board, limit: int, at: Position | None) -> tuple[list[Row], Position | None]:
    """A page, and the position of the next if there is one. Ties share a rank, across pages too."""
    if at is None:
        latest = Result.objects.filter(kind=board.kind).order_by("-id").values_list("id", flat=True)
        at = Position(board.period_key, latest.first() or 0, _corrections(board.kind))
    # A new week may have begun since the first page.
    board = replace(board, period_key=at.period_key)
    found = (_by_rating if board.by == "rating" else _by_total)(board, limit + 1, at)
    if at.shown and _corrections(board.kind) != at.corrections:
        advice = _(
            "This board has been worked out again since its first page was read. "
            "Load it again from the top."
        )
        raise ValidationError({"cursor": advice})
    rows = []
    for value, standing in found[:limit]:
        rank = at.rank if value == at.value else at.shown + 1
        at = at._replace(shown=at.shown + 1, rank=rank, value=value, standing=standing.pk)
        rows.append(Row(rank, standing.user, value))
    return rows, at if len(found) > limit else None


def _by_total(board: Board, limit: int, at: Position) -> list[tuple[int, Standing]]:
    rest = board.shown.filter(_after(board.by, at))
    return [(getattr(standing, board.by), standing) for standing in rest[:limit]]


def _by_rating(board: Board, limit: int, at: Position) -> list[tuple[int, Standing]]:
    results = Result.objects.filter(kind=board.kind)
    later = results.filter(id__gt=at.last_result)
    if later.order_by("id")[MAX_LATER_RESULTS:].exists():
        advice = _(
            "This board has changed too much since its first page was read. "
            "Load it again from the top."
        )
        raise ValidationError({"cursor": advice})
    earlier = results.filter(user=OuterRef("user"), id__lte=at.last_result).order_by("-id")
    rerated = later.values("user")
    unchanged = board.standings.exclude(user__in=rerated).filter(_after("rating", at))
    # Not from `board.standings`, whose condition on the rating makes SQLite walk the whole board.
    changed = (
        board.listed.filter(user__in=rerated)
        .select_related("user")
        .annotate(earlier_rating=Subquery(earlier.values("rating_after")[:1]))
        .filter(_after("earlier_rating", at), earlier_rating__isnull=False)
        .order_by("-earlier_rating", "id")
    )
    # In this order, a game that ends between the two queries puts its players in both, not neither.
    ratings: dict[Standing, int] = {row: row.rating or 0 for row in unchanged[:limit]}
    ratings |= {row: row.earlier_rating for row in changed[:limit]}
    best_first = sorted(ratings, key=lambda row: (-ratings[row], row.pk))
    return [(ratings[row], row) for row in best_first[:limit]]


def _after(column: str, at: Position) -> Q:
    return after([f"-{column}", "id"], [at.value, at.standing]) if at.shown else Q()


def _corrections(kind: str) -> int:
    return Ledger.objects.filter(kind=kind).values_list("corrections", flat=True).first() or 0
