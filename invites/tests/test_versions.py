"""What becomes of tables when a game gets a new version."""

from dataclasses import replace

import pytest

from config.tests.api import faulty_fields, refusal, start_game
from core.jobs.registry import jobs
from games.rules import registry
from games.tests.versions import FIRST, SECOND, first_installed
from invites.models import Invite


@pytest.fixture(autouse=True)
def race(ana, ben):
    with first_installed(ana, ben):
        yield


def invite(host, **terms):
    return f"/invites/{host.send_json('/invites', 201, kind='race', to=['ben'], **terms)['id']}"


def test_a_pending_invite_takes_the_newest_version_and_a_started_one_keeps_its_games(ana, ben):
    started, pending = invite(ana), invite(ana)
    ben.send_json(f"{started}/accept")
    registry.register(SECOND)
    jobs()["outdated invites"].drain()
    assert [ben.fetch(path)["rules_version"] for path in (started, pending)] == [1, 2]
    game = ben.send_json(f"{pending}/accept")["game"]
    registry.register(replace(SECOND, version=3))
    assert (ben.game(game)["rules_version"], ben.fetch(pending)["rules_version"]) == (2, 2)


@pytest.mark.parametrize(
    "terms", [{"options": {"top": 100}}, {"open_seats": 2}, {"options": {"top": 5}, "ranked": True}]
)
def test_an_invite_that_no_longer_fits_is_cancelled_with_its_reason(ana, ben, terms):
    path = invite(ana, **terms)
    registry.register(SECOND)
    accepted = ben.post(f"{path}/accept")
    assert refusal(accepted) == (409, "invite_closed")
    assert "no longer fits the game's rules" in accepted.json()["detail"]
    at_once = ben.fetch(path)
    assert (at_once["status"], at_once["end_reason"]) == ("cancelled", "rules_changed")

    jobs()["outdated invites"].drain()
    assert Invite.objects.values_list("status", "secret").get() == ("cancelled", "")
    assert ben.everything("/invites", status="cancelled") == [at_once]


def test_an_invite_waits_while_no_version_is_installed(ana, ben):
    path = invite(ana)
    registry.unregister(FIRST)
    jobs()["outdated invites"].drain()
    assert ben.fetch(path)["status"] == "pending"


def test_lists_hold_a_started_invite_whose_options_are_gone(ana, ben):
    start_game("race", ana, ben, options={"top": 100})
    registry.register(SECOND)
    assert [(row["status"], row["options"]) for row in ana.everything("/invites")] == [
        ("started", {"top": 100})
    ]


def test_a_rematch_is_by_the_newest_rules_if_they_fit(ana, ben):
    short, long = (start_game("race", ana, ben, options={"top": top}) for top in (10, 100))
    for game in (short, long):
        ana.resign(game)
    registry.register(SECOND)
    registry.unregister(FIRST)
    assert ana.send_json("/invites", 201, rematch_of=short)["rules_version"] == 2
    assert faulty_fields(ana.post("/invites", json={"rematch_of": long})) == {"rematch_of"}


def test_quick_match_passes_over_a_table_that_no_longer_fits(ana, ben):
    old = ana.send_json("/invites/quick", kind="race")
    registry.register(replace(SECOND, seats=range(3, 4)))
    new = ben.send_json("/invites/quick", kind="race")
    assert (new["id"] != old["id"], len(new["seats"]), new["rules_version"]) == (True, 3, 2)
