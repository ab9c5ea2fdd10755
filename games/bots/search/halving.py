"""Sequential halving: every action is tried in the same imagined worlds, with the same luck.

After each share of the budget, the worse half of the actions is dropped.
"""

import math
from contextlib import suppress
from itertools import count
from statistics import fmean

from games.bots.interface import Bots, at_random
from games.bots.search.questions import Question
from games.bots.search.traits import Traits
from games.bots.search.worlds import HORIZON, Budget, Policy, Spent, World
from games.rules import Action, IllegalAction

ROUND = 10
"""Scorings that are this many moves apart end rounds, which have little to do with each other."""
WORLDS = 20
"""How many worlds each action is tried in, before any of the budget goes on looking further."""
HEAD_START = 3
"""What the easy bot's choice is given, in usual gaps between it and another action in one world."""

Trial = dict[int, float]
"""What each action was worth in one world."""


def best(
    question: Question, actions: list[Action], bots: Bots, traits: Traits, budget: Budget
) -> Action:
    reach = _reach(len(actions) * Policy(bots, 0).cost, traits, budget)
    shares, shares_done = (len(actions) - 1).bit_length(), 0
    favourite = _easy_choice(question, actions, bots)
    # Actions go by their place in the list, since they need not be hashable.
    left = sorted(range(len(actions)), key=lambda index: index != favourite)
    trials: list[Trial] = []
    with suppress(Spent):
        for number in count():
            world = World.guessed(question, number)
            # Varying this keeps it from mattering who has the last word.
            scorings = reach - number % (reach // 2 + 1)
            trials.append(trial := {})
            for index in left:
                policy = Policy(bots, question.seed + number)
                trial[index] = _worth(
                    actions[index], world.fork(), scorings, policy, traits, budget
                )
            while len(left) > 2 and budget.share_used * shares >= shares_done + 1:
                left = _ranked(left, trials, favourite)[: (len(left) + 1) // 2]
                shares_done += 1
    # The last trial was cut short, and only counts if there is no other.
    trials = trials[:-1] or trials
    tried = [index for index in left if index in trials[0]]
    return actions[(_ranked(tried, trials, favourite) or left)[0]]


def _easy_choice(question: Question, actions: list[Action], bots: Bots) -> int | None:
    if bots.easy is at_random:
        return None
    choice = Policy(bots, question.seed).choose(World.guessed(question, 0))
    return actions.index(choice) if choice in actions else None


def _ranked(indexes: list[int], trials: list[Trial], favourite: int | None) -> list[int]:
    """The best first.

    After a few worlds, the action that leads is often just the luckiest. The favourite therefore
    has a head start, which matters less with every world that is added.
    """
    totals = {index: sum(trial[index] for trial in trials) for index in indexes}
    if favourite in totals:
        rivals = [index for index in indexes if index != favourite]
        gaps = [trial[index] - trial[favourite] for trial in trials for index in rivals]
        squares = [gap**2 for gap in gaps if math.isfinite(gap)]
        totals[favourite] += HEAD_START * math.sqrt(fmean(squares or [0]))
    return sorted(indexes, key=lambda index: (totals[index], index == favourite), reverse=True)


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
