"""Starts the processes of `serve`, restarts one that dies, and ends them all in order.

They are forked from a process that has loaded all the code, so they start at once and share its
memory.
"""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.05
MIN_SECONDS_BETWEEN_STARTS = 1
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(eq=False)
class Child:
    name: str
    run: Callable[[], object]
    listener: socket.socket | None = None
    """It stays open across a restart, so that connections wait and are not refused."""
    seconds_to_stop: float = 2
    """How long it has after SIGTERM, before it is killed."""
    process: BaseProcess | None = None
    started_at: float = 0


def supervise(*groups: Sequence[Child]) -> None:
    """Runs the children until a signal to stop. Then ends one group after another."""
    children = [child for group in groups for child in group]
    stop = threading.Event()
    for number in STOP_SIGNALS:
        # Under nohup, SIGHUP stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    # The collector would write to every object that is loaded by now, and so end the sharing.
    gc.freeze()
    while not stop.is_set():
        for child in children:
            _keep_running(child, children)
        time.sleep(POLL_SECONDS)
    for group in groups:
        _end(group)


def _keep_running(child: Child, everyone: Sequence[Child]) -> None:
    if child.process and not child.process.is_alive():
        code = child.process.exitcode
        logger.error("The %s process ended with code %s. Starting another.", child.name, code)
        _kill_group(child.process)
        child.process = None
    if not child.process and time.monotonic() - child.started_at >= MIN_SECONDS_BETWEEN_STARTS:
        context, child.started_at = multiprocessing.get_context("fork"), time.monotonic()
        process = context.Process(target=_run_child, args=[child, everyone], name=child.name)
        try:
            process.start()
            child.process = process
        except OSError as error:
            logger.error("The %s process cannot be started: %s", child.name, error)


def _run_child(child: Child, everyone: Sequence[Child]) -> None:
    # In a process group of its own, Ctrl-C reaches only the supervisor, which keeps the order.
    os.setpgid(0, 0)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    setproctitle(f"parlour {child.name}")
    for other in everyone:
        if other.listener and other.listener is not child.listener:
            other.listener.close()
    threading.Thread(target=_die_with_supervisor, name="supervisor", daemon=True).start()
    child.run()


def _die_with_supervisor() -> None:
    """Kills this process and any that it has started, even if the supervisor was killed."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.killpg(0, signal.SIGKILL)


def _end(group: Sequence[Child]) -> None:
    began = time.monotonic()
    for child in group:
        if child.listener:
            child.listener.close()
        if child.process:
            child.process.terminate()
    for child in group:
        while child.process and child.process.is_alive():
            if time.monotonic() - began > child.seconds_to_stop:
                logger.error("The %s process did not end in time, and is killed.", child.name)
                child.process.kill()
            time.sleep(POLL_SECONDS)
        if child.process:
            _kill_group(child.process)


def _kill_group(ended: BaseProcess) -> None:
    """Kills whatever a child had started, such as a bot's search."""
    with suppress(ProcessLookupError, PermissionError):
        if ended.pid:
            os.killpg(ended.pid, signal.SIGKILL)
