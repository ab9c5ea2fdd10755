"""Pig, solved for the chance to win. Bots never use a casual game's `end`."""

from collections import Counter
from functools import cache
from itertools import product
from math import log
from typing import NamedTuple, cast

import numpy as np

from games.bots.interface import Bots, Floats, Report, Situation
from games.rules import Action

from .rules import Bust, Hold, PigOptions, Roll, busts, wipes_bank

LARGEST_SOLVED_TARGET = 100
TOLERANCE = 1e-11
EASY_HOLDS_AT = 12


class Odds(NamedTuple):
    gains: dict[int, float]
    bust: float
    """The chance to lose the round score, and no more."""
    wipe: float


@cache
def odds(rule: Bust) -> Odds:
    rolls = list(product(range(1, 7), repeat=2))
    gains = Counter(sum(dice) for dice in rolls if not busts(rule, dice))
    wipes = sum(wipes_bank(rule, dice) for dice in rolls)
    chances = {gain: count / 36 for gain, count in gains.items()}
    return Odds(chances, (36 - gains.total() - wipes) / 36, wipes / 36)


class Solved:
    """Pig's solution: the chance to win at the start of a turn, by own and opponent's bank."""

    def table_name(self, options: PigOptions) -> str | None:
        solved = options.winning_score <= LARGEST_SOLVED_TARGET
        return f"{options.bust}-{options.winning_score}" if solved else None

    def solve(self, name: str, report: Report) -> Floats:
        """Value iteration. Each pass works every turn out backwards from the target."""
        rule, _, digits = name.partition("-")
        target, chances = int(digits), odds(cast(Bust, rule))
        table = np.full((target, target), 0.5)
        # By bank plus round score, then own bank, then the other's. At the target, holding wins.
        within = np.ones((target + 13, target, target))
        gains = np.array([chances.gains.get(gain, 0) for gain in range(13)])
        while True:
            before, handed_over = table.copy(), 1 - table.T
            lost = chances.bust * handed_over + chances.wipe * handed_over[0]
            for total in reversed(range(target)):
                banks = slice(total + 1)
                ahead = within[total : total + 13, banks].reshape(13, -1)
                rolling = lost[banks] + (gains @ ahead).reshape(-1, target)
                within[total, banks] = np.maximum(rolling, handed_over[total])
                table[total] = rolling[total]
            change = float(np.abs(table - before).max())
            if change < TOLERANCE:
                return table
            report(log(change) / log(TOLERANCE))

    def value(self, table: Floats, situation: Situation) -> float:
        view, seat = situation.view, situation.seat
        if max(view.scores) >= len(table):
            return float(view.scores[seat] >= len(table))
        best = max(self.worth(table, situation).values())
        return best if view.turn == seat else 1 - best

    def worth(self, table: Floats, situation: Situation) -> dict[Action, float]:
        view, target, chances = situation.view, len(table), odds(situation.options.bust)
        bank: int = view.scores[view.turn]
        total: int = bank + view.round_score
        holding: list[float] = (1 - table[view.scores[1 - view.turn]]).tolist()
        lost = chances.bust * holding[bank] + chances.wipe * holding[0]
        best: dict[int, float] = {}

        def rolling(at: int) -> float:
            return lost + sum(p * best.get(at + gain, 1.0) for gain, p in chances.gains.items())

        for later in range(target - 1, total, -1):
            best[later] = max(holding[later], rolling(later))
        return {Hold(): holding[total] if total < target else 1.0, Roll(): rolling(total)}


def hold_at(threshold: float, situation: Situation) -> Action:
    view = situation.view
    can_win = view.scores[situation.seat] + view.round_score >= situation.options.winning_score
    return Hold() if can_win or view.round_score >= threshold else Roll()


def easy(situation: Situation, rng: np.random.Generator) -> Action:
    return hold_at(EASY_HOLDS_AT, situation)


def for_points(situation: Situation, rng: np.random.Generator) -> Action:
    """Rolls while a roll is likely to add more to the round score than it puts at risk."""
    chances = odds(situation.options.bust)
    gain = sum(gain * p for gain, p in chances.gains.items())
    return hold_at(round(gain / (chances.bust + chances.wipe), 6), situation)


BOTS = Bots(easy=easy, solution=Solved(), estimate=for_points, unit="chance_to_win")
