"""What the installed rules would do to the stored games. It only reads."""

from collections import Counter
from dataclasses import dataclass, field

from django.db import connection

from core.db.batches import one_by_one
from games import replays
from games.models import Game
from games.replays import Hold, Verdict
from games.rules import fingerprints
from games.rules.guard import Guard, TookTooLong

FIELDS = (
    *("kind", "rules_version", "options", "secret", "status"),
    *("seq", "stored_match", "stored_places", "awaiting"),
)
"""Every release has had these, so a database can be surveyed before it is migrated."""


@dataclass
class Survey:
    games: Counter[str] = field(default_factory=Counter)
    """By status."""
    differing: Counter[str] = field(default_factory=Counter)
    examples: dict[Hold, tuple[Game, Verdict]] = field(default_factory=dict)
    """One game for each way of differing, and a live one if there is any."""


def stored_kinds() -> list[str]:
    return sorted(Game.objects.values_list("kind", flat=True).distinct())


def survey(kind: str) -> Survey:
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, Game._meta.db_table)
    newer = [column.name for column in columns if column.name == "fingerprint"]
    found = Survey()
    for status in Game.Status.values:
        games = Game.objects.filter(kind=kind, status=status).only("created_at", *FIELDS, *newer)
        for game in one_by_one(games.order_by("created_at", "id")):
            vars(game).setdefault("fingerprint", fingerprints.UNKNOWN)
            vars(game)["guard"] = Guard()  # Its own would set it aside on the running server.
            verdict = _verdict_on(game)
            found.games[status] += 1
            if verdict.hold:
                found.differing[status] += 1
                found.examples.setdefault(verdict.hold, (game, verdict))
    return found


def _verdict_on(game: Game) -> Verdict:
    """A finished game with another fingerprint differs too, since its record would not verify."""
    if not game.installed:
        return Verdict(None, Hold.MISSING)
    try:
        return replays.judge(game, with_fingerprint=True)
    except TookTooLong as overrun:
        return Verdict(None, Hold.LOG, problem=str(overrun))
