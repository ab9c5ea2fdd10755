"""Runs the bots' long work in child processes of low priority.

The work is named as `module:function`, and is called with a kind of game and further arguments.
"""

import multiprocessing
import os
import pkgutil
from concurrent.futures import Future
from functools import cache
from typing import Any

import pebble

from games.rules import registry

NICENESS = 5
# Not forked: another thread may hold a lock, which the child would then wait for for ever.
SPAWN: Any = multiprocessing.get_context("spawn")


def start(work: str, kind: str, *arguments: object) -> Future[Any]:
    """Does the work in a process of its own, which ends with it."""
    # Pebble reads `context`, and silently ignores the `mp_context` that its annotations name.
    how: dict[str, Any] = {"context": SPAWN}
    future: Future[Any] = pebble.concurrent.process(**how)(_call)(*_task(work, kind, *arguments))
    return future


def run(work: str, kind: str, *arguments: object, seconds: float) -> Any:
    """Gives the result of the work, from one process that stays for the next call.

    After that many seconds it raises TimeoutError, and the process is replaced.
    """
    future: Future[Any] = _pool().schedule(_call, _task(work, kind, *arguments))
    try:
        return future.result(seconds)
    finally:
        future.cancel()


@cache
def _pool() -> pebble.ProcessPool:
    return pebble.ProcessPool(max_workers=1, context=SPAWN)


def _task(work: str, kind: str, *arguments: object) -> tuple[Any, ...]:
    modules = [module.__name__ for module in registry.modules_of(kind)]
    return work, modules, kind, *arguments


def _call(work: str, modules: list[str], *arguments: object) -> object:
    os.nice(max(0, NICENESS - os.nice(0)))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # It counts only before numpy is imported.
    for module in modules:
        registry.register_module(module)
    return pkgutil.resolve_name(work)(*arguments)
