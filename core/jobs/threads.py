"""Background threads that outlast any failure."""

import logging
import threading
from collections.abc import Callable

from django.db import connection

from core.db.errors import DATABASE_TROUBLE

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


def repeat(
    name: str, job: Callable[[], object], *, every: float, stop: threading.Event
) -> threading.Thread:
    """Runs the job on a thread until stopped. A job that returns true runs again at once."""

    def run() -> None:
        pause, failing = 0.0, False
        while not stop.wait(pause):
            try:
                pause, failing = 0.0 if job() else every, False
            except Exception as error:
                if not failing:
                    expected = isinstance(error, DATABASE_TROUBLE)
                    problem = " ".join(str(error).split())
                    logger.error("%s will try again: %s", name, problem, exc_info=not expected)
                connection.close()
                pause, failing = RETRY_SECONDS, True
        connection.close()

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    return thread
