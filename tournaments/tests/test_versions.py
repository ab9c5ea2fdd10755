"""What becomes of tournaments when a game gets a new version, and how entrants hear of it."""

import json
import re
from dataclasses import replace
from unittest.mock import ANY

import pytest
from django.utils import timezone

from accounts.callers import Caller
from config.tests.api import faulty_fields, refusal
from core.api.refusals import Conflict
from core.jobs.registry import jobs
from core.live.feeds import Listener
from games.models import Game
from games.rules import Outcome, registry
from games.services import holds
from games.tests.versions import FIRST, SECOND, first_installed
from notifications import bulletins
from notifications.feed import UserFeed
from tournaments import services
from tournaments.models import Tournament
from tournaments.tests.helpers import (
    key_of,
    lose,
    organise,
    organise_in_order,
    play_out,
    void,
    work,
)

TOO_LONG = {"kind": "race", "options": {"top": 100}}


@pytest.fixture(autouse=True)
def race(ana, ben, cleo):
    with first_installed(ana, ben, cleo):
        yield


def feed_of(player):
    return UserFeed(Listener(None, player.root, Caller.of(player.user)))


def news(feed):
    told = map(json.loads, re.findall(b"data: (.*)", feed.read([], everything=True)))
    return [notice for notice in told if notice["type"] == "tournament"]


def versions_played():
    return list(Game.objects.values_list("rules_version", flat=True))


def test_a_running_tournament_keeps_its_version_for_every_round(ana, ben, cleo):
    path = organise(ana, ana, ben, cleo, **TOO_LONG)
    registry.register(SECOND)
    jobs()["outdated tournaments"].drain()
    play_out(path, ana, ben, cleo)
    shown = ana.fetch(path)
    assert (shown["end_reason"], shown["rules_version"]) == ("completed", 1)
    assert versions_played() == [1, 1, 1]


def test_one_that_has_not_started_takes_the_newest(ana, ben):
    path = organise(ana, ana, ben, kind="race", start=False)
    registry.register(SECOND)
    assert ana.fetch(path)["rules_version"] == 2
    ana.send_json(f"{path}/start")
    registry.register(replace(SECOND, version=3))
    assert (ana.fetch(path)["rules_version"], versions_played()) == (2, [2])


@pytest.mark.parametrize("instead", [SECOND, replace(SECOND, version=1)], ids=["gone", "edited"])
def test_a_round_waits_until_its_own_version_is_back(ana, ben, cleo, instead):
    path = organise_in_order(ana, ana, ben, cleo, **TOO_LONG)
    lose(cleo, path)
    registry.unregister(FIRST)
    registry.register(instead)
    work()
    why = "rules_changed" if instead.version == 1 else "not_installed"
    assert (ana.fetch(path)["waiting"], versions_played()) == (why, [1])
    assert refusal_of_going_on(path) == "not_held"
    registry.unregister(instead)
    registry.register(FIRST)
    work()
    assert (ana.fetch(path)["waiting"], versions_played()) == (None, [1, 1])


def refusal_of_going_on(path):
    with pytest.raises(Conflict) as refused:
        services.go_on(tournament_id=key_of(path))
    return refused.value.get_codes()


def edit_the_scoring():
    registry.unregister(FIRST)
    registry.register(replace(FIRST, outcome=lambda state: Outcome([-n for n in state.rungs])))


@pytest.mark.parametrize("upgraded", [False, True])
def test_an_edit_between_rounds_holds_it_until_the_staff_let_it_go_on(ana, ben, cleo, upgraded):
    path = organise_in_order(ana, ana, ben, cleo, kind="race", ranked=True)
    if upgraded:
        Tournament.objects.update(record_format=1, fingerprints={})
    lose(cleo, path)
    edit_the_scoring()
    work()
    assert (ana.fetch(path)["waiting"], versions_played()) == ("rules_changed", [1])
    services.go_on(tournament_id=key_of(path))
    work()
    shown = ana.fetch(path)
    assert (shown["waiting"], shown["ranked"], versions_played()) == (None, False, [1, 1])


def test_it_waits_for_a_held_game_and_is_held_itself_once_that_is_voided(ana, ben, cleo):
    path = organise_in_order(ana, ana, ben, cleo, kind="race")
    edit_the_scoring()
    Game.objects.update(checked_with="other code")
    holds.check(game := Game.objects.get())
    work()
    assert [ana.fetch(path)[key] for key in ("round", "waiting")] == [1, "rules_changed"]
    void(game.pk)
    work()
    assert [ana.fetch(path)[key] for key in ("round", "waiting")] == [2, "rules_changed"]
    services.cancel(tournament_id=key_of(path))
    assert [ana.fetch(path)[key] for key in ("cancelled_by", "waiting")] == ["staff", None]
    assert versions_played() == [1]


def test_a_table_at_which_players_have_partners_is_refused(ana):
    registry.register(replace(FIRST, version=2, sides=lambda _, n: [s % 2 for s in range(n)]))
    terms = {"name": "Pairs", "kind": "race", "format": "swiss", "table_size": 4}
    assert faulty_fields(ana.post("/tournaments", json=terms)) == {"table_size"}


@pytest.mark.parametrize(
    ("change", "terms"),
    [
        ({}, TOO_LONG),
        ({}, {"options": {"top": 5}, "ranked": True}),
        ({"seats": range(3, 5)}, {}),
        ({"sides": lambda options, seats: [0] * seats}, {}),
    ],
)
def test_one_that_no_longer_fits_is_cancelled_with_its_reason(ana, ben, cleo, change, terms):
    path = organise(ana, ana, ben, start=False, **{"kind": "race"} | terms)
    registry.register(replace(SECOND, **change))
    for refused in (ana.post(f"{path}/start"), cleo.post(f"{path}/join")):
        assert refusal(refused) == (409, "tournament_closed")
    jobs()["outdated tournaments"].drain()
    shown = ana.fetch(path)
    assert (shown["status"], shown["end_reason"]) == ("cancelled", "rules_changed")


def test_it_is_cancelled_at_its_starting_time_at_the_latest(ana, ben):
    path = organise(ana, ana, ben, start=False, **TOO_LONG)
    registry.register(SECOND)
    Tournament.objects.update(starts_at=timezone.now())
    work()
    assert (ana.fetch(path)["end_reason"], versions_played()) == ("rules_changed", [])


def test_entrants_and_the_organiser_hear_of_it_once_and_for_a_week(ana, ben, cleo, time_machine):
    time_machine.move_to(timezone.now())
    path, open_feed = organise(ana, ben, start=False, **TOO_LONG), feed_of(ben)
    registry.register(SECOND)
    jobs()["outdated tournaments"].drain()
    notice = {
        "type": "tournament",
        "tournament": path.rpartition("/")[2],
        "name": "Club night",
        "kind": "race",
        "event": "cancelled",
        "at": ANY,
        "end_reason": "rules_changed",
    }
    assert [news(open_feed), news(open_feed)] == [[notice], []]
    assert [news(feed_of(player)) for player in (ana, ben, cleo)] == [[notice], [notice], []]
    time_machine.shift(bulletins.KEPT)
    assert (news(feed_of(ben)), bulletins.stale().count()) == ([], 2)
