"""The pacing of `changed` pushes, on an event loop whose clock the test moves."""

import asyncio
import uuid

import pytest

from core.live.changes import MAX_SPREAD_SECONDS, ChangedPush, ChangeFeed, hint_of
from core.live.feeds import Listener
from core.live.hub import Hub

KEY = uuid.uuid4()
TICKS_A_SECOND = 10


@pytest.fixture
def pushes(monkeypatch):
    """Gives each watcher's list of the times at which it was pushed to."""
    loop, hub = asyncio.new_event_loop(), Hub()
    hub.loop = loop
    monkeypatch.setattr("core.live.changes.hub", hub)

    def simulate(watchers, changes_at, seconds):
        push = ChangedPush(tournament_id=KEY)
        times = {ChangeFeed(Listener("127.0.0.1", ""), KEY, push): [] for _ in range(watchers)}
        for feed in times:
            hub.admit(feed)
        for tick in range(seconds * TICKS_A_SECOND):
            now = tick / TICKS_A_SECOND
            loop.time = lambda now=now: now
            if now in changes_at:
                hub.deliver(hint_of(KEY))
            loop.run_until_complete(asyncio.sleep(0))
            for feed, own in times.items():
                assert not feed.behind, "That would cost a query."
                if feed.hints:
                    feed.hints.clear()
                    own.append(now)
        return list(times.values())

    yield simulate
    loop.close()


def test_close_changes_share_a_push_and_one_follows_the_last(pushes):
    [times] = pushes(1, {0, 0.3, 0.4, 0.5, 5}, 9)
    assert times == pytest.approx([0.1, 1.1, 5.1], abs=0.11)


def test_a_crowds_pushes_are_few_and_spread_out(pushes):
    endings = {tick / TICKS_A_SECOND for tick in range(256)}
    everybody = pushes(512, endings, 60)
    for times in everybody:
        assert len(times) <= 3
        assert max(endings) <= times[-1] <= max(endings) + MAX_SPREAD_SECONDS + 0.2
    seconds = [int(time) for times in everybody for time in times]
    assert max(map(seconds.count, set(seconds))) < 512 / 4
