"""Yahtzee's bots. The expert plays for its own total, and does not look at other cards."""

from itertools import combinations
from typing import cast

import numpy as np

from games.bots.interface import Bots, Floats, Report, Situation
from games.rules import Action

from . import solver
from .rules import (
    BOXES,
    ROLLS_PER_TURN,
    UPPER_TARGET,
    CardView,
    Joker,
    Roll,
    Score,
    YahtzeeOptions,
)

KEEPS = [keep for size in range(6) for keep in combinations(range(5), size)]
EASY_SETTLES_FOR = 25


class Solved:
    def table_name(self, options: YahtzeeOptions) -> str:
        return options.joker

    def solve(self, name: str, report: Report) -> Floats:
        return solver.solve(cast(Joker, name), report)

    def value(self, table: Floats, situation: Situation) -> float:
        card = _card(situation)
        if card.dice:
            return max(self.worth(table, situation).values())
        state = _state(card)
        return card.total + float(table[state.filled, state.has_fifty, state.uppers[0]])

    def worth(self, table: Floats, situation: Situation) -> dict[Action, float]:
        card, rule = _card(situation), situation.options.joker
        if not card.dice:
            return {Roll(): self.value(table, situation)}
        state = _state(card)
        to_come: dict[Action, Floats] = {
            Score(box): points
            for box, points in solver.scoring(table, rule, state, card.dice).items()
        }
        if card.rolls < ROLLS_PER_TURN:
            keeps = solver.keeping(solver.best_box(table, rule, state))
            for _ in range(ROLLS_PER_TURN - 1 - card.rolls):
                keeps = solver.keeping(solver.best_keep(keeps))
            for keep in KEEPS:
                row = solver.ROW[tuple(sorted(card.dice[position] for position in keep))]
                to_come[Roll(keep).canonical()] = keeps[len(keep)][row]
        return {action: card.total + float(points[0]) for action, points in to_come.items()}


def _card(situation: Situation) -> CardView:
    card: CardView = situation.view.cards[situation.seat]
    return card


def _state(card: CardView) -> solver.State:
    filled = sum(1 << index for index, box in enumerate(BOXES) if card.boxes[box] is not None)
    upper = np.array([min(card.upper_sub_total, UPPER_TARGET)])
    return solver.State(filled, int(card.boxes["yahtzee"] == 50), upper)


def easy(situation: Situation, rng: np.random.Generator) -> Action:
    """Chases the face that it has most of, and takes the box that gives most now."""
    card = _card(situation)
    if not card.dice:
        return Roll()
    boxes = [action for action in situation.legal_actions if isinstance(action, Score)]
    best = max(boxes, key=lambda action: action.points or 0)
    if card.rolls == ROLLS_PER_TURN or (best.points or 0) >= EASY_SETTLES_FOR:
        return best.canonical()
    face = max(sorted(card.dice, reverse=True), key=card.dice.count)
    return Roll(tuple(position for position, die in enumerate(card.dice) if die == face))


def choices(situation: Situation) -> list[Action]:
    """The boxes, and in place of the one listed roll, each different set of dice to keep."""
    dice = _card(situation).dice
    if not dice or Roll() not in situation.legal_actions:
        return situation.legal_actions
    keeps = {tuple(sorted(dice[position] for position in keep)): keep for keep in KEEPS}
    boxes = [action for action in situation.legal_actions if isinstance(action, Score)]
    return [*boxes, *map(Roll, keeps.values())]


BOTS = Bots(easy=easy, solution=Solved(), unit="points", choices=choices)
