import threading
import time

import pytest
from django.db import transaction

from core.jobs import priority
from core.jobs.priority import give_way, low_priority, unhurried

pytestmark = pytest.mark.django_db(transaction=True)


class Endless(threading.Event):
    """Urgent work that outlasts every pause, and a processor clock that counts steps."""

    now = 0

    def __init__(self):
        super().__init__()
        self.pauses = []

    def wait(self, seconds):
        self.pauses.append(self.now)
        return super().wait(seconds)

    def work(self, steps):
        for _ in unhurried(range(steps)):
            self.now += 1


@pytest.fixture
def urgent(monkeypatch):
    made = Endless()
    monkeypatch.setattr(priority, "nothing_urgent", made)
    monkeypatch.setattr(priority, "SLICE_SECONDS", 5)
    monkeypatch.setattr(time, "thread_time", lambda: made.now)
    return made


def test_long_work_pauses_but_still_ends_while_urgent_work_never_does(urgent):
    with low_priority(after=3):
        urgent.work(15)
    assert (urgent.pauses, urgent.now) == ([3, 8, 13], 15)


def test_a_pause_ends_with_the_urgent_work_and_earns_no_slice(urgent, monkeypatch):
    monkeypatch.setattr(priority, "LONGEST_PAUSE_SECONDS", 60)
    with low_priority(after=1):
        urgent.work(1)
        for _ in range(2):
            urgent.clear()
            threading.Timer(0.2, urgent.set).start()
            give_way()
            assert urgent.is_set()
        urgent.work(10)
    assert urgent.pauses == [1, 1]


def test_nothing_pauses_in_a_transaction_on_another_thread_or_afterwards(urgent):
    with low_priority(after=1):
        with transaction.atomic():
            urgent.work(10)
        other = threading.Thread(target=urgent.work, args=[10])
        other.start()
        other.join()
    urgent.work(10)
    assert (urgent.pauses, urgent.now) == ([], 30)
