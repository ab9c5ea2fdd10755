"""A fingerprint of what a game's rules do, for one set of options and one count of seats.

It is a hash of what some random games log and how they end. Games and records store it, so this is
a format: the same rules must give the same value in every later release.
"""

import hashlib
import json
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

import msgspec

from games.rules import wire
from games.rules.chance import Chance
from games.rules.engine import Match
from games.rules.guard import TookTooLong
from games.rules.interface import Action, AnyGame, Options

logger = logging.getLogger(__name__)

SAMPLES = 20
MOVES = 2000
"""For all the samples together. The one in which they run out is scored as it stands."""
ACTIONS_PER_MOVE = 20
"""Listing this many actions counts as a further move, as it costs about as much."""
PATIENCE_SECONDS = 5
MAX_REMEMBERED = 10_000
UNKNOWN = ""
"""Stands for a fingerprint that was never taken, or that the rules were too slow to give."""

_remembered: dict[tuple[int, bytes, int], tuple[AnyGame, Future[str]]] = {}
"""By the game's identity. Holding the game keeps another from being given the same one."""
_lock = threading.Lock()


def fingerprint_of(game: AnyGame, options: Options, seats: int) -> str:
    """The first call for these terms plays the samples, so make it with no lock held."""
    key = _key(game, options, seats)
    with _lock:
        if key not in _remembered:
            if len(_remembered) >= MAX_REMEMBERED:
                del _remembered[next(iter(_remembered))]
            _remembered[key] = game, _begin(game, options, seats)
        _, answer = _remembered[key]
    with suppress(TimeoutError):
        return answer.result(PATIENCE_SECONDS)
    _give(answer, UNKNOWN)
    return answer.result()


def remembered(game: AnyGame, options: Options, seats: int) -> str | None:
    """The fingerprint, if it can be had with no wait."""
    _, answer = _remembered.get(_key(game, options, seats), (None, None))
    return answer.result() if answer and answer.done() else None


def differ(stored: str | None, installed: str) -> bool:
    """Any rules will do for a game that has no fingerprint. Rules that give none prove nothing."""
    return bool(stored) and stored != installed


def _key(game: AnyGame, options: Options, seats: int) -> tuple[int, bytes, int]:
    return id(game), msgspec.json.encode(options), seats


def _begin(game: AnyGame, options: Options, seats: int) -> Future[str]:
    """Plays on a thread of its own, since a random move may reach code that never returns."""
    answer: Future[str] = Future()

    def play() -> None:
        digest = hashlib.sha256()
        with suppress(TookTooLong):
            for observed in _Samples(game, options, seats).observations():
                if answer.done():
                    break
                digest.update(json.dumps(observed, sort_keys=True).encode())
            else:
                _give(answer, digest.hexdigest()[:16])
        _give(answer, UNKNOWN)
        if answer.result() == UNKNOWN:
            logger.warning("Random games of %s are too slow to give a fingerprint.", game.kind)

    threading.Thread(target=play, name="fingerprint", daemon=True).start()
    return answer


def _give(answer: Future[str], value: str) -> None:
    """The first answer stands."""
    with _lock:
        if not answer.done():
            answer.set_result(value)


class _Samples:
    """Random games that share one allowance of moves."""

    def __init__(self, game: AnyGame, options: Options, seats: int) -> None:
        self.game, self.options, self.seats = game, options, seats
        self.moves_left = MOVES

    def observations(self) -> Iterator[object]:
        for number in range(SAMPLES):
            if self.moves_left <= 0:
                return
            try:
                yield from self._play(number)
            except TookTooLong:
                raise
            except Exception:
                yield "failed"

    def _play(self, number: int) -> Iterator[object]:
        chance = Chance(f"{number:064x}", ["rules"])
        pick = Chance(f"{number:064x}", ["players"]).draw("moves").below
        match, events = Match.start(self.game, self.options, self.seats, chance)
        yield events
        positions = [match]
        while not match.over and self.moves_left > 0:
            seat = match.awaited[pick(len(match.awaited))]
            actions = match.guard.run(_in_order, match.legal_actions(seat))
            self.moves_left -= 1 + len(actions) // ACTIONS_PER_MOVE
            action = actions[pick(len(actions))]
            match, events = match.play(seat, action, chance)
            audience = None if match.action_audience is None else sorted(match.action_audience)
            yield [seat, wire.dump(action), audience, events]
            positions.append(match)
        if not match.over:
            scored = replace(match, end_reason="ended_early")
            yield [[placing.rank, placing.score] for placing in scored.placings]
        # Random play never resigns, so go back half way, and let the seats leave one by one.
        match = positions[(len(positions) - 1) // 2]
        while not match.over:
            match, events = match.withdraw(match.still_in[:1], "resigned", chance)
            yield events


def _in_order(listed: list[Action]) -> list[Action]:
    """Each action once, in an order that owes nothing to how the rules list or declare them."""
    actions = (action.canonical() for action in listed)
    by_text = {msgspec.json.encode(action, order="sorted"): action for action in actions}
    return [by_text[text] for text in sorted(by_text)]
