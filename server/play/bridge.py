"""Calls Django as WSGI, on a pool of threads.

The request's body is already in memory and few answers are large, so a request crosses to its
thread once and back once. Only `Bridge.stream` crosses for every chunk.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context, copy_context
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections

from server.play.body import Receive, Scope, Send
from server.play.environ import environ_of
from server.play.sharing import UserTurns
from server.play.tuning import giving_way

T = TypeVar("T")


class Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    content: bytes

    async def send_by(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.content})


class Bridge:
    def __init__(self, django: WSGIHandler, threads: int, turns: UserTurns | None = None) -> None:
        self._django, self._turns = django, turns
        self._pool = ThreadPoolExecutor(threads, "django")

    async def __call__(self, scope: Scope, body: bytes, send: Send) -> None:
        await (await self.answer(scope, body)).send_by(send)

    async def answer(self, scope: Scope, body: bytes) -> Answer:
        answer: Answer = await self._run(scope, copy_context(), call, self._django, scope, body)
        return answer

    async def _run(self, scope: Scope, context: Context, *work: Any) -> Any:
        def run() -> Any:
            with giving_way():
                return context.run(*work)

        if self._turns:
            return await self._turns.run(self._pool, scope, run)
        return await asyncio.get_running_loop().run_in_executor(self._pool, run)

    async def stream(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """Each chunk queues anew, so answers take turns, and a slow reader holds no thread."""
        run = partial(self._run, scope, copy_context())
        response, headers = await run(_start, self._django, scope, body)
        if not response.streaming:
            await (await run(_join, response, headers)).send_by(send)
            return
        hang_up, chunks = asyncio.ensure_future(receive()), iter(response)
        try:
            status = response.status_code
            await send({"type": "http.response.start", "status": status, "headers": headers})
            while not hang_up.done() and (chunk := await run(next, chunks, None)) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            hang_up.cancel()
            self._pool.submit(response.close)


def connected(work: Callable[[], T]) -> T:
    """Runs work that is no request, after the check of the thread's connection that one gets."""
    close_old_connections()
    return work()


def call(django: WSGIHandler, scope: Scope, body: bytes) -> Answer:
    return _join(*_start(django, scope, body))


def _start(django: WSGIHandler, scope: Scope, body: bytes) -> tuple[Any, list[tuple[bytes, bytes]]]:
    started: list[Any] = []
    response = django(environ_of(scope, body), lambda *start: started.extend(start))  # type: ignore[arg-type]
    return response, [
        (name.lower().encode(), value.strip().encode("latin-1")) for name, value in started[1]
    ]


def _join(response: Any, headers: list[tuple[bytes, bytes]]) -> Answer:
    try:
        content = b"".join(response)
    finally:
        response.close()
        # DRF's response is in a reference cycle, so its data would be left to the collector.
        response.data = None
    if not any(name == b"content-length" for name, _ in headers) and content:
        headers.append((b"content-length", b"%d" % len(content)))
    return Answer(response.status_code, headers, content)
