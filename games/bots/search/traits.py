"""What a game is like, as a few sample games show it. The search goes by this, never by a kind."""

from collections import Counter
from contextlib import suppress
from itertools import permutations
from statistics import fmean, pstdev
from typing import NamedTuple

from games.bots.interface import Bots
from games.bots.search.worlds import Luck, Policy, World
from games.rules import Action, IllegalAction, Options
from games.rules.engine import Match
from games.rules.interface import AnyGame

SAMPLE_GAMES, SAMPLE_MOVES = 10, 2500
"""The most that is played, in all."""
SHORT_GAME = 150
"""In moves. A tree search gets too few of any longer game to learn much from them."""
MAX_CACHED = 256

_cache: dict[object, "Traits"] = {}


class Traits(NamedTuple):
    suits_a_tree: bool
    """It has no chance and no secret, and is short or has no scores to go by before its end."""
    point_worth: float
    """What a point of lead is worth, beside a win's 1. Negative if a low score is good."""
    par: float
    """The result that is neither good news nor bad. It is 1 in a game that cannot be lost."""
    scoring_actions: frozenset[type[Action]]
    """Those that often change their player's score. One that scores 0 still uses up a chance."""
    moves_per_scoring: float
    """A scoring is a move that changes a score, or is one of `scoring_actions`."""


class _Move(NamedTuple):
    kind: type[Action]
    changed_own_score: bool
    changed_a_score: bool


class _Sample(NamedTuple):
    end: World
    moves: list[_Move]
    has_secrets: bool


def traits_of(game: AnyGame, options: Options, seats: int, bots: Bots) -> Traits:
    key = (game.start, game.apply, game.outcome, game.disguise, bots.easy, repr(options), seats)
    if key not in _cache:
        if len(_cache) >= MAX_CACHED:
            _cache.clear()
        _cache[key] = _survey(game, options, seats, bots)
    return _cache[key]


def _survey(game: AnyGame, options: Options, seats: int, bots: Bots) -> Traits:
    samples: list[_Sample] = []
    moves: list[_Move] = []
    while len(samples) < SAMPLE_GAMES and len(moves) < SAMPLE_MOVES:
        samples.append(_play(game, options, seats, bots, len(samples), SAMPLE_MOVES - len(moves)))
        moves += samples[-1].moves
    ends = [sample.end for sample in samples if sample.end.over] or [samples[0].end]
    sign = _sign_of_scores(ends)
    spread = pstdev(end.lead(seat) for end in ends for seat in range(seats))
    played = Counter(move.kind for move in moves)
    paid = Counter(move.kind for move in moves if move.changed_own_score)
    scoring = frozenset(kind for kind in paid if 3 * paid[kind] > played[kind])
    scorings = sum(move.changed_a_score or move.kind in scoring for move in moves)
    uncertain = any(sample.has_secrets or sample.end.luck.drawn for sample in samples)
    is_short = len(moves) <= SHORT_GAME * len(samples)
    always_won = all(min(end.results()) == 1 for end in ends)
    return Traits(
        suits_a_tree=not uncertain and (is_short or scorings <= len(samples)),
        point_worth=sign / (2 * spread or 1),
        par=1 if always_won else 0.5,
        scoring_actions=scoring,
        moves_per_scoring=len(moves) / (scorings or 1),
    )


def _play(game: AnyGame, options: Options, seats: int, bots: Bots, seed: int, most: int) -> _Sample:
    match = Match.start(game, options, seats, Luck(("start", seed))).match
    world, policy = World(match, options, 0, Luck(seed)), Policy(bots, seed)
    moves, scores, has_secrets = list[_Move](), world.scores(), False
    while len(moves) < most and not world.over:
        mover, state, before, action = world.mover, world.state, scores, policy.choose(world)
        if game.disguise and not has_secrets:
            has_secrets = game.disguise(state, mover, Luck((seed, len(moves)))) != state
        with suppress(IllegalAction):
            world.play(action)
        scores = world.scores()
        moves.append(_Move(type(action), scores[mover] != before[mover], scores != before))
    return _Sample(world, moves, has_secrets)


def _sign_of_scores(ends: list[World]) -> int:
    """1 if a high score mostly goes with a better place, -1 if a low one does, and otherwise 0."""
    agreements = []
    for end in ends:
        seats = zip(end.scores(), end.results(), strict=True)
        for (score, result), (other_score, other_result) in permutations(seats, 2):
            if result > other_result and score != other_score:
                agreements.append(1 if score > other_score else -1)
    # With nobody to outrank, nothing can disagree.
    agreement = fmean(agreements or [1])
    return (agreement > 0.4) - (agreement < -0.4)
