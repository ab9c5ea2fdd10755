import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.utils import timezone

from config.tests.api import at_once
from config.tests.servers import eventually
from core.jobs import registry
from core.outbound import outbox
from core.outbound.http_client import Unreachable
from core.outbound.models import Delivery
from core.outbound.outbox import Channel, Refused


def channel(send):
    return Channel("test", send, max_attempts=4, claim=timedelta(minutes=1))


def raising(error):
    def send(delivery):
        raise error

    return send


@pytest.fixture
def clock(db):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


def test_a_call_is_made_once_and_not_at_all_after_a_rollback(db):
    sent = []
    way = channel(lambda delivery: sent.append((delivery.key, delivery.payload)))
    with suppress(ZeroDivisionError), transaction.atomic():
        way.put("undone")
        raise ZeroDivisionError
    way.put("kept", number=1)
    way.put("kept", number=2)
    way.job.drain()
    way.job.drain()
    assert (sent, Delivery.objects.count()) == ([("kept", {"number": 1})], 0)


@pytest.mark.parametrize(
    ("error", "expected", "shown"),
    [
        (Unreachable("It is down."), [0, 5, 10, 20], "It is down."),
        (KeyError("a secret"), [0, 5, 10, 20], "hit a bug"),
        (Refused("It said no."), [0], "It said no."),
    ],
)
def test_a_failing_call_is_retried_ever_more_slowly_then_shown(
    clock, staff, error, expected, shown
):
    way, waits = channel(raising(error)), []
    way.put("key")
    while due_at := Delivery.objects.get().due_at:
        waits.append((due_at - timezone.now()).total_seconds())
        clock.move_to(due_at)
        way.job.drain()
    assert waits == expected
    assert "Deliveries given up: 1" in staff.get("/admin/").text
    assert shown in staff.get("/admin/outbound/delivery/?due_at__isnull=True").text
    way.put("key")
    assert way.due(10) == ["key"]


def test_a_call_whose_worker_died_is_made_when_its_claim_lapses(clock):
    way = channel(raising(SystemExit))
    way.put("key")
    with pytest.raises(SystemExit):
        way.job.drain()
    assert way.due(10) == []
    clock.shift(61)
    assert way.due(10) == ["key"]


def test_racing_workers_make_each_call_once(transactional_db):
    sent = []
    way = channel(lambda delivery: sent.append(int(delivery.key)))
    for number in range(20):
        way.put(number)
    at_once(*(way.job.drain for _ in range(4)))
    assert sorted(sent) == list(range(20))


def test_a_slow_receiver_delays_no_other(transactional_db):
    sent, release = [], threading.Event()

    def send(delivery):
        assert delivery.receiver != "slow" or release.wait(30)
        sent.append(delivery.key)

    way = channel(send)
    for number in range(3):
        way.put(f"slow {number}", receiver="slow")
    way.put("quick 0", receiver="quick")
    way.put("quick 1", receiver="quick")
    job = way.job
    with ThreadPoolExecutor(2) as pool:
        eventually(lambda: job.drain(pool) or len(sent) == 2)
        release.set()
        eventually(lambda: job.drain(pool) or len(sent) == 5)
    assert sent == ["quick 0", "quick 1", "slow 0", "slow 1", "slow 2"]


def test_one_receivers_backlog_hides_no_other(db):
    way = channel(print)
    for number in range(150):
        way.put(number, receiver="dead")
    way.put("other")
    assert way.due(100) == ["0", "other"]


def test_a_receiver_gets_its_calls_one_after_another_until_one_fails(db):
    sent = []

    def send(delivery):
        sent.append(int(delivery.key))
        if delivery.key == "3":
            raise Unreachable("It is down.")

    way = channel(send)
    for number in range(6):
        way.put(number, receiver="bot")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outbox, "SECONDS_PER_RECEIVER", 0)
        way.job.drain()
        assert sent == [0]
        patch.setattr(outbox, "SECONDS_PER_RECEIVER", 600)
        way.job.drain()
    assert sent == [0, 1, 2, 3]


def test_failing_receivers_come_last_and_have_only_their_share(clock, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_CONCURRENT_FAILING", 2)
    way = channel(raising(Unreachable("It is down.")))
    for key in "abc":
        way.put(key)
    way.job.drain()
    clock.shift(6)
    way.put("sound")
    assert way.due(10) == ["sound", "a", "b"]
    way.about("a").update(sending=True, due_at=timezone.now() + way.claim)
    assert way.due(10) == ["sound", "b"]


def test_calls_that_wait_hold_no_connection_and_delay_no_other(transactional_db):
    connected, release, slow = [], threading.Event(), 3 * registry.CONNECTIONS

    def send(delivery):
        with registry.off_the_database():
            connected.append(connection.connection is not None)
            assert delivery.key == "quick" or release.wait(60)

    way = channel(send)
    for number in range(slow):
        way.put(number)
    job = way.job
    with ThreadPoolExecutor(job.at_once) as pool:
        try:
            eventually(lambda: job.drain(pool) or len(connected) == slow)
            way.put("quick")
            eventually(lambda: job.drain(pool) or not way.about("quick").exists())
        finally:
            release.set()
    assert (connected, Delivery.objects.count()) == ([False] * (slow + 1), 0)


def test_the_admin_and_the_metrics_show_the_same_backlog(clock, staff, settings, monkeypatch):
    way, settings.METRICS_TOKEN = channel(print), "scrape"
    monkeypatch.setitem(registry._jobs, "test", way.job)
    way.put("key")
    clock.shift(42)
    assert "42 s behind with test" in staff.get("/admin/").text
    metrics = staff.get("/metrics", headers={"Authorization": "Bearer scrape"}).text
    assert 'parlour_worker_lag_seconds{queue="test"} 42.0' in metrics
