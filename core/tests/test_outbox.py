import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone

from config.tests.api import at_once
from config.tests.servers import eventually
from core.jobs import registry
from core.outbound.models import Delivery
from core.outbound.outbox import Channel, Refused
from core.outbound.outside import Unreachable


def channel(send):
    return Channel("test", send, most_attempts=4, claim=timedelta(minutes=1))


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


def test_the_admin_and_the_metrics_show_the_same_backlog(clock, staff, settings, monkeypatch):
    way, settings.METRICS_TOKEN = channel(print), "scrape"
    monkeypatch.setitem(registry._jobs, "test", way.job)
    way.put("key")
    clock.shift(42)
    assert "42 s behind with test" in staff.get("/admin/").text
    metrics = staff.get("/metrics", headers={"Authorization": "Bearer scrape"}).text
    assert 'parlour_worker_lag_seconds{queue="test"} 42.0' in metrics
