"""Work that no request asks for. The database is the queue, so any number of workers may run."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from core.jobs.registry import jobs
from core.jobs.threads import repeat
from games.services import clocks, watchdog

PULSE_SECONDS = 3


def run() -> None:
    """Runs every job until SIGTERM or SIGINT.

    Each job has threads of its own, so that a slow one never delays a clock.
    """
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    watchdog.start(threading.Event())  # It runs to the end, since a job may be stuck at shutdown.
    threads = [repeat("pulse", clocks.worker_beat, every=PULSE_SECONDS, stop=stop)]
    for job in jobs().values():
        pool = ThreadPoolExecutor(job.at_once, job.name) if job.at_once > 1 else None
        threads.append(repeat(job.name, partial(job.drain, pool), every=job.every, stop=stop))
    for thread in threads:
        thread.join()
