"""Calls a server's API at a pace that it allows, and waits out its restarts."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from typing import Any
from uuid import UUID

import httpx

from games.connect.inputs import CannotPlay

Json = dict[str, Any]

# A server allows 50 by default, and makes whoever exceeds that wait for up to a minute.
REQUESTS_A_SECOND = 40
RETRY_SECONDS = 1
MAX_CONNECTIONS = 16
# A stream that is alive says something every 15 seconds.
TIMEOUT = httpx.Timeout(40, connect=10, pool=None)
FAILURES = (httpx.RequestError, json.JSONDecodeError, UnicodeDecodeError)


class Refused(Exception):
    """The server's answer, when asking again at once would not change it."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.status: int = problem["status"]
        self.code: str = problem["code"]


class Client:
    def __init__(self, origin: str, token: str, say: Callable[[str], None]) -> None:
        self.origin, self._say = origin, say
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        # Given a transport, httpx ignores the environment's proxies. It follows no redirect
        # either, so the token goes to this origin alone.
        limits = httpx.Limits(max_connections=MAX_CONNECTIONS)
        transport = httpx.AsyncHTTPTransport(limits=limits)
        self._http = httpx.AsyncClient(
            base_url=f"{origin}/api/v1", transport=transport, timeout=TIMEOUT
        )
        self._queue = asyncio.Lock()
        self._next_at = 0.0
        self._lost = False

    async def aclose(self) -> None:
        await self._http.aclose()

    async def sign_in(self) -> Json:
        """Checks the server and then the token, and gives the token's user."""
        await self._require_parlour()
        user = await self.call("GET", "/me")
        try:
            # A token cannot read its own scope, but that is checked before the game is looked for.
            await self.call("POST", f"/games/{UUID(int=0)}/resign")
        except Refused as refusal:
            if refusal.code == "insufficient_scope":
                advice = "PARLOUR_TOKEN may only read. Make a token that may play."
                raise CannotPlay(advice) from None
        return user

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Repeats the request until the server answers, so it must be safe to repeat."""
        while True:
            try:
                if answer := await self._send(method, path, body):
                    result: Json = answer.json()
                    return result
            except FAILURES:
                self._note_outage()

    async def notices(self) -> AsyncIterator[Json]:
        """The user's notices for ever, with one of the type `connected` at each new start."""
        while True:
            try:
                if stream := await self._send("GET", "/me/stream", stream=True):
                    try:
                        yield {"type": "connected"}
                        # Not `aiter_lines`, which also splits at a U+2028 in somebody's name.
                        rest = b""
                        async for chunk in stream.aiter_bytes():
                            *lines, rest = (rest + chunk).split(b"\n")
                            for line in lines:
                                if line.startswith(b"data:"):
                                    yield json.loads(line.removeprefix(b"data:"))
                    finally:
                        await stream.aclose()
            except FAILURES:
                self._note_outage()
            await asyncio.sleep(RETRY_SECONDS)

    async def _require_parlour(self) -> None:
        try:
            answer = await self._http.get("/site", timeout=TIMEOUT.connect)
        except httpx.RequestError as error:
            cause = str(error) or "it does not answer"
            raise CannotPlay(f"Cannot reach {self.origin}: {cause}") from None
        if answer.next_request:
            target = answer.next_request.url.copy_with(raw_path=b"/")
            raise CannotPlay(f"{self.origin} redirects to {target}. Give the server's own address.")
        if problem := _problem_in(answer):
            raise CannotPlay(f"{self.origin} answers: {problem['detail']}")
        if answer.is_server_error:
            raise CannotPlay(f"Cannot reach {self.origin}: it answers {answer.status_code}.")
        if "members_only" not in _object_in(answer):
            raise CannotPlay(f"{self.origin} is not a Parlour server.")

    async def _send(
        self, method: str, path: str, body: Json | None = None, *, stream: bool = False
    ) -> httpx.Response | None:
        """One try. It gives None if the request is to be made again."""
        await self._wait_for_a_turn()
        # Not `json=`, which raises on a bot's NaN. The server refuses that, and says why.
        content = None if body is None else json.dumps(body)
        request = self._http.build_request(method, path, content=content, headers=self._headers)
        answer = await self._http.send(request, stream=stream)
        if answer.is_success:
            if self._lost:
                self._lost = False
                self._say("Connected again.")
            return answer
        await answer.aread()
        problem = _problem_in(answer)
        # What is not a problem comes from a proxy whose server is away.
        if problem is None or problem["code"] == "unavailable":
            self._note_outage()
        elif problem["status"] == 401:
            raise CannotPlay(
                f"{self.origin} does not accept PARLOUR_TOKEN. It is wrong, expired or revoked."
            )
        elif problem["code"] == "rate_limited":
            if time.monotonic() + RETRY_SECONDS > self._next_at:
                self._say(f"Waiting {problem['retry_after']} s, for the server's rate limit.")
            self._hold(problem["retry_after"])
        else:
            raise Refused(problem)
        return None

    async def _wait_for_a_turn(self) -> None:
        async with self._queue:
            while (wait := self._next_at - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._hold(1 / REQUESTS_A_SECOND)

    def _hold(self, seconds: float) -> None:
        self._next_at = max(self._next_at, time.monotonic() + seconds)

    def _note_outage(self) -> None:
        if not self._lost:
            self._lost = True
            self._say("Lost the server. Trying again every second.")
        self._hold(RETRY_SECONDS)


def _object_in(answer: httpx.Response) -> Json:
    try:
        body = answer.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _problem_in(answer: httpx.Response) -> Json | None:
    body = _object_in(answer)
    return body if {"status", "code", "detail"} <= body.keys() else None
