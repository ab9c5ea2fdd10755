"""Yahtzee for one, solved for the expected total.

Between turns, all that matters is which boxes are filled (13 bits), whether the yahtzee box holds
50, and the upper total up to 63. The table gives the points still to come from each such state.
Arrays below have a row for each set of dice, and a column for each upper total being solved.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.bots.interface import Floats, Report

from . import rules
from .rules import BOXES, UPPER, UPPER_BONUS, UPPER_TARGET, Boxes, Joker

Ints = NDArray[np.int64]

FULL_CARD = (1 << len(BOXES)) - 1
YAHTZEE = BOXES.index("yahtzee")

SETS = [list(combinations_with_replacement(range(1, 7), size)) for size in range(6)]
"""Every sorted set of dice, by size: 462 in all, of which 252 are whole rolls."""
ROW = {dice: row for sets in SETS for row, dice in enumerate(sets)}
FIVE_ALIKE = [(face,) * 5 for face in range(1, 7)]


class State(NamedTuple):
    filled: int
    has_fifty: int
    uppers: Ints

    @property
    def boxes(self) -> Boxes:
        """A card that the joker rules cannot tell from the real one."""
        boxes: Boxes = {box: 0 if self.filled >> i & 1 else None for i, box in enumerate(BOXES)}
        return {**boxes, "yahtzee": 50} if self.has_fifty else boxes


@cache
def _one_more_die(size: int) -> Floats:
    """The chance to get from each set of this size to each set that is one larger."""
    chances = np.zeros((len(SETS[size]), len(SETS[size + 1])))
    for row, dice in enumerate(SETS[size]):
        chances[row, [ROW[tuple(sorted((*dice, face)))] for face in range(1, 7)]] = 1 / 6
    return chances


@cache
def _one_die_fewer(size: int) -> Ints:
    return np.array([[ROW[d[:i] + d[i + 1 :]] for d in SETS[size]] for i in range(size)])


@cache
def _plain_points(box: int) -> tuple[Ints, Ints]:
    """The different points that a box gives with no joker, and which of them each roll gets."""
    return np.unique([rules.points(BOXES[box], dice) for dice in SETS[5]], return_inverse=True)


def filling(table: Floats, state: State, box: int, points: Ints) -> Floats:
    """What each of these points is worth in this box, with all that can follow."""
    after, gained = table[state.filled | 1 << box], points[:, None]
    if box == YAHTZEE:
        return np.asarray(gained + after[(gained > 0).astype(int), state.uppers])
    if box >= len(UPPER):
        return np.asarray(gained + after[state.has_fifty, state.uppers])
    uppers = np.minimum(state.uppers + gained, UPPER_TARGET)
    bonus = UPPER_BONUS * ((uppers == UPPER_TARGET) & (state.uppers < UPPER_TARGET))
    return np.asarray(gained + bonus + after[state.has_fifty, uppers])


def scoring(table: Floats, rule: Joker, state: State, dice: rules.Dice) -> dict[rules.Box, Floats]:
    """What each allowed box is worth for one roll, jokers and bonuses included."""
    extra = rules.YAHTZEE_BONUS * (state.has_fifty and rules.five_alike(dice))
    return {
        box: extra + filling(table, state, BOXES.index(box), np.array([points]))[0]
        for box, points in rules.choices(rule, state.boxes, dice).items()
    }


def best_box(table: Floats, rule: Joker, state: State) -> Floats:
    """What each roll is worth if it is scored now."""
    best = np.zeros((len(SETS[5]), len(state.uppers)))
    for box in range(len(BOXES)):
        if not state.filled >> box & 1:
            points, of_roll = _plain_points(box)
            np.maximum(best, filling(table, state, box, points)[of_roll], out=best)
    if state.filled >> YAHTZEE & 1:
        for dice in FIVE_ALIKE:
            best[ROW[dice]] = np.max(list(scoring(table, rule, state, dice).values()), axis=0)
    return best


def keeping(rolls: Floats) -> list[Floats]:
    """By size, what each set is worth if it is kept and the other dice are rolled."""
    keeps = [rolls]
    for size in reversed(range(5)):
        keeps.insert(0, _one_more_die(size) @ keeps[0])
    return keeps


def best_keep(keeps: list[Floats]) -> Floats:
    """What each roll is worth if the best part of it is kept."""
    best = keeps[0]
    for size in range(1, 6):
        best = np.maximum(keeps[size], best[_one_die_fewer(size)].max(axis=0))
    return best


@cache
def _reachable_uppers(filled: int) -> Ints:
    totals = {0}
    for face in range(1, 7):
        if filled >> (face - 1) & 1:
            totals = {min(UPPER_TARGET, t + face * count) for t in totals for count in range(6)}
    return np.array(sorted(totals))


def _states(filled: int) -> Iterator[State]:
    for has_fifty in range(1 + (filled >> YAHTZEE & 1)):
        yield State(filled, has_fifty, _reachable_uppers(filled % (1 << len(UPPER))))


def solve(rule: Joker, report: Report) -> Floats:
    table = np.zeros((FULL_CARD + 1, 2, UPPER_TARGET + 1))
    # Filling a box makes the number larger, so counting down finds every later state solved.
    for filled in reversed(range(FULL_CARD)):
        for state in _states(filled):
            rolls = best_box(table, rule, state)
            for _ in range(rules.ROLLS_PER_TURN - 1):
                rolls = best_keep(keeping(rolls))
            table[filled, state.has_fifty, state.uppers] = keeping(rolls)[0][0]
        report(1 - filled / FULL_CARD)
    return table
