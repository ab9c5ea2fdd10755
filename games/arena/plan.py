"""What the arena is asked to play: the deals, and who sits where in each."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from games.bots import search
from games.rules.sources import Source
from games.rules.wire import Json

BUILT_IN = ("random", "easy", "expert", "search")
GAMES, MAX_GAMES = 200, 100_000
SECONDS, MAX_SECONDS = 2, 600
MAX_MOVES = 10_000
"""A game is stopped there, and nobody wins it."""
SEEDS = 10**12


class CannotPlay(Exception):
    """The plan does not fit the game, or the game's rules failed. The text is one line."""


@dataclass(frozen=True)
class Plan:
    source: Source
    players: Sequence[str]
    """One for each seat: a name in BUILT_IN, or the path of a file."""
    options: Json = field(default_factory=dict)
    games: int = GAMES
    """It is rounded up to whole deals. A deal is played once for each player."""
    seed: int = 0
    seconds: float = SECONDS
    """For each move of a file."""
    steps: int = search.STEPS

    def deals(self) -> list[int]:
        """The seed of each. The first is the plan's own, so any deal can be played by itself."""
        # Drawn and not counted, or the runs with the seeds 1 and 2 would share most of their deals.
        number = random.Random(self.seed).random
        count = math.ceil(self.games / len(self.players))
        return [self.seed, *(int(number() * SEEDS) for _ in range(count - 1))]


def seatings(sides: Sequence[int], deal: int) -> list[list[int]]:
    """For each game of a deal, the player in each seat. Every player has every seat once.

    Where the sides are of one size, the players who were named as partners stay partners.
    """
    seats = range(len(sides))
    # One seat of each side in turn, so that a step round this ring takes partners to partners.
    ring = sorted(seats, key=lambda seat: (sides[:seat].count(sides[seat]), sides[seat]))
    players = list(ring)
    if len(set(sides)) == len(sides):
        # Or a player would always follow the same one, which can be a help or a handicap.
        number = random.Random(f"seating {deal}").random
        players.sort(key=lambda player: number())
    return [[players[ring.index(seat) - turn] for seat in seats] for turn in seats]


def keeps_partners(sides: Sequence[int]) -> bool:
    return len(set(Counter(sides).values())) == 1
