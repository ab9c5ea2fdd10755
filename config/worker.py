"""Work that no request asks for. The database is the queue, so any number of workers may run."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from accounts import passwords, removal
from config.compat.gaas import ending
from config.repeating import DATABASE_TROUBLE, repeat
from games.services import bots, clocks
from invites import services as invites
from leaderboard import rebuilding

logger = logging.getLogger(__name__)

BATCH = 100
PULSE_SECONDS = 3
POSTPONEMENT = timedelta(seconds=30)


@dataclass(frozen=True)
class Queue:
    name: str
    due: Callable[[int], list[Any]]
    handle: Callable[[Any], object]
    """Returns true if handling the row may have made more work due."""
    postpone: Callable[[Any, datetime], None] | None = None
    every: float = 1
    _failed: dict[Any, datetime] = field(default_factory=dict)

    def drain(self) -> bool:
        """Handles one batch, and says whether more may be waiting."""
        now = timezone.now()
        for row in [row for row, until in self._failed.items() if until <= now]:
            del self._failed[row]
        rows = [row for row in self.due(BATCH + len(self._failed)) if row not in self._failed]
        more = False
        for row in rows:
            try:
                more |= bool(self.handle(row))
            except DATABASE_TROUBLE:
                raise
            except Exception:
                logger.exception("%s: %s failed, and is postponed.", self.name, row)
                self._failed[row] = now + POSTPONEMENT
                if self.postpone:
                    self.postpone(row, now + POSTPONEMENT)
        return more or len(rows) >= BATCH


def queues() -> dict[str, Queue]:
    found = [
        Queue("clocks", clocks.overdue, clocks.enforce, clocks.postpone, every=0.4),
        Queue("bots", bots.due, bots.move, bots.postpone, every=0.2),
        Queue("invites", invites.lapsed, invites.expire),
        Queue("lobby", ending.due, ending.make_call, ending.postpone, every=0.5),
        Queue("mail", passwords.mails_due, passwords.send_reset_mail, passwords.postpone_mail),
        Queue("bans", removal.bans_served, removal.lift_served_ban),
        Queue("ratings", rebuilding.kinds_to_replay, rebuilding.rebuild),
    ]
    return {queue.name: queue for queue in found}


def run(stop: threading.Event) -> None:
    """Each queue has a thread, so that a slow one never delays a clock."""
    threads = [repeat(q.name, q.drain, every=q.every, stop=stop) for q in queues().values()]
    threads.append(repeat("pulse", clocks.worker_beat, every=PULSE_SECONDS, stop=stop))
    for thread in threads:
        thread.join()
