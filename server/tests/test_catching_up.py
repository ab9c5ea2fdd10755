import asyncio

import pytest

from core.jobs import budget
from core.live.feeds import Listener
from games.api import feeds
from games.models import Game
from server.play import streams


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
