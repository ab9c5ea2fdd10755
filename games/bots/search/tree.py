"""Monte Carlo tree search, for a game with no chance and no secret."""

import math
import random
from contextlib import suppress
from dataclasses import dataclass, field

from games.bots.interface import Bots
from games.bots.search.questions import Question
from games.bots.search.traits import Traits
from games.bots.search.worlds import HORIZON, Budget, Policy, Spent, World
from games.rules import Action, IllegalAction

EXPLORATION = 0.7
WEIGHT_OF_LEAD = 0.1
"""A win comes first. The lead tells lines apart where all of them win, or all lose."""


@dataclass(slots=True)
class _Node:
    """A position, and what the games through it have shown."""

    world: World
    action: Action
    """The one that led here."""
    untried: list[Action]
    children: list["_Node"] = field(default_factory=list)
    visits: int = 0
    reward: float = 0
    """In all, for the seat that played `action`."""
    settled: list[float] | None = None
    """Each seat's reward, once best play from here is known."""


def best(
    question: Question, actions: list[Action], bots: Bots, traits: Traits, budget: Budget
) -> Action:
    root = _Node(World.guessed(question, 0), actions[0], list(actions))
    search = _Search(bots, traits, budget, question.seed)
    with suppress(Spent):
        while not root.settled:
            search.grow(root)

    def promise(node: _Node) -> tuple[float, int]:
        # A line with few visits is doubted. Of sure losses, the hardest to see is chosen.
        mean = node.reward / (node.visits + 2)
        return node.settled[question.seat] if node.settled else mean, node.visits

    return max(root.children, key=promise, default=root).action


class _Search:
    def __init__(self, bots: Bots, traits: Traits, budget: Budget, seed: int) -> None:
        self.bots, self.traits, self.budget = bots, traits, budget
        self.policy, self.rng = Policy(bots, seed), random.Random(seed)

    def grow(self, root: _Node) -> None:
        """Goes down the most promising line, adds a move to it, and plays on from there."""
        path = [root]
        while (node := path[-1]).children and not node.untried and not node.settled:
            self.budget.take(1)
            path.append(_most_promising(node))
        if not node.settled and (child := self._expand(node)):
            path.append(child)
        rewards = path[-1].settled or self._play_on(path[-1].world.fork())
        root.visits += 1
        for parent, child in zip(path[-2::-1], path[::-1], strict=False):
            child.visits += 1
            child.reward += rewards[parent.world.mover]
            _settle(parent)

    def _expand(self, node: _Node) -> _Node | None:
        while node.untried:
            self.budget.take(1)
            world, action = node.world.fork(), node.untried.pop().canonical()
            # A listed template need not be playable as it stands.
            with suppress(IllegalAction):
                world.play(action)
                if world.over:
                    child = _Node(world, action, [], settled=self._rewards(world))
                else:
                    child = _Node(world, action, self._choices(world))
                node.children.append(child)
                return child
        return None

    def _choices(self, world: World) -> list[Action]:
        actions = list(self.bots.choices(world.situation) if self.bots.choices else world.actions)
        self.rng.shuffle(actions)
        return actions

    def _play_on(self, world: World) -> list[float]:
        for _ in range(HORIZON):
            self.budget.take(self.policy.cost)
            with suppress(IllegalAction):
                world.play(self.policy.choose(world))
            if world.over:
                break
        return self._rewards(world)

    def _rewards(self, world: World) -> list[float]:
        weight = 1 if self.traits.par == 1 else WEIGHT_OF_LEAD
        return [
            result + weight * self.traits.point_worth * world.lead(seat)
            for seat, result in enumerate(world.results())
        ]


def _most_promising(node: _Node) -> _Node:
    mover, doubt = node.world.mover, EXPLORATION * math.sqrt(math.log(node.visits))

    def upper_bound(child: _Node) -> float:
        if child.settled:
            return child.settled[mover]
        return child.reward / child.visits + doubt / math.sqrt(child.visits)

    return max(node.children, key=upper_bound)


def _settle(node: _Node) -> None:
    """A position is settled when all its moves are, or when one of them is a sure win."""
    mover = node.world.mover
    known = [child.settled for child in node.children if child.settled]
    if known:
        best = max(known, key=lambda rewards: rewards[mover])
        beats_all = len(set(node.world.sides)) > 1 and best[mover] >= 1
        if beats_all or (len(known) == len(node.children) and not node.untried):
            node.settled = best
