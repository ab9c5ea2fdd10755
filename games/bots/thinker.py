"""Runs searches in a child process, so that it slows no other thread and can be ended."""

import threading

from games.bots import processes, search
from games.rules import Action, registry, wire
from games.rules.engine import Match
from games.rules.wire import Json

PATIENCE_SECONDS = 20
"""By the wall clock: the process has to start, and gives way to all other work."""

_one_at_a_time = threading.Lock()


class NoAnswer(Exception):
    """The rules raised or hung in the search, or the machine had no time for it."""


def answer(question: search.Question) -> Action:
    """What `search.answer` gives."""
    guess, seat, seed = question
    if len(actions := guess.legal_actions(seat)) == 1:
        return actions[0].canonical()
    game = guess.game
    asked = (game.kind, game.version, guess.dump(), seat, seed)
    try:
        with _one_at_a_time:
            found = processes.run(f"{__name__}:_search", *asked, seconds=PATIENCE_SECONDS)
        return wire.parse_action(game, found)
    except Exception as error:
        raise NoAnswer(f"The search of {game.kind} gave no move.") from error


def _search(kind: str, version: int, stored: Json, seat: int, seed: int) -> Json:
    guess = Match.load(registry.get(kind, version), stored)
    return wire.dump(search.answer(search.Question(guess, seat, seed)))
