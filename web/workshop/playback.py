"""Plays a script on a `Table`, as far as the rules now let it go."""

import json
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from games.bots import roster, search
from games.bots.interface import Situation, at_random
from games.rules import Action, IllegalAction, wire
from games.rules.engine import Match
from games.rules.interface import AnyGame
from games.rules.testing import Table
from games.rules.wire import Json
from web.workshop.problems import BadInput, Refused
from web.workshop.shapes import Bot, Difference, End, Play, Resign, Script, Step, Undo, Withdraw

MOMENTS_KEPT = 20


class Moment(NamedTuple):
    """The game after one entry."""

    seq: int
    match: Match
    dice_left: list[int]


@dataclass
class Playback:
    script: Script
    """It is filled in as it is played."""
    table: Table
    start: Match
    moments: deque[Moment] = field(default_factory=lambda: deque(maxlen=MOMENTS_KEPT))
    """The last few, up to the one that was asked for."""
    differs: Difference | None = None
    failure: Exception | None = None
    """Why the entry after the log's last could not be made."""

    def note(self, at: int | None, was: list[Json] | None) -> list[Json]:
        """Takes in the entry just made. Gives the events to compare it with next time."""
        seq, now = len(self.table.log) - 1, self.table.log[-1]["events"]
        if at is None or seq <= at:
            self.moments.append(Moment(seq, self.table.match, list(self.table.dice_left)))
        if was is not None and not self.differs and _text(was) != _text(now):
            self.differs = Difference(seq, was, now)
        return now if was is None else was


def play(game: AnyGame, script: Script, at: int | None = None) -> Playback:
    """Raises only if the game cannot even start."""
    table = _table(game, script)
    playback = Playback(script, table, table.match)
    script.seats, script.events = table.seats, playback.note(at, script.events)
    for index, step in enumerate(script.steps):
        try:
            step = _make(table, step)
        except Exception as error:
            refused = isinstance(error, IllegalAction | wire.Malformed)
            playback.failure = Refused(str(error)) if refused else error
            if step.events is not None and not playback.differs:
                playback.differs = Difference(index + 1, step.events, None)
            break
        script.steps[index] = replace(step, events=playback.note(at, step.events))
    return playback


def _table(game: AnyGame, script: Script) -> Table:
    seats = min(game.seats, key=lambda n: abs(n - 2)) if script.seats is None else script.seats
    if seats not in game.seats:
        allowed = ", ".join(map(str, game.seats))
        raise BadInput(f"{game.name} cannot have {seats} seats. It takes: {allowed}.")
    try:
        options = wire.parse_options(game, script.options)
    except wire.Malformed as error:
        raise BadInput(f"The options do not fit the rules. {error}") from None
    luck: Json = {"seed": script.seed, "secret": script.secret, "nonces": script.nonces}
    return Table(game, seats, options, dice=script.dice, **luck)


def _make(table: Table, step: Step) -> Step:
    """Gives the step as it was made."""
    seats = step.seats if isinstance(step, Withdraw) else [getattr(step, "seat", 0)]
    if not all(0 <= seat < table.seats for seat in seats):
        raise IllegalAction(f"The seats are 0 to {table.seats - 1}.")
    if step.dice:
        table.next_dice(*step.dice)
    match step:
        case Bot(seat, level):
            action = wire.dump(_bots_choice(table, seat, level))
            try:
                table.play(seat, action)
            except IllegalAction as refusal:
                raise IllegalAction(f"The bot chose {json.dumps(action)}. {refusal}") from None
            return Play(seat, table.log[-1]["action"], dice=step.dice)
        case Play(seat, action):
            table.play(seat, action)
        case Undo(seat):
            table.undo(seat)
        case Resign(seat):
            table.resign(seat)
        case Withdraw(seats, reason):
            table.withdraw(seats, reason)
        case End(reason):
            table.halt(reason)
    return step


def bot_levels(game: AnyGame) -> list[str]:
    """Solved tables take a data folder and time to build, so `expert` is a game's estimate."""
    bots = roster.bots_of(game.kind, game.version)
    offered = {"easy": True, "expert": bots.estimate, "search": search.suits(game)}
    return [level for level, there in offered.items() if there]


def _bots_choice(table: Table, seat: int, level: str) -> Action:
    match, rng = table.match, np.random.default_rng()
    if seat not in match.awaited:
        raise IllegalAction(f"Seat {seat} has no move to make.")
    bots = roster.bots_of(table.game.kind, table.game.version)
    if level == "search" and (question := search.pose(match, table.options, seat, rng)):
        return match.guard.run(search.answer, question, bots)
    strategy = {"easy": bots.easy, "expert": bots.estimate, "search": at_random}.get(level)
    if strategy is None:
        raise BadInput(f"{table.game.name} has no bot named {level!r}.")
    return match.guard.run(strategy, Situation.of(match, table.options, seat), rng)


def _text(events: list[Json]) -> str:
    # As a record is compared: in Python, true == 1.
    return json.dumps(events, sort_keys=True)
