"""Settings of the process that make a move quicker, and change nothing else."""

import gc
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.cache import close_caches
from django.core.signals import request_finished
from django.db import close_old_connections
from django.db.models.signals import post_init
from django.urls import get_resolver

from core.jobs.priority import give_way
from core.jobs.threads import switch_threads_often

_giving_way: set[int] = set()


def tune() -> None:
    # A connection is checked as its next request starts, and our caches have nothing to close.
    request_finished.disconnect(close_old_connections)
    request_finished.disconnect(close_caches)

    # What is loaded by now lives for good, so the collector need not look at it again.
    get_resolver().check()
    gc.freeze()
    # A collection stops all moves. At the default of 700, long pages set off many full ones, and
    # at 10,000 even a young one is slow. Putting off only the full ones lets garbage pile up.
    gc.set_threshold(2000)

    switch_threads_often()
    # Nearly all long work reads many rows, so this gives it places to pause.
    post_init.connect(give_way)

    # The log's format uses none of these. The logging HOWTO lists them under "Optimization".
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None


@contextmanager
def giving_way() -> Iterator[None]:
    """While Django works, threads switch ten times as often, so that a move hardly waits for it.

    That would cost a twentieth of the throughput when there is nothing but moves.
    """
    _giving_way.add(threading.get_ident())
    sys.setswitchinterval(0.0001)
    try:
        yield
    finally:
        _giving_way.discard(threading.get_ident())
        if not _giving_way:
            switch_threads_often()
