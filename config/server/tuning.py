"""Settings of the process that make a request cheaper, and change nothing else."""

import gc
import logging

from django.core.cache import close_caches
from django.core.signals import request_finished
from django.db import close_old_connections
from django.urls import get_resolver

from core.jobs.repeating import switch_threads_often


def tune() -> None:
    # A connection is checked as its next request starts, and our caches have nothing to close.
    request_finished.disconnect(close_old_connections)
    request_finished.disconnect(close_caches)

    # What is loaded by now lives for good, so the collector need not look at it again.
    get_resolver().check()
    gc.freeze()
    switch_threads_often()

    # The log's format uses none of these. The logging HOWTO lists them under "Optimization".
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
