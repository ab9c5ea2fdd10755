"""Calls to other services, in bounded time."""

import asyncio
import concurrent.futures.thread  # noqa: F401 (registers its exit hook before ours)
import ssl
import threading
import time
from collections.abc import Awaitable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import httpx

from core.i18n import translatable

T = TypeVar("T")

SECONDS = 6.0
GRACE_SECONDS = 1.0

exiting = threading.Event()
"""Set when the process begins to exit. Calls that are under way then have a moment to end."""
# Python waits for thread pools before it runs `atexit`. This hook is the pools' own, and the
# last to be registered runs first.
threading._register_atexit(exiting.set)  # type: ignore[attr-defined]


class Unreachable(Exception):
    """The service is down or slow, or its answer cannot be used."""

    def __init__(self, why: str, *, retry_after: float = 0) -> None:
        super().__init__(why)
        self.retry_after = retry_after
        """The seconds that the service asked us to wait."""


class Answer(NamedTuple):
    status: int
    body: Any
    """The parsed JSON, or None."""

    def field(self, name: str) -> Any:
        return self.body.get(name) if isinstance(self.body, dict) else None


def deadline() -> float:
    """One deadline for all the calls that a piece of work makes."""
    return time.monotonic() + SECONDS


def within(seconds: float, work: Awaitable[T]) -> T:
    """Runs `work` to one overall deadline, or raises Unreachable.

    httpx's timeouts are for each read, so a service that drips bytes would never hit them.
    """
    loop = asyncio.new_event_loop()
    task = loop.create_task(asyncio.wait_for(work, seconds))
    try:
        while not task.done():
            last_chance = exiting.is_set()
            loop.run_until_complete(asyncio.wait([task], timeout=GRACE_SECONDS))
            if last_chance:
                task.cancel()
        return task.result()
    except asyncio.CancelledError:
        raise Unreachable("it had not answered when Parlour stopped") from None
    except TimeoutError:
        raise Unreachable(translatable("it did not answer in time")) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unreachable(f"it could not be reached ({type(error).__name__})") from None
    finally:
        loop.close()


def call(method: str, url: str, *, until: float, **options: Any) -> Answer:
    response = within(until - time.monotonic(), _send(method, url, options))
    if response.status_code >= 500 or response.status_code == 429:
        raise Unreachable(f"it answered {response.status_code}")
    try:
        return Answer(response.status_code, response.json())
    except ValueError:
        return Answer(response.status_code, None)


async def _send(method: str, url: str, options: dict[str, Any]) -> httpx.Response:
    async with httpx.AsyncClient(verify=trust(), timeout=None) as client:
        return await client.request(method, url, **options)


@cache
def trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()
