"""Sequential halving: every action is tried in the same imagined worlds, with the same luck.

After each share of the budget, the worse half of the actions is dropped.
"""

import math
from contextlib import suppress
from itertools import count

from games.bots.interface import Bots
from games.bots.search.questions import Question
from games.bots.search.traits import Traits
from games.bots.search.worlds import HORIZON, Budget, Policy, Spent, World
from games.rules import Action, IllegalAction

ROUND = 10
"""Scorings that are this many moves apart end rounds, which have little to do with each other."""
WORLDS = 20
"""How many worlds each action is tried in, before any of the budget goes on looking further."""


def best(
    question: Question, actions: list[Action], bots: Bots, traits: Traits, budget: Budget
) -> Action:
    reach = _reach(len(actions) * Policy(bots, 0).cost, traits, budget)
    shares, shares_done = (len(actions) - 1).bit_length(), 0
    # By an action's place in the list, since an action need not be hashable.
    totals: dict[int, float] = {}
    with suppress(Spent):
        for number in count():
            world = World.guessed(question, number)
            # Varying this keeps it from mattering who has the last word.
            scorings = reach - number % (reach // 2 + 1)
            # Only whole worlds can be compared, but a part of the first is better than nothing.
            updated = dict(totals) if number else totals
            for index in list(totals) or range(len(actions)):
                policy = Policy(bots, question.seed + number)
                worth = _worth(actions[index], world.fork(), scorings, policy, traits, budget)
                updated[index] = totals.get(index, 0) + worth
            totals = updated
            while len(totals) > 2 and budget.share_used * shares >= shares_done + 1:
                ranked = sorted(totals, key=totals.__getitem__, reverse=True)
                totals = {index: totals[index] for index in ranked[: (len(ranked) + 1) // 2]}
                shares_done += 1
    return actions[max(totals, key=totals.__getitem__, default=0)]


def _reach(cost: int, traits: Traits, budget: Budget) -> int:
    """How many scorings to look ahead, if one move of every action's game takes `cost` steps."""
    if not traits.point_worth:
        return HORIZON
    if traits.moves_per_scoring >= ROUND:
        return 1
    affordable = int(budget.steps / (cost * WORLDS * traits.moves_per_scoring))
    return max(1, min(affordable, HORIZON))


def _worth(
    action: Action, world: World, scorings: int, policy: Policy, traits: Traits, budget: Budget
) -> float:
    """Plays the action, and on for that many scorings. Gives what that leaves its seat with."""
    seat, scores = world.mover, world.scores()
    for move in range(HORIZON):
        budget.take(policy.cost)
        if move:
            action = policy.choose(world)
        try:
            world.play(action)
        except IllegalAction:
            # A listed template need not be playable as it stands.
            if move:
                continue
            return -math.inf
        before, scores = scores, world.scores()
        scorings -= scores != before or type(action) in traits.scoring_actions
        if world.over:
            break
        if not scorings:
            return traits.point_worth * world.lead(seat)
    return traits.point_worth * world.lead(seat) + world.results()[seat] - traits.par
