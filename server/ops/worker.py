"""Work that no request asks for. The database is the queue, so any number of workers may run."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from core.jobs.registry import jobs
from core.jobs.threads import repeat, switch_threads_often
from games.services import clocks

PULSE_SECONDS = 3


def run(stop: threading.Event) -> None:
    """Each job has threads of its own, so that a slow one never delays a clock."""
    switch_threads_often()
    threads = [repeat("pulse", clocks.worker_beat, every=PULSE_SECONDS, stop=stop)]
    for job in jobs().values():
        pool = ThreadPoolExecutor(job.at_once, job.name) if job.at_once > 1 else None
        threads.append(repeat(job.name, partial(job.drain, pool), every=job.every, stop=stop))
    for thread in threads:
        thread.join()
