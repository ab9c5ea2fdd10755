"""For `check_game`: whether a game's own easy bot beats the search, which is its expert."""

import time
from contextlib import closing
from statistics import fmean

from games.arena import intervals, runs
from games.arena.plan import Plan
from games.arena.report import wins_of
from games.bots import roster, search
from games.bots.interface import at_random
from games.rules.interface import AnyGame
from games.rules.samples import Sample
from games.rules.sources import Source

SECONDS = 60
MAX_MOVES = 150
"""Too few games that are longer than this would be played in the time."""
ENOUGH_DEALS = 4
"""The games stop here if the search is not behind."""


class CannotTell(Exception):
    """Its text gives the reason, and the command that can tell."""


def applies_to(game: AnyGame) -> bool:
    has_own_easy = roster.bots_of(game.kind).easy is not at_random
    return has_own_easy and not roster.has_own_expert(game.kind) and search.suits(game)


def warning(game: AnyGame, source: Source) -> str | None:
    """None if the search holds its own. It raises CannotTell, and the arena's CannotPlay."""
    options = game.options()
    seats = next((count for count in game.seats if count > 1), 1)
    sides = game.sides_of(options, seats)
    players = ["easy" if side == sides[0] else "search" for side in sides]
    if "search" not in players:
        raise CannotTell("they cannot be rivals in it. Run each in `parlour arena`.")
    command = f"`parlour arena {game.kind} {' '.join(players)}`"
    is_short = len(Sample(game, options, seats, 0).moments) <= MAX_MOVES
    shares = _shares(Plan(source, players)) if is_short else {}
    if not shares:
        raise CannotTell(f"its games are too long. Run {command}.")
    easy, searcher = fmean(shares["easy"]), fmean(shares["search"])
    if easy <= searcher:
        return None
    luck = "is more than luck" if intervals.lead(shares)[1] else "could be luck"
    return (
        f"`easy` beats the search that plays as `expert`: they won {easy:.0%} and {searcher:.0%} "
        f"of {seats * len(shares['easy'])} games, which {luck}. Measure it with {command}, and "
        "give the game an `estimate` if it holds."
    )


def _shares(plan: Plan) -> dict[str, list[float]]:
    """Each bot's wins by deal. It stops once the answer is plain, or the time is up."""
    seats = {
        name: [n for n, own in enumerate(plan.players) if own == name] for name in plan.players
    }
    shares: dict[str, list[float]] = {}
    until = time.monotonic() + SECONDS
    with closing(runs.running(plan)) as running:
        for results in running:
            if results and results.deals:
                shares = {name: wins_of(own, results.deals) for name, own in seats.items()}
                holds_its_own = sum(shares["search"]) >= sum(shares["easy"])
                _, beaten = intervals.lead(shares)
                if beaten or (holds_its_own and len(results.deals) >= ENOUGH_DEALS):
                    break
            if time.monotonic() > until:
                break
    return shares
