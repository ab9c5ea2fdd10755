"""What one listener has been sent, and what it is to be sent next."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import get_language
from rest_framework.request import Request

from core.api.codec import dumps
from core.api.requests import absolute_url, client_address
from core.i18n.catalogues import ENGLISH
from core.live.wakeups import WakeUp

MAX_WAKE_UPS = 100


def message(data: object, event_id: int | None = None) -> bytes:
    """One Server-Sent Event."""
    opening = b"" if event_id is None else b"id: %d\n" % event_id
    return b"%bdata: %b\n\n" % (opening, dumps(data))


@dataclass(slots=True)
class Listener:
    """Who is at the other end of a stream or a socket."""

    address: str | None
    site: str
    caller: Any = None
    """What their token stands for, if they gave one. A socket's changes when it is renewed."""
    woken: Any = None
    """Its `set` is called when any of a socket's feeds has news."""
    language: str = ENGLISH
    wants_chat: bool = False
    """Whether it asked for notices of unread messages."""

    @classmethod
    def of(cls, request: Request) -> "Listener":
        caller = getattr(request.auth, "caller", None)
        return cls(client_address(request), absolute_url(request, ""), caller, None, get_language())


class Feed(ABC):
    """The news of one topic, for one listener.

    It holds no request, thread or connection, so that an idle stream costs only a little memory.
    """

    is_connection = True
    """Whether it counts towards the limit on streams. A socket's feeds do not: the socket does."""

    def __init__(self, listener: Listener, topic: object) -> None:
        self.listener, caller = listener, listener.caller
        self.topic = str(topic)
        self.user_id = caller.user_id if caller else None
        self.owner = str(self.user_id or self.listener.address)
        self.expires: float = caller.expires if caller else math.inf
        self.hints: list[WakeUp] = []
        self.behind = True
        """Hints may have been missed, so only the database can say what is new."""
        self.catching_up = False
        """Its last read was cut short, and the rest is to follow."""
        self.done = False
        self.woken = self.listener.woken or asyncio.Event()

    def nudge(self, hint: WakeUp | None = None) -> None:
        if hint and len(self.hints) < MAX_WAKE_UPS:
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
