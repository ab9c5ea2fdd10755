import asyncio
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest
from rest_framework.response import Response

from core.api.throttles import CROWDED_OUT
from core.jobs import budget, priority
from core.live.feeds import Listener
from games.api import feeds
from games.models import Game
from server.play import bridge, sharing, streams
from server.play.sharing import UserTurns


def scope_of(client, /, **changes):
    return {
        "type": "http",
        "scheme": "http",
        "method": "GET",
        "path": "/api/schema",
        "query_string": b"",
        "server": ("127.0.0.1", 80),
        "client": ("192.0.2.1", 1),
        "headers": [(key.lower(), value) for key, value in client.headers.raw],
    } | changes


async def until(probe):
    async with asyncio.timeout(20):
        while not probe():
            await asyncio.sleep(0.01)


def test_one_users_requests_to_a_pool_wait_for_each_other_and_no_others_do(ana, ben, anyone):
    turns, running, done = UserTurns(), [], threading.Event()
    usual, thinking = ThreadPoolExecutor(12), ThreadPoolExecutor(1)
    at_once = {
        "ana": scope_of(ana),
        "hint": scope_of(ana),
        "ben": scope_of(ben),
        "visitor": scope_of(anyone),
        "elsewhere": scope_of(anyone, client=("192.0.2.2", 1)),
        "sign-up": scope_of(anyone, method="POST"),
        "page": scope_of(anyone, path="/admin/"),
        "socket": scope_of(anyone, type="websocket"),
    }
    later = {"ana again": scope_of(ana), "visitor again": scope_of(anyone)}

    def request(name, scope):
        pool = thinking if name == "hint" else usual
        return turns.run(pool, scope, lambda: (running.append(name), done.wait()))

    async def send_all():
        answered = asyncio.gather(*(request(*call) for call in (at_once | later).items()))
        await until(lambda: len(running) >= len(at_once))
        before = sorted(running)
        done.set()
        await answered
        assert (before, sorted(running[len(at_once) :])) == (sorted(at_once), sorted(later))

    asyncio.run(send_all())


@pytest.mark.parametrize("who", ["ana", "anyone"])
@pytest.mark.parametrize("in_play", [True, False])
@pytest.mark.parametrize("costs", [[1.50375], [0.004] * 1500], ids=["one long", "many short"])
def test_while_moves_are_made_costly_requests_make_only_their_user_wait(
    request, ben, limits, monkeypatch, in_play, who, costs
):
    greedy = request.getfixturevalue(who)
    turns, pool, waits, used = UserTurns(lambda: in_play), ThreadPoolExecutor(1), [], [0]

    async def sleep(seconds):
        waits.append(seconds)

    async def send_all():
        for client, cost in [*((greedy, cost) for cost in costs), (ben, 0), (greedy, 0)]:
            await turns.run(pool, scope_of(client), partial(used.append, used[-1] + cost))

    monkeypatch.setattr(time, "thread_time", lambda: used[-1])
    monkeypatch.setattr(budget, "time", type("Still", (), {"monotonic": lambda: 100.0}))
    monkeypatch.setattr(asyncio, "sleep", sleep)
    asyncio.run(send_all())
    # Both count as a second and a half, which is one more than can be saved up.
    assert [waits[0], *waits[-2:]] == [0, 0, pytest.approx(in_play / sharing.SHARE)]


def test_only_a_heavy_users_requests_pause_from_their_start(ana, ben, monkeypatch):
    turns, pool, used, pauses = UserTurns(), ThreadPoolExecutor(1), [0], []
    moving = SimpleNamespace(is_set=lambda: False, wait=lambda seconds: pauses.append(used[-1]))

    async def send_all():
        for client, cost in [(ana, 0.25), (ben, 0.001), (ana, 0.001)]:
            await turns.run(pool, scope_of(client), partial(used.append, used[-1] + cost))

    monkeypatch.setattr(time, "thread_time", lambda: used[-1])
    monkeypatch.setattr(budget, "time", type("Still", (), {"monotonic": lambda: 100.0}))
    monkeypatch.setattr(priority, "nothing_urgent", moving)
    asyncio.run(send_all())
    assert pauses == [0.251]


def test_an_answers_data_is_freed_without_the_collector():
    class Page(dict):
        pass

    response = Response(Page())
    response.content, response.itself = b"{}", response
    page = weakref.ref(response.data)
    assert (bridge._join(response, []).content, page()) == (b"{}", None)


def test_a_request_that_finds_its_line_full_is_refused_at_once(ana, limits, monkeypatch, client):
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


@pytest.mark.parametrize("feed_type", [feeds.GameFeed, feeds.Watch])
def test_catching_up_on_long_logs_slows_only_the_one_who_asked(ana, limits, monkeypatch, feed_type):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    for _ in range(3):
        ana.move(game, {"type": "roll"})
    greedy, other = (feed_type(Listener(at, ""), Game.objects.get(), -1) for at in ("a", "b"))
    waits, news = [], []

    async def sleep(seconds):
        waits.append(seconds)

    async def here(read):
        return read()

    monkeypatch.setattr(feeds, "ENTRIES_AT_ONCE", 1)
    monkeypatch.setattr(streams, "_pages", budget.Budget(share=1, burst=1))
    monkeypatch.setattr(streams, "on_a_reader", here)
    monkeypatch.setattr(budget, "time", type("Still", (), {"monotonic": lambda: 100.0}))
    monkeypatch.setattr(asyncio, "sleep", sleep)
    for feed in [greedy] * 4 + [other] * 2:
        with pytest.raises(StopIteration) as returned:
            streams.news_of(feed).send(None)
        news.append(returned.value.value)
    assert (waits, greedy.seen, other.seen, all(news)) == ([0, 1, 2, 0], 3, 1, True)
