"""The client's pace, on a clock that only its own sleeping moves."""

import asyncio
from types import SimpleNamespace

import httpx
import pytest

from games.connect import client

LIMITED = {"status": 429, "code": "rate_limited", "detail": "Too fast.", "retry_after": 17}


@pytest.fixture
def exchange(monkeypatch):
    """Makes calls to a server with these answers. Gives each request's time and body."""
    now, heard = [0.0], []

    async def sleep(seconds):
        now[0] += seconds + 1e-9

    monkeypatch.setattr(client, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(client, "asyncio", SimpleNamespace(sleep=sleep, Lock=asyncio.Lock))

    def run(*answers, calls=1):
        script = iter(answers)

        def answer(request):
            heard.append((round(now[0], 3), request.content))
            if isinstance(given := next(script, httpx.Response(200, json={})), Exception):
                raise given
            return given

        async def call():
            api = client.Client("http://127.0.0.1", "token", lambda line: None)
            await asyncio.gather(*(api.call("POST", "/moves", {"move": 3}) for _ in range(calls)))

        monkeypatch.setattr(httpx, "AsyncHTTPTransport", lambda **_: httpx.MockTransport(answer))
        asyncio.run(call())
        return heard

    return run


def test_many_games_share_one_pace(exchange):
    assert [at for at, _ in exchange(calls=4)] == [0, 0.025, 0.05, 0.075]


def test_a_move_is_sent_again_unchanged_once_the_server_may_take_it(exchange):
    heard = exchange(
        httpx.ReadError("The answer was lost."),
        httpx.Response(502, text="Bad Gateway"),
        httpx.Response(429, json=LIMITED),
    )
    assert heard == [(at, b'{"move": 3}') for at in (0, 1, 2, 19)]
