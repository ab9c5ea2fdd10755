"""Who wins a tournament: made-up results, with the real draw, pairings and standings."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tournaments import formats
from tournaments.formats import Format, Outcome, Pairing, Player, Table

ROUND_ROBIN, SWISS, KNOCKOUT = (
    formats.FORMATS[name] for name in (formats.ROUND_ROBIN, formats.SWISS, formats.KNOCKOUT)
)
FIRST_SEAT_ODDS = 55 / 45
"""Seat 0 has an edge, as in Pig, so that unfair seats would show as well as unfair pairings."""
FALSE_ALARMS = 1e-4
"""How often, at most, a fair format is called unfair."""


class Event(NamedTuple):
    name: str
    format: Format
    players: int
    drawn: bool = True
    """False for the formats of record format 1, where the order of joining stood for the draw."""


class Winner(NamedTuple):
    joined: int
    draw: int
    games: int
    """How many games the whole tournament had."""


def play(event: Event, strengths: Sequence[float], rng: random.Random) -> Winner:
    """Plays one tournament. `strengths` are in the order of joining, and their ratios are odds."""
    format, order = event.format, list(range(event.players))
    if event.drawn:
        order = formats.draw_order(rng.randbytes(32).hex(), [f"nonce{n}" for n in order])
    by_draw, players = [strengths[joined] for joined in order], [Player()] * event.players
    pairings: list[Pairing] = []
    for round in range(1, format.round_count(event.players) + 1):
        for table in format.tables(players, pairings) or ():
            outcomes: list[Outcome] = []
            while (points := format.points(table, outcomes)) is None:
                outcomes.append(_game(format.seats(table, len(outcomes) + 1), by_draw, rng))
            pairings.append(Pairing(round, table, points, outcomes))
    # A shared first place goes by lot, so that each player's wins are a binomial count.
    first = rng.choice([row.player for row in format.standings(players, pairings) if row.rank == 1])
    return Winner(order[first], first, sum(len(pairing.outcomes) for pairing in pairings))


def _game(seats: Table, strengths: Sequence[float], rng: random.Random) -> Outcome:
    """A race in which each seat finishes at a rate that is its strength."""
    rates = [strengths[player] for player in seats]
    rates[0] *= FIRST_SEAT_ODDS
    return Outcome(seats, formats.shares([rng.expovariate(rate) for rate in rates]))


def among_equals(event: Event, times: int, seed: int) -> list[Winner]:
    rng = random.Random(f"{seed} {event.name}")
    return [play(event, [1] * event.players, rng) for _ in range(times)]


def among_unequals(event: Event, times: int, seed: int, elo_apart: int) -> list[Winner]:
    """The first to join is the best, and each of the others is that much weaker than the last."""
    rng = random.Random(f"{seed} {event.name}")
    strengths = [10 ** (-elo_apart * n / 400) for n in range(event.players)]
    return [play(event, strengths, rng) for _ in range(times)]


def counts(places: Iterable[int], players: int) -> list[int]:
    counted = Counter(places)
    return [counted[place] for place in range(players)]


def most_by_chance(times: int, players: int) -> int:
    """The most wins that chance allows the luckiest of equal players.

    It is an exact binomial tail, with the false alarms shared among the players (Bonferroni).
    """
    p, tail = 1 / players, 0.0
    for wins in range(times, 0, -1):
        ways = math.lgamma(times + 1) - math.lgamma(wins + 1) - math.lgamma(times - wins + 1)
        tail += math.exp(ways + wins * math.log(p) + (times - wins) * math.log(1 - p))
        if tail > FALSE_ALARMS / players:
            return wins
    return 0
