"""Runs a bot's long work in a child process of low priority, which ends with the work."""

import multiprocessing
import os
import pkgutil
import threading
from concurrent.futures import Future
from multiprocessing import resource_tracker
from typing import Any

import pebble

from games.rules import registry

NICENESS = 5

_lock = threading.Lock()


def start(work: str, kind: str, *arguments: object, seconds: float | None = None) -> Future[Any]:
    """Calls `work`, given as `module:function`, with the kind and the arguments.

    The future raises TimeoutError if the child had to be ended after that many seconds.
    """
    modules = [module.__name__ for module in registry.modules_of(kind)]
    # Not forked: another thread may hold a lock, which the child would then wait for for ever.
    # Pebble reads `context`, and silently ignores the `mp_context` that its annotations name.
    how: dict[str, Any] = {"timeout": seconds, "context": multiprocessing.get_context("spawn")}
    in_a_child = pebble.concurrent.process(**how)(_run)
    with _lock:
        future: Future[Any] = in_a_child(work, modules, kind, *arguments)
    future.add_done_callback(_end_resource_tracker)
    return future


def _run(work: str, modules: list[str], *arguments: object) -> object:
    os.nice(NICENESS)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # It counts only before numpy is imported.
    for module in modules:
        registry.register_module(module)
    return pkgutil.resolve_name(work)(*arguments)


def _end_resource_tracker(_: object) -> None:
    """Spawning starts a helper process, which would stay for good. It has no public way to end."""
    tracker: Any = resource_tracker._resource_tracker
    with _lock:
        if tracker._pid and not multiprocessing.active_children():
            tracker._stop()
