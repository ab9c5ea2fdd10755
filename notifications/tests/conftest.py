from datetime import timedelta

import pytest
from django.utils import timezone

from core.jobs.registry import jobs


@pytest.fixture
def wait(time_machine, settings):
    """Lets time pass, while the worker does this app's jobs."""
    time_machine.move_to(timezone.now())

    def pass_time(seconds=0):
        for step in (seconds, 2):
            time_machine.shift(timedelta(seconds=step))
            for name in ("alerts", "gathering", "confirmations", "digests", *["push"] * 3):
                jobs()[name].drain()

    return pass_time


@pytest.fixture(autouse=True)
def lasting_tokens(monkeypatch):
    monkeypatch.setattr("accounts.tokens.AccessToken.lifetime", timedelta(days=30))
