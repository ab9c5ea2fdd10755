"""Plays strategies against each other, with no server."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from games.bots import roster, search
from games.bots.interface import Situation, Strategy
from games.rules import Action, Options
from games.rules.engine import Match
from games.rules.interface import AnyGame
from games.rules.samples import SeededChance


@dataclass
class Tally:
    """How the first strategy did. A shared first place counts as that share of a win."""

    wins: list[float] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Searcher:
    """Takes a seat in place of a strategy, and plays by search."""

    steps: int = search.STEPS
    options: Options | None = None
    """Of the game that it plays, unless they are the defaults. `contest` sets them."""

    def move(self, match: Match, seat: int, rng: np.random.Generator) -> Action:
        options = self.options or match.game.options()
        if (question := search.pose(match, options, seat, rng)) is None:
            raise ValueError(f"{match.game.name} hides something, and has no `disguise`.")
        bots = roster.bots_of(match.game.kind, match.game.version)
        return search.answer(question, bots, self.steps)


def contest(
    game: AnyGame,
    options: Options,
    strategies: Sequence[Strategy | Searcher],
    games: int,
    seed: int = 0,
) -> Tally:
    tally, rng = Tally(), np.random.default_rng(seed)
    for number in range(games):
        chance = SeededChance((seed, number))
        match = Match.start(game, options, len(strategies), chance).match
        while not match.over:
            seat = match.awaited[0]
            situation, began = Situation.of(match, options, seat), time.process_time()
            if isinstance(player := strategies[seat], Searcher):
                action = replace(player, options=options).move(match, seat, rng)
            else:
                action = player(situation, rng)
            if seat == 0:
                tally.seconds.append(time.process_time() - began)
            match = match.play(seat, action, chance).match
        firsts = [placing.rank == 1 for placing in match.placings]
        tally.wins.append(firsts[0] / sum(firsts))
        tally.scores.append(match.placings[0].score)
    return tally
