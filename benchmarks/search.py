"""How well the search plays, under a server's time limit: `make bench-search`.

Its rival is a game's easy bot, or the search of an earlier release, which is read from git.
"""

import argparse
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean, median
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from games.arena import intervals
from games.bots import arena, roster, search
from games.bots.interface import Strategy, at_random
from games.rules import Action, registry, wire
from games.rules.engine import Match
from games.rules.wire import Json

RELEASE = "3a8c782"


class Row(NamedTuple):
    module: str
    options: Json
    rival: str
    """`easy`, `released`, or empty to play alone."""
    unaided: bool = False
    """Whether the search has to do without the game's easy bot, as in a game that has none."""


ROWS = {
    "cucumbers": Row("games.catalog.cucumbers", {}, "easy"),
    "cucumbers-unaided": Row("games.catalog.cucumbers", {}, "easy", unaided=True),
    "spades": Row("parlour_spades", {"deals": 2}, "released"),
    "spades-unaided": Row("parlour_spades", {"deals": 2}, "released", unaided=True),
    "four": Row("benchmarks.four_in_a_row", {}, "released"),
    "yahtzee": Row("games.catalog.yahtzee", {}, ""),
    "yahtzee-unaided": Row("games.catalog.yahtzee", {}, "", unaided=True),
}


@dataclass(frozen=True)
class Unaided(arena.Searcher):
    def move(self, match: Match, seat: int, rng: np.random.Generator) -> Action:
        bots = replace(roster.bots_of(match.game.kind), easy=at_random)
        question = search.pose(match, self.options or match.game.options(), seat, rng)
        assert question
        return search.answer(question, bots)


@dataclass(frozen=True)
class Released(arena.Searcher):
    def move(self, match: Match, seat: int, rng: np.random.Generator) -> Action:
        action: Action = _released().answer(_released().pose(match, seat, rng))
        return action


@cache
def _released() -> Any:
    command = ["git", "show", f"{RELEASE}:games/bots/search.py"]
    source = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)
    module = ModuleType(__name__)
    exec(source.replace("games.rules.sampling", "games.rules.samples"), vars(module))
    return module


def play_deal(row: Row, seed: int) -> arena.Tally:
    """The search has each side in turn. Its scores and times are those of seat 0."""
    game = registry.register_module(row.module)
    options = wire.parse_options(game, row.options)
    ours = Unaided() if row.unaided else arena.Searcher()
    if not row.rival:
        return arena.contest(game, options, [ours], 1, seed)
    rival: Strategy | arena.Searcher
    rival = Released() if row.rival == "released" else roster.bots_of(game.kind).easy
    pairs = game.seats[0] // 2
    first, second = (
        arena.contest(game, options, players * pairs, 1, seed)
        for players in ([ours, rival], [rival, ours])
    )
    # A partner shares the first place, and so has half of each win.
    return replace(first, wins=[pairs * first.wins[0], 1 - pairs * second.wins[0]])


def measure(name: str, deals: int) -> str:
    with ProcessPoolExecutor() as pool:
        tallies = list(pool.map(partial(play_deal, ROWS[name]), range(deals)))
    games = sum(len(tally.wins) for tally in tallies)
    if ROWS[name].rival:
        wins = [fmean(tally.wins) for tally in tallies]
        low, high = intervals.of_share(wins)
        result = f"wins {fmean(wins):.1%} ({low:.1%} to {high:.1%})"
    else:
        scores = [tally.scores[0] for tally in tallies]
        ends = " to ".join(f"{end:.0f}" for end in intervals.of_mean(scores) or ())
        result = f"scores {fmean(scores):.0f} ({ends or 'too few games for an interval'})"
    seconds = [each for tally in tallies for each in tally.seconds]
    times = f"{median(seconds):.2f} s at the median, and at most {max(seconds):.2f} s"
    return f"{name}: {result} in {games} games. A move takes {times}."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--deals", type=int, default=50)
    given = parser.parse_args()
    for each in given.only:
        print(measure(each, given.deals), flush=True)
