"""At a table of three or more, a no-show is left out of the rating and the rest are rated."""

from uuid import UUID

import pytest
import time_machine
from django.utils import timezone

from config.tests.api import Api, expect
from core.jobs.registry import jobs
from games.models import Seat
from games.rules import registry
from games.services import playing
from games.tests.rules import auction
from leaderboard import replay
from leaderboard.models import Standing

BID = {"type": "bid", "amount": 1}


@pytest.fixture
def clock(ana, ben, cleo):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


@pytest.fixture
def four(ana, ben, cleo):
    registry.register(auction.GAME)
    players = [ana, ben, cleo, Api.new_user("dev")]
    for player in players:
        # The tests' copy of the schema has only the built-in games.
        player.event_hooks = {}
    yield players
    registry.unregister(auction.GAME)


def seat(clock, host, *guests, kind="yahtzee", waits=(0, 61)):
    """Each guest sits down after its wait."""
    names = [guest.name for guest in guests]
    invite = host.send_json("/invites", 201, kind=kind, to=names, turn_seconds=60)
    for guest, wait in zip(guests, waits, strict=True):
        clock.shift(wait)
        invite = guest.send_json(f"/invites/{invite['id']}/accept")
    return invite["game"]


def time_out_all_but(clock, game, *present, action="roll"):
    clock.shift(1)
    for player in present:
        expect(200, player.move(game, action))
    clock.shift(59.5)
    jobs()["clocks"].drain()


def ratings(player, game):
    return {row["seat"]: row["after"] for row in player.fetch(f"/games/{game}/ratings")["results"]}


def test_the_rest_are_rated_as_a_table_of_their_own(clock, ana, ben, cleo):
    game = seat(clock, ana, ben, cleo)
    time_out_all_but(clock, game, ana, cleo)
    # Opening the game once it is too late changes nothing.
    assert ben.game(game)["seats"][1]["out"]
    assert ana.resign(game)["ranked"]
    assert ratings(ben, game) == {0: 927, 2: 1138}
    assert ben.fetch("/users/ben/stats")["kinds"]["yahtzee"]["played"] == 0
    assert replay.rebuild("yahtzee") == (0, 0)
    with playing.locked(UUID(game)) as locked:
        playing.halt(locked, "voided")
    replay.rebuild("yahtzee")
    assert (ratings(ben, game), Standing.objects.count()) == ({}, 0)


def test_a_second_no_show_in_a_day_is_a_loss(clock, ana, ben, cleo):
    for rated in ({0, 2}, {0, 1, 2}):
        game = seat(clock, ana, ben, cleo)
        time_out_all_but(clock, game, ana, cleo)
        ana.resign(game)
        assert set(ratings(ana, game)) == rated


def test_with_one_player_left_to_rate_the_game_is_unranked(clock, ana, ben, cleo):
    game = seat(clock, ana, ben, cleo)
    time_out_all_but(clock, game, cleo)
    assert (cleo.game(game)["unranked_reason"], ratings(cleo, game)) == ("no_show", {})


@pytest.mark.parametrize(
    ("waits", "away"),
    [((0, 60), []), ((0, 61), [0, 1]), ((61, 60), [0]), ((61, 61), [0, 1])],
)
def test_whoever_sat_down_over_a_minute_before_the_start_may_be_away(
    clock, ana, ben, cleo, waits, away
):
    seat(clock, ana, ben, cleo, waits=waits)
    assert sorted(Seat.objects.filter(may_be_away=True).values_list("index", flat=True)) == away


def test_the_partner_of_a_no_show_is_still_rated(clock, four):
    game = seat(clock, *four, kind="auction", waits=(0, 0, 61))
    time_out_all_but(clock, game, *four[1:], action=BID)
    after = ratings(four[1], game)
    assert (set(after), four[1].game(game)["ranked"]) == ({1, 2, 3}, True)
    assert after[2] < after[1] == after[3]
    assert replay.rebuild("auction") == (0, 0)


def test_a_whole_side_of_no_shows_unranks_the_game(clock, four):
    game = seat(clock, *four, kind="auction", waits=(0, 0, 61))
    time_out_all_but(clock, game, four[1], four[3], action=BID)
    assert four[1].game(game)["unranked_reason"] == "no_show"
