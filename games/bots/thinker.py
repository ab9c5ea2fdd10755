"""Runs searches in a child process, so that it slows no other thread and can be ended."""

import threading

from games.bots import processes, roster, search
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
    guess, options, seat, seed = question
    game, actions = guess.game, guess.legal_actions(seat)
    if len(actions) == 1 and not roster.bots_of(game.kind, game.version).choices:
        return actions[0].canonical()
    asked = (game.kind, game.version, guess.dump(), wire.dump(options), seat, seed)
    try:
        with _one_at_a_time:
            found = processes.run(f"{__name__}:_search", *asked, seconds=PATIENCE_SECONDS)
        return wire.parse_action(game, found)
    except Exception as error:
        raise NoAnswer(f"The search of {game.kind} gave no move.") from error


def _search(kind: str, version: int, stored: Json, options: Json, seat: int, seed: int) -> Json:
    game = registry.get(kind, version)
    question = search.Question(
        Match.load(game, stored), wire.parse_options(game, options), seat, seed
    )
    return wire.dump(search.answer(question, roster.bots_of(kind, version)))
