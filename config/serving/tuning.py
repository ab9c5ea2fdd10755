"""Settings of the process that make a request cheaper, and change nothing else."""

import gc
import os
import sys
from contextlib import suppress

from django.core.cache import close_caches
from django.core.signals import request_finished
from django.db import close_old_connections
from django.urls import get_resolver


def tune() -> None:
    """Call this on the main thread before the first request. Later threads inherit from it."""
    # A connection is checked as its next request starts, and our caches have nothing to close.
    request_finished.disconnect(close_old_connections)
    request_finished.disconnect(close_caches)

    # What is loaded by now lives for good, so the collector need not look at it again.
    get_resolver().check()
    gc.freeze()

    if sys.platform == "linux":
        # Threads hand each other the GIL many times in a request. Under this policy, one that is
        # woken does not interrupt the one that woke it. Their share of the CPU stays the same.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
