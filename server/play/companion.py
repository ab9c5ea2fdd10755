"""The worker process that `serve` keeps beside itself."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from config import environment

logger = logging.getLogger(__name__)


@contextmanager
def worker_beside() -> Iterator[None]:
    """A process, so that its thinking never slows a request.

    It watches a pipe from us, and so ends even if we are killed outright.
    """
    stop = threading.Event()
    keeper = threading.Thread(target=_keep_running, args=[stop], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()


def _keep_running(stop: threading.Event) -> None:
    # -P keeps a `config.py` in the current folder from passing for this package.
    command = [sys.executable, "-P", "-m", "config", "worker", "--attached"]
    path = os.pathsep.join(filter(None, [str(environment.ROOT), os.environ.get("PYTHONPATH")]))
    while not stop.is_set():
        # In a session of its own, so that Ctrl-C reaches only us, and we end it in good order.
        worker = subprocess.Popen(
            command,
            start_new_session=True,
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path},
        )
        while worker.poll() is None and not stop.wait(0.2):
            pass
        try:
            worker.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            worker.kill()
        if not stop.wait(1):
            logger.error("The worker ended with code %s. Starting another.", worker.returncode)
