"""The search: the expert of a game that has none of its own.

It imagines games from the present position, in one of two ways. `tree` looks deep, and suits a game
with no chance and no secret. `halving` tries every action under the same luck, and suits the rest.
"""

import random

from games.bots.interface import Bots, Situation
from games.bots.search import halving, tree
from games.bots.search.questions import Question, pose, suits
from games.bots.search.traits import traits_of
from games.bots.search.worlds import Budget
from games.rules import Action

__all__ = ["SECONDS", "STEPS", "Question", "answer", "pose", "suits"]

STEPS = 8000
"""Moves imagined for one decision. Being a count, it lets a seeded decision repeat."""
SECONDS = 0.45
"""The limit on CPU time, for rules too slow to take that many steps."""


def answer(question: Question, bots: Bots, steps: int = STEPS, seconds: float = SECONDS) -> Action:
    guess, options, seat, seed = question
    situation = Situation.of(guess, options, seat)
    listed = bots.choices(situation) if bots.choices else situation.legal_actions
    actions = [action.canonical() for action in listed]
    if len(actions) == 1:
        return actions[0]
    # So that a tie, or a list too long to try, does not favour what the game lists first.
    random.Random(seed).shuffle(actions)
    traits = traits_of(guess.game, options, guess.seats, bots)
    best = tree.best if traits.suits_a_tree else halving.best
    return best(question, actions, bots, traits, Budget(steps, seconds))
