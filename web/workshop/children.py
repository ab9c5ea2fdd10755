"""Answers each question in a new process, which imports the author's code as it is now.

So nothing is ever reloaded, and no error or endless loop can harm the server. The processes are
forked from one that has loaded Parlour and no game, which makes them quick to start.
"""

import multiprocessing.forkserver
import os
import pkgutil
import sys
import threading
from pathlib import Path
from typing import Any

import msgspec
import pebble

from games.rules.sources import Source
from web.workshop.shapes import Answer, Problem

SECONDS, SECONDS_PER_MB = 20, 10
"""For a whole answer. A loop in Python is stopped much sooner, by the guard, with its line."""

_context: Any = multiprocessing.get_context("forkserver")
_at_once = threading.Semaphore(4)


def prepare() -> None:
    """Starts the process that the others are forked from."""
    # It must find Parlour in a checkout too, and no `config.py` or `games` in the current folder.
    path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, path)), PYTHONSAFEPATH="1")
    _context.set_forkserver_preload(["web.workshop.preload"])
    multiprocessing.forkserver.ensure_running()


def ask(source: Source, question: bytes, saving: bool) -> bytes:
    """Gives an `Answer`, as JSON."""
    seconds = SECONDS + SECONDS_PER_MB * (len(question) // 2**20)
    how: dict[str, Any] = {"context": _context, "timeout": seconds}
    try:
        with _at_once:
            future = pebble.concurrent.process(**how)(_answer)(source, question, saving)
            answer: bytes = future.result()
            return answer
    except TimeoutError:
        message = f"The game's code was still running after {seconds} s, and was stopped."
    except pebble.ProcessExpired as ending:
        message = f"The game's code ended its process, with status {ending.exitcode}."
    return msgspec.json.encode(Answer(problem=Problem("code", message)))


def _answer(source: Source, question: bytes, saving: bool) -> object:
    # Python trusts a .pyc for any source of the same size and second, as two quick saves can be.
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(source.root))
    return pkgutil.resolve_name("web.workshop.answers:answer")(source, question, saving)
