"""What one listener has been sent, and what it is to be sent next."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import orjson
from rest_framework.request import Request

from core.api.requests import client_address
from core.live.wakeups import WakeUp

MOST_WAKE_UPS = 100


def message(data: object, event_id: int | None = None) -> bytes:
    opening = b"" if event_id is None else b"id: %d\n" % event_id
    return b"%bdata: %b\n\n" % (opening, orjson.dumps(data, option=orjson.OPT_UTC_Z))


class Feed(ABC):
    """Holds no request, thread or connection, so that an idle stream costs only a little memory."""

    def __init__(self, request: Request, topic: object) -> None:
        self.topic = str(topic)
        self.caller: Any = getattr(request.auth, "caller", None)
        self.user_id = self.caller.user_id if self.caller else None
        self.owner = str(self.user_id or client_address(request))
        self.expires: float = self.caller.expires if self.caller else math.inf
        self.hints: list[WakeUp] = []
        self.behind = True
        """Hints may have been missed, so only the database can say what is new."""
        self.done = False
        self.woken = asyncio.Event()

    def nudge(self, hint: WakeUp | None = None) -> None:
        if hint and len(self.hints) < MOST_WAKE_UPS:
            self.hints.append(hint)
        else:
            self.behind = True
        self.woken.set()

    def end(self) -> None:
        self.done = True
        self.woken.set()

    def recall(self, hints: Sequence[WakeUp]) -> bytes | None:
        """What is new, if the hints alone can tell."""
        return None

    @abstractmethod
    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        """What is new, from the database. If this raises, it has changed nothing."""
