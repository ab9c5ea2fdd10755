"""Monte Carlo tree search: the expert of a game that has none of its own.

`pose` is all that touches the real position. The search has only the `Question` that it gives.
"""

import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import msgspec
import numpy as np

from games.rules import Action, Chance, IllegalAction, wire
from games.rules.engine import Match
from games.rules.interface import AnyGame
from games.rules.samples import SeededChance, samples

STEPS = 4000
"""Moves simulated for one decision. Being a count, it lets a seeded decision repeat."""
SECONDS = 0.45
"""The limit on CPU time, for rules too slow to take that many steps."""
HORIZON = 400
"""A game that is simulated this far is judged as it stands."""
EXPLORATION = 0.7
SAMPLED_MOVES = 60

_found_open: dict[object, bool] = {}


class Question(NamedTuple):
    guess: Match
    """The position, with all that the seat cannot see redrawn."""
    seat: int
    seed: int


def suits(game: AnyGame) -> bool:
    """Whether to offer the search. Samples can miss a secret, so `pose` looks again."""
    if game.disguise:
        return True
    key = (game.kind, game.version, game.view)
    if key not in _found_open:
        try:
            _found_open[key] = _seems_open(game)
        except Exception:
            # Broken rules must not break the list of games. `check_game` says what is wrong.
            _found_open[key] = False
    return _found_open[key]


def _seems_open(game: AnyGame) -> bool:
    for sample in samples(game, seeds=1):
        chance, rng = SeededChance(sample.seed), random.Random(sample.seed)
        match = Match.start(game, sample.options, sample.seats, chance).match
        for _ in range(SAMPLED_MOVES):
            if not _is_open(match):
                return False
            if match.over:
                break
            seat = rng.choice(match.awaited)
            match = match.play(seat, rng.choice(match.legal_actions(seat)).canonical(), chance)[0]
    return True


def _is_open(match: Match) -> bool:
    state = wire.dump(match.state)
    return all(wire.dump(match.view(seat)) == state for seat in (None, *range(match.seats)))


def pose(match: Match, seat: int, rng: np.random.Generator) -> Question | None:
    """None if the position holds a secret that the game cannot redraw."""
    if not match.game.disguise and not _is_open(match):
        return None
    seed = int(rng.integers(2**63))
    return Question(_redrawn(match, seat, SeededChance(seed)), seat, seed)


def _redrawn(match: Match, seat: int, chance: Chance) -> Match:
    disguise = match.game.disguise
    return match.imagined(disguise(match.state, seat, chance) if disguise else match.state)


@dataclass(slots=True)
class _Node:
    """A line of moves, over all the deals and rolls in which it was tried."""

    visits: int = 0
    offered: int = 0
    refused: int = 0
    reward: float = 0
    after: dict[tuple[int, bytes], "_Node"] = field(default_factory=dict)

    def child(self, seat: int, action: Action) -> "_Node":
        key = (seat, msgspec.json.encode(action))
        return self.after.get(key) or self.after.setdefault(key, _Node())

    def upper_bound(self) -> float:
        uncertainty = math.sqrt(math.log(self.offered) / self.visits)
        return self.reward / self.visits + EXPLORATION * uncertainty


def answer(question: Question, steps: int = STEPS, seconds: float = SECONDS) -> Action:
    guess, seat, _ = question
    actions = guess.legal_actions(seat)
    search = _Search(question, steps, time.process_time() + seconds)
    while len(actions) > 1 and not search.spent:
        search.simulate()
    tried = [(search.root.child(seat, action), action) for action in actions]
    playable = [pair for pair in tried if pair[0].visits > pair[0].refused] or tried
    return max(playable, key=lambda pair: (pair[0].reward, pair[0].visits))[1].canonical()


class _Search:
    def __init__(self, question: Question, steps: int, until: float) -> None:
        self.question, self.steps, self.until = question, steps, until
        self.root, self.rng = _Node(), random.Random(question.seed)
        self.merits_seen: set[int] = set()

    @property
    def spent(self) -> bool:
        return self.steps <= 0 or time.process_time() >= self.until

    def simulate(self) -> None:
        """Plays one game: by the tree as far as that goes, and then at random."""
        guess, seat, _ = self.question
        match = _redrawn(guess, seat, SeededChance(self.rng.random()))
        chance = SeededChance(self.rng.random())
        node: _Node | None = self.root
        path: list[tuple[int, _Node]] = []
        for _ in range(HORIZON):
            if self.spent:
                return
            self.steps -= 1
            actions = match.legal_actions(seat)
            if node:
                action, node = self._select(node, seat, actions)
                path.append((seat, node))
            else:
                action = self.rng.choice(actions)
            try:
                match = match.play(seat, action.canonical(), chance).match
            except IllegalAction:
                # A listed template need not be playable as it stands.
                if node:
                    node.visits += 1
                    node.refused += 1
                    return
                continue
            if match.over:
                break
            # Going on down the tree would let the others answer a move that they cannot see.
            if node and (not node.visits or match.action_audience is not None):
                node = None
            seat = self.rng.choice(match.awaited)
        rewards = self._rewards(match if match.over else replace(match, end_reason="ended_early"))
        for mover, taken in path:
            taken.visits += 1
            taken.reward += rewards[mover]

    def _select(self, node: _Node, seat: int, actions: list[Action]) -> tuple[Action, _Node]:
        choices = [(action, node.child(seat, action)) for action in actions]
        for _, child in choices:
            child.offered += 1
        if untried := [choice for choice in choices if not choice[1].visits]:
            return self.rng.choice(untried)
        return max(choices, key=lambda choice: choice[1].upper_bound())

    def _rewards(self, match: Match) -> Sequence[float]:
        """By seat, from 0 to 1. Partners share a rank, so each seat plays for its side."""
        if len(set(match.sides)) == 1:
            # With nobody to outrank, winning comes first and the score second.
            outcome = match.game.outcome(match.state)
            merit = max(outcome.scores if outcome.merits is None else outcome.merits)
            self.merits_seen.add(merit)
            low, high = min(self.merits_seen), max(self.merits_seen)
            share = (merit - low) / (high - low) if high > low else 0.5
            return [0.6 * bool(match.has_won(0)) + 0.4 * share] * match.seats
        if match.table_lost:
            return [0] * match.seats
        ranks = {match.sides[seat]: placing.rank for seat, placing in enumerate(match.placings)}
        # The share of the other sides that it beat, with a tie as half.
        beaten = {
            side: sum((rank < other) + (rank == other) / 2 for other in ranks.values()) - 0.5
            for side, rank in ranks.items()
        }
        return [beaten[side] / (len(ranks) - 1) for side in match.sides]
