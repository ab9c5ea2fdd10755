"""Turns a finished ranked game into results and standings."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from games.models import Game
from leaderboard import periods, ratings
from leaderboard.models import Result, Standing

TOTALS = ["played", "wins", "high_score", "rating", "mu", "sigma"]

Standings = Mapping[tuple[UUID, str], Standing]
"""By user and period."""


def record(game: Game) -> None:
    results = [
        Result(
            game=game,
            seat=seat,
            user_id=place.user,
            kind=game.kind,
            at=game.updated_at,
            **placing._asdict(),
        )
        for seat, (place, placing) in enumerate(zip(game.places, game.match.placings, strict=True))
        if place.user
    ]
    keys = list(periods.keys_at(game.updated_at).values())
    standings = _lock(game.kind, sorted(result.user_id for result in results), keys)
    count(results, standings)
    Result.objects.bulk_create(results)
    for standing in standings.values():
        standing.save(update_fields=TOTALS)


def count(results: Sequence[Result], standings: Standings) -> None:
    """Adds one game's results to the standings, and notes on each result how the rating moved."""
    overall = [standings[result.user_id, periods.ALL_TIME] for result in results]
    skills = ratings.after_game([row.skill for row in overall], [result.rank for result in results])
    for result, row, skill in zip(results, overall, skills, strict=True):
        result.rating_before, result.rating_after = row.skill.rating, skill.rating
        row.mu, row.sigma, row.rating = skill.mu, skill.sigma, skill.rating
        for key in periods.keys_at(result.at).values():
            standing = standings[result.user_id, key]
            standing.played += 1
            standing.wins += result.rank == 1
            best = standing.high_score
            if result.is_high_score and (best is None or result.score > best):
                standing.high_score = result.score


def _lock(kind: str, users: Sequence[UUID], keys: Sequence[str]) -> Standings:
    # Insert and lock in user order, so that two games ending together cannot deadlock.
    wanted = [Standing(user_id=user, kind=kind, period=key) for user in users for key in keys]
    Standing.objects.bulk_create(wanted, ignore_conflicts=True)
    rows = Standing.objects.filter(kind=kind, user__in=users, period__in=keys)
    return {
        (r.user_id, r.period): r for r in rows.order_by("user_id", "period").select_for_update()
    }
