from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import removal
from config.tests.api import refusal
from tournaments.tests.helpers import lose, organise_in_order, work


@pytest.fixture
def path(ana, ben, cleo, host):
    """A round robin whose first round is being played by ben and cleo."""
    return organise_in_order(host, ana, ben, cleo, pause=True)


@pytest.fixture
def host(ana):
    return ana.new_user("host")


def state(client, path):
    shown = client.fetch(path)
    return shown["round"], shown["paused_until"] is not None


def finish_the_round(player, path):
    lose(player, path)
    work()


def test_each_round_waits_for_the_organiser_and_the_end_does_not(path, host, ana, ben):
    host.send_json(f"{path}/start")  # A repeat of the first, which skips no pause.
    for number, player in enumerate([ben, ana], 1):
        finish_the_round(player, path)
        assert state(ana, path) == (number, True)
        assert refusal(ana.post(f"{path}/start")) == (403, "not_the_organiser")
        started = host.send_json(f"{path}/start")
        assert (started["round"], started["paused_until"]) == (number + 1, None)
    finish_the_round(ana, path)
    assert ana.fetch(path)["status"] == "finished"


def test_a_pause_lasts_seven_days_at_most(path, ben, anyone, time_machine):
    finish_the_round(ben, path)
    time_machine.move_to(timezone.now() + timedelta(days=7, minutes=-1))
    work()
    assert state(anyone, path) == (1, True)
    time_machine.shift(60)
    work()
    assert state(anyone, path) == (2, False)


@pytest.mark.parametrize("go", [removal.ban, removal.erase])
def test_no_round_waits_for_an_organiser_who_is_gone(path, host, ana, ben, go):
    finish_the_round(ben, path)
    go(user=host.user)
    work()
    assert state(ana, path) == (2, False)
    finish_the_round(ana, path)
    assert state(ana, path) == (3, False)
