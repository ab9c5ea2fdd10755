"""Lets long work stand aside for urgent work. Python's threads have no priorities of their own."""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

LONGEST_PAUSE_SECONDS, SLICE_SECONDS = 0.02, 0.005
"""While urgent work never stops, the rest pauses and runs for these times in turn."""

nothing_urgent = threading.Event()
nothing_urgent.set()


class _Slice(threading.local):
    ends = math.inf


_slice = _Slice()


@contextmanager
def low_priority(*, after: float) -> Iterator[None]:
    """From when this thread has used that many more seconds of processor time."""
    _slice.ends = time.thread_time() + after
    try:
        give_way()
        yield
    finally:
        _slice.ends = math.inf


def give_way(**signalled: object) -> None:
    """Call it between the steps of long work. It pauses only a thread of `low_priority`.

    A transaction never pauses, since the urgent work may be waiting for its locks.
    """
    if nothing_urgent.is_set() or time.thread_time() < _slice.ends or connection.in_atomic_block:
        return
    if not nothing_urgent.wait(LONGEST_PAUSE_SECONDS):
        _slice.ends = time.thread_time() + SLICE_SECONDS


def unhurried(steps: Iterable[T]) -> Iterator[T]:
    for step in steps:
        give_way()
        yield step
