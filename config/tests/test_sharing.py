import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.server import sharing
from config.server.sharing import UserTurns
from core.api.throttling import CROWDED_OUT
from core.jobs import budget


def scope_of(client):
    return {"headers": [(key.lower(), value) for key, value in client.headers.raw]}


async def until(probe):
    async with asyncio.timeout(20):
        while not probe():
            await asyncio.sleep(0.01)


def test_one_users_requests_to_a_pool_wait_for_each_other_and_no_others_do(ana, ben, anyone):
    turns, running, done = UserTurns(), [], threading.Event()
    usual, thinking = ThreadPoolExecutor(8), ThreadPoolExecutor(1)

    def request(name, client, pool=usual):
        return turns.run(pool, scope_of(client), lambda: (running.append(name), done.wait()))

    async def send_all():
        calls = [("ana", ana), ("again", ana), ("hint", ana, thinking), ("ben", ben)]
        calls += [("anyone", anyone)] * 2
        answered = asyncio.gather(*(request(*call) for call in calls))
        await until(lambda: len(running) >= 5)
        before = sorted(running)
        done.set()
        await answered
        assert (before, running[5:]) == (["ana", "anyone", "anyone", "ben", "hint"], ["again"])

    asyncio.run(send_all())


@pytest.mark.parametrize("in_play", [True, False])
def test_while_moves_are_made_costly_requests_make_only_their_user_wait(
    ana, ben, limits, monkeypatch, in_play
):
    turns, pool, waits = UserTurns(lambda: in_play), ThreadPoolExecutor(1), []
    used = iter([0, sharing.BURST_SECONDS + sharing.FREE_SECONDS + 1, 0, 0, 0, 0])

    async def sleep(seconds):
        waits.append(seconds)

    async def send_all():
        for client in (ana, ben, ana):
            await turns.run(pool, scope_of(client), lambda: None)

    monkeypatch.setattr(time, "thread_time", used.__next__)
    monkeypatch.setattr(budget, "time", type("Still", (), {"monotonic": lambda: 100.0}))
    monkeypatch.setattr(asyncio, "sleep", sleep)
    asyncio.run(send_all())
    assert waits == [0, 0, pytest.approx(in_play / sharing.SHARE)]


def test_a_request_that_finds_its_line_full_is_refused_at_once(ana, monkeypatch, client):
    monkeypatch.setattr(sharing, "LONGEST_LINE", 1)
    turns, pool, done, late = UserTurns(), ThreadPoolExecutor(2), threading.Event(), scope_of(ana)

    async def send_both():
        await asyncio.gather(
            turns.run(pool, scope_of(ana), done.wait), turns.run(pool, late, done.set)
        )

    asyncio.run(send_both())
    assert CROWDED_OUT in late
    answer = client.get("/api/v1/me", headers=dict(ana.headers), **{"asgi.scope": late})
    assert (answer.status_code, answer["Retry-After"]) == (429, "1")
