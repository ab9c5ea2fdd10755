"""Turns whatever goes wrong in the author's code into a `Problem`, with its file and line."""

import linecache
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any

from games.rules import Data, Outcome, Step, guard
from games.rules.interface import AnyGame
from games.rules.sources import Source
from web.workshop.shapes import Problem

RESULTS = {"start": Step, "apply": Step, "withdraw": Step, "view": Data, "outcome": Outcome}


class BadInput(ValueError):
    """The question cannot be used. Its message is for the author."""


class Refused(ValueError):
    """The rules do not allow this step."""


class WrongResult(TypeError):
    """One of the game's functions gave back the wrong sort of thing."""

    def __init__(self, message: str, code: CodeType | None) -> None:
        super().__init__(message)
        self.code = code


def with_checked_results(game: AnyGame) -> AnyGame:
    """The same game, in which a forgotten `return` fails at its function and not in the engine."""

    def checked(name: str, function: Callable[..., object]) -> Callable[..., object]:
        expected = RESULTS.get(name)

        def call(*arguments: object) -> object:
            result = function(*arguments)
            if result is None or not isinstance(result, expected or object):
                got = "None" if result is None else f"a {type(result).__name__}"
                wanted = f"an instance of {expected.__name__}" if expected else "something"
                message = f"`{name}` must return {wanted}, and it returned {got}."
                raise WrongResult(message, getattr(function, "__code__", None))
            return result

        return call

    names = [*RESULTS, "legal_actions", "disguise", "reveal"]
    given = {name: function for name in names if (function := getattr(game, name))}
    functions: dict[str, Any] = {name: checked(name, function) for name, function in given.items()}
    return replace(game, **functions)


def describe(error: Exception, source: Source, seq: int | None = None) -> Problem:
    if isinstance(error, BadInput | Refused):
        return Problem("input" if isinstance(error, BadInput) else "refused", str(error), seq)
    plain = isinstance(error, guard.RulesFailed | WrongResult)
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    message = detail if plain else f"{type(error).__name__}: {detail}".removesuffix(": ")
    frames = [frame for frame in _frames(error) if _is_authors(frame.filename, source)]
    if not frames:
        return Problem("code", message, seq, traceback="".join(traceback.format_exception(error)))
    file, line = frames[-1].filename, frames[-1].lineno or 1
    text = linecache.getline(file, line).strip()
    shown = str(Path(file).relative_to(source.root))
    return Problem("code", message, seq, shown, line, text, "".join(traceback.format_list(frames)))


def _frames(error: BaseException) -> Iterator[traceback.FrameSummary]:
    """Outermost first."""
    if isinstance(error, guard.RulesFailed):
        # What first stopped the call, such as a SystemExit, has the call's own frames.
        while error.__context__ and not isinstance(error.__context__, Exception):
            error = error.__context__
    yield from traceback.extract_tb(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename:
        yield traceback.FrameSummary(error.filename, error.lineno, "<module>")
    if isinstance(error, WrongResult) and (code := error.code):
        yield traceback.FrameSummary(code.co_filename, code.co_firstlineno, code.co_name)


def _is_authors(file: str, source: Source) -> bool:
    if source.code.is_dir():
        return Path(file).is_relative_to(source.code)
    return Path(file).parent == source.root
