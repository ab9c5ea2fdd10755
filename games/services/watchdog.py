"""The thread that times calls into the games' code, in each of the server's processes."""

import faulthandler
import logging
import multiprocessing
import os
import signal
import threading

from core.jobs.threads import repeat
from games.overruns import GameGuard
from games.rules import guard

logger = logging.getLogger(__name__)

STUCK_EXIT_CODE = 70
MAX_CPU_SECONDS_PER_TICK = max(10, os.cpu_count() or 1)


def start(stop: threading.Event) -> threading.Thread:
    """A call that cannot be stopped ends the process, if it has a parent to start another."""
    supervised = multiprocessing.parent_process() is not None
    if supervised:
        faulthandler.register(signal.SIGVTALRM, file=2, chain=True)

    def tick() -> None:
        if supervised:
            # C code that keeps the interpreter's lock stops this thread too. The timer then runs
            # out, and its signal prints every stack and ends the process.
            signal.setitimer(signal.ITIMER_VIRTUAL, MAX_CPU_SECONDS_PER_TICK)
        for call in guard.tick().values():
            # Any other call is not remembered, so it would end each new process as well.
            if supervised and isinstance(call.guard, GameGuard):
                logger.error("%s. It cannot be stopped, so this process ends.", call.overrun)
                os._exit(STUCK_EXIT_CODE)

    return repeat("watchdog", tick, every=guard.TICK_SECONDS, stop=stop)
