"""Writes a script as a pytest file, which an author can read and go on editing."""

import json
import math
import re
import sys
from collections.abc import Iterator
from enum import Enum
from itertools import count, islice
from pathlib import Path
from typing import Any

import msgspec

from games.rules import Action, registry, wire
from games.rules.interface import AnyGame
from games.rules.testing import Table
from games.rules.wire import Json
from web.workshop.playback import Playback
from web.workshop.problems import BadInput
from web.workshop.shapes import End, Play, Resign, Script, Step, Undo, Withdraw

WIDTH = 96
MAX_NAME_LENGTH = 60
MAX_VIEW_ASSERTIONS = 20


def write(folder: Path, title: str, played: Playback) -> Path:
    """Runs the test, and then writes it under a name that no file has."""
    name = _name(title, played)
    text = _Test(played.script, played.table).text(name)
    try:
        exec(f"{text}\n{name}()", {})
    except AssertionError:
        raise BadInput(
            "The same moves gave another result the second time, so this test would fail. "
            "The rules must keep nothing between calls, and take all their luck from `chance`."
        ) from None
    for number in count(1):
        file = folder / (f"{name}.py" if number == 1 else f"{name}_{number}.py")
        try:
            with file.open("x", encoding="utf-8") as opened:
                opened.write(text)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise BadInput(f"Cannot write {file}: {error.strerror}.") from None
    return file


def _name(title: str, played: Playback) -> str:
    letters = "".join(c if f"_{c}".isidentifier() else " " for c in title.lower().replace("'", ""))
    words = re.sub(r"^test_|(?<=_)_", "", "_".join(letters.split()))[:MAX_NAME_LENGTH].strip("_")
    return f"test_{words or f'the_game_after_move_{len(played.script.steps)}'}"


class _Test:
    def __init__(self, script: Script, table: Table) -> None:
        self.script, self.table = script, table
        self.imports: dict[str, str] = {}
        """The module that each name comes from."""

    def text(self, name: str) -> str:
        body = [*self._seating(), *self._moves(), "", *self._assertions()]
        imports = [
            f"from {module} import "
            + ", ".join(sorted(name for name in self.imports if self.imports[name] == module))
            for module in sorted(set(self.imports.values()))
        ]
        head = ["from games.rules.testing import Table", "", *imports, "", "", f"def {name}():"]
        return "\n".join([*head, *(line and f"    {line}" for line in body)]) + "\n"

    def _seating(self) -> list[str]:
        script, game = self.script, self.table.game
        defaults, options = wire.default_options(game.options), wire.dump(self.table.options)
        given: Json = {"seats": self.table.seats}
        if chosen := {name: value for name, value in options.items() if value != defaults[name]}:
            given["options"] = chosen
        given |= (
            {"secret": script.secret, "nonces": script.nonces}
            if script.secret
            else {"seed": script.seed}
        )
        if script.dice:
            given["dice"] = script.dice
        arguments = [f"{name}={_literal(value)}" for name, value in given.items()]
        return _wrapped("table = Table(", [self._game(game), *arguments], ")")

    def _game(self, game: AnyGame) -> str:
        modules = registry.modules_of(game.kind)
        if own := next((m for m in modules if getattr(m, "GAME", None) is game), None):
            self.imports["GAME"] = own.__name__
            return "GAME"
        self.imports["EARLIER"] = modules[0].__name__
        return f"next(game for game in EARLIER if game.version == {game.version})"

    def _moves(self) -> Iterator[str]:
        for seq, step in enumerate(self.script.steps, 1):
            if step.dice:
                yield f"table.next_dice({', '.join(map(str, step.dice))})"
            kept = "events = " if seq == len(self.script.steps) else ""
            yield f"{kept}table.{self._call(step)}"

    def _call(self, step: Step) -> str:
        match step:
            case Play(seat, action):
                return f"play({seat}, {self._action(wire.parse_action(self.table.game, action))})"
            case Undo(seat):
                return f"undo({seat})"
            case Resign(seat):
                return f"resign({seat})"
            case Withdraw(seats, reason):
                return f"withdraw({seats}, {_literal(reason)})"
            case End(reason):
                return f"halt({_literal(reason)})"
        raise ValueError(f"{step} has not been played.")

    def _action(self, action: Action) -> str:
        """As the author would write it, or else as JSON."""
        module, name = type(action).__module__, type(action).__name__
        importable = getattr(sys.modules.get(module), name, None) is type(action)
        fields = [f for f in msgspec.structs.fields(action) if getattr(action, f.name) != f.default]
        values = {field.name: getattr(action, field.name) for field in fields}
        free = name != "Table" and self.imports.get(name, module) == module
        if not (importable and free and _is_plain(list(values.values()))):
            return _literal(wire.dump(action))
        self.imports[name] = module
        return f"{name}({', '.join(f'{key}={_literal(value)}' for key, value in values.items())})"

    def _assertions(self) -> Iterator[str]:
        table, last = self.table, self.table.log[-1]
        if self.script.steps:
            yield from _equality("events", last["events"])
        if table.over:
            yield "assert table.over"
            yield from _equality("table.ranks", table.ranks)
            yield from _equality("table.scores", table.scores)
        else:
            yield from _equality("table.awaited", table.awaited)
        seat = last["seat"] or 0
        if parts := list(islice(_plain_parts("view", table.view(seat)), MAX_VIEW_ASSERTIONS)):
            yield f"view = table.view({seat})"
            for expression, value in parts:
                yield from _equality(expression, value)


def _plain_parts(expression: str, value: object) -> Iterator[tuple[str, object]]:
    """The largest parts of a value that can be written on a line, each with the way to it."""
    if _is_plain(value):
        if len(_literal(value)) <= WIDTH:
            yield expression, value
    elif isinstance(value, msgspec.Struct):
        for field, part in msgspec.structs.asdict(value).items():
            yield from _plain_parts(f"{expression}.{field}", part)
    elif isinstance(value, list | tuple):
        for index, part in enumerate(value):
            yield from _plain_parts(f"{expression}[{index}]", part)


def _equality(left: str, value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return [f"assert {left} is {value}"]
    if isinstance(value, list) or (isinstance(value, tuple) and len(value) > 1):
        opening, closing = "[]" if isinstance(value, list) else "()"
        return _wrapped(f"assert {left} == {opening}", list(map(_literal, value)), closing)
    return [f"assert {left} == {_literal(value)}"]


def _wrapped(opening: str, items: list[str], closing: str) -> list[str]:
    line = f"{opening}{', '.join(items)}{closing}"
    return [line] if len(line) <= WIDTH else [opening, *(f"    {i}," for i in items), closing]


def _is_plain(value: object) -> bool:
    """Whether it equals something that can be written with no import."""
    if isinstance(value, dict):
        return _is_plain(list(value.items()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, str | int)


def _literal(value: Any) -> str:
    """Python's own form, but with double quotes, and an enum as its value."""
    if isinstance(value, Enum):
        return _literal(value.value)
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return repr(value)
