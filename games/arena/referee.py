"""The work of one worker process: it loads the game and the players, and plays whole deals."""

import json
import os
import random
import sys
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module

from games.arena.plan import MAX_MOVES, CannotPlay, Plan, seatings
from games.arena.players import Mover, players_of
from games.arena.results import Deal, Forfeit, Played, Setup, Timing, Usage, type_of
from games.bots.bot_process import Fault
from games.bots.files import BadBot
from games.rules import IllegalAction, Options, guard, registry, wire
from games.rules.engine import Match
from games.rules.interface import AnyGame
from games.rules.testing import Table
from games.rules.wire import Json

IMPORT_SECONDS = 20
MAX_REASON = 300

_plan: Plan


def start(plan: Plan, niceness: int) -> None:
    global _plan
    _plan = plan
    os.nice(niceness)
    os.dup2(2, 1)  # What the rules print must not get into the report.
    sys.dont_write_bytecode = True  # A .pyc can outlast a quick edit of its source.
    sys.path.insert(0, str(plan.source.root))
    guard.stop_overruns()


def set_up() -> Setup:
    with _blaming(f"{_plan.source.path} cannot be loaded"):
        referee = _referee()
    game = referee.game
    types = [type_of(action) for action in game.actions]
    return Setup(game.kind, game.name, wire.dump(referee.options), referee.sides, types)


def play_deal(seed: int) -> tuple[Deal, Usage]:
    with _blaming(f"The rules failed in the deal with the seed {seed}"):
        usage = Usage()
        return _referee().play_deal(seed, usage), usage


@cache
def _referee() -> "Referee":
    guard.Guard().run(import_module, _plan.source.module, seconds=IMPORT_SECONDS)
    try:
        game = registry.use_only(_plan.source.module)
    except ValueError as error:
        raise CannotPlay(str(error)) from None
    return Referee(_plan, game)


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except (CannotPlay, BadBot) as error:
        raise CannotPlay(str(error)) from None
    except (SyntaxError, guard.RulesFailed) as error:  # These name their own line.
        raise CannotPlay(f"{what}: {error}.") from None
    except Exception as error:
        raise CannotPlay(f"{what}: {error!r} in {guard.place_of(error)}.") from None


class Referee:
    def __init__(self, plan: Plan, game: AnyGame) -> None:
        if (count := len(plan.players)) not in game.seats:
            *most, last = map(str, game.seats)
            allowed = f"{', '.join(most)} or {last}" if most else last
            raise CannotPlay(
                f"Name one player for each seat. {game.name} takes {allowed}, and not {count}."
            )
        self.game, self.options = game, _options(game, plan.options)
        self.sides = game.sides_of(self.options, count)
        self.players = players_of(plan, game, self.options)

    def play_deal(self, seed: int, usage: Usage) -> Deal:
        games = enumerate(seatings(self.sides, seed))
        return [self._play(seed, turn, seating, usage) for turn, seating in games]

    def _play(self, seed: int, turn: int, seating: list[int], usage: Usage) -> Played:
        table = Table(self.game, len(seating), self.options, seed=seed)
        first_mover = table.awaited[0] if len(table.awaited) == 1 else None
        moves, timings, forfeits = [0] * table.seats, [Timing() for _ in seating], []
        number = random.Random(f"players {seed} {turn}").random
        with ExitStack() as seated:
            movers = [
                seated.enter_context(self.players[player].seated(seat, int(number() * 2**32)))
                for seat, player in enumerate(seating)
            ]
            while not table.over and sum(moves) < MAX_MOVES:
                seat = min(table.awaited, key=moves.__getitem__)
                try:
                    timings[seat].add(_move(table, seat, movers[seat], moves, usage))
                    moves[seat] += 1
                except Fault as fault:
                    reason = textwrap.shorten(str(fault), MAX_REASON).removesuffix(".") + "."
                    forfeits.append(Forfeit(seating[seat], seed, seat, len(table.log), reason))
                    table.resign(seat)
        return Played(
            seed=seed,
            players=seating,
            wins=_wins(table.match),
            scores=table.scores,
            timings=timings,
            first_mover=first_mover,
            moves=sum(moves),
            finished=table.over,
            forfeits=forfeits,
        )


def _move(table: Table, seat: int, mover: Mover, moves: list[int], usage: Usage) -> float:
    """Has the seat make one move, and gives the seconds that it thought for. Raises Fault."""
    legal, action = table.legal_actions(seat), None
    usage.note_legal(legal)
    given, seconds = mover(table, moves)
    try:
        action = wire.parse_action(table.game, given)
        table.play(seat, action)
    except Exception as error:
        # Rules that break on an action which they never offered must not stop the others' games.
        if action in [listed.canonical() for listed in legal]:
            raise
        why = str(error) if isinstance(error, IllegalAction | wire.Malformed) else repr(error)
        shown = "None" if given is None else json.dumps(given, ensure_ascii=False)
        raise Fault(f"It returned {shown[: MAX_REASON // 3]}, which is not legal. {why}") from None
    usage.note_chosen(action)
    return seconds


def _wins(match: Match) -> list[float]:
    winners = {side for seat, side in enumerate(match.sides) if match.has_won(seat)}
    return [1 / len(winners) if side in winners else 0 for side in match.sides]


def _options(game: AnyGame, given: Json) -> Options:
    """Any name or value may be as it was typed: as text, and in any letter case."""
    fields = wire.json_schema(game.options).get("properties", {})
    names = {name.casefold(): name for name in fields}
    options = {}
    for typed, value in given.items():
        if not (name := names.get(typed.casefold().replace("-", "_"))):
            known = f"Its options are: {', '.join(fields)}." if fields else "It has none."
            raise CannotPlay(f"{game.name} has no option {typed!r}. {known}")
        options[name] = _value(value, fields[name]) if isinstance(value, str) else value
    try:
        return wire.parse_options(game, options)
    except wire.Malformed as error:
        raise CannotPlay(f"The options do not fit {game.name}. {error}") from None


def _value(text: str, schema: Json) -> object:
    choices = {str(choice).casefold(): choice for choice in schema.get("enum", ())}
    if schema.get("type") == "boolean":
        choices = {"yes": True, "no": False}
    if text.casefold() in choices and text not in choices.values():
        return choices[text.casefold()]
    if schema.get("type") != "string":
        with suppress(ValueError):
            return json.loads(text)
    return text
