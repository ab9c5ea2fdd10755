"""A bot of one's own: a Python file with `def choose(game: dict) -> dict`."""

import sys
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

Choose = Callable[[dict[str, Any]], dict[str, Any]]

# Not the file's own name, or a bot called random.py would replace that module.
MODULE = "parlour_bot"


class BadBot(Exception):
    """The file is not a bot that can play. The text is one line for the user."""


def load(path: Path) -> Choose:
    """Run the file as a module, which may import its neighbours, and give its `choose`."""
    if not path.is_file():
        raise BadBot(f"There is no file {path}.")
    location = path.resolve()
    # Last, so that no neighbour hides a module of the standard library.
    sys.path.append(str(location.parent))
    loader = SourceFileLoader(MODULE, str(location))
    spec = spec_from_loader(MODULE, loader)
    assert spec is not None
    module = sys.modules[MODULE] = module_from_spec(spec)
    try:
        # Python's cache of compiled files misses an edit within the same second.
        exec(loader.source_to_code(location.read_bytes(), str(location)), vars(module))
    except (Exception, SystemExit) as error:
        raise BadBot(f"{path} could not be loaded: {describe(error, path)}") from error
    choose: Choose | None = getattr(module, "choose", None)
    if choose is None or not callable(choose):
        raise BadBot(f"{path} has no function choose(game).")
    return choose


def describe(error: BaseException, path: Path) -> str:
    """An error in one line, with the last line of the bot's file that it passed through."""
    lines = [
        frame.lineno
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == str(path.resolve())
    ]
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    return f"{text} (line {lines[-1]})" if lines else text
