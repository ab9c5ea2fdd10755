"""Two people get ten ranked games with each other in 24 hours."""

from functools import partial

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import blocks
from config.tests.api import Api, at_once, faulty_fields, refusal, start_game
from games.models import Game
from games.rules import registry
from games.services import repeats, starting
from leaderboard.models import Result
from tournaments.tests.helpers import organise, play_out, scores

pytestmark = pytest.mark.usefixtures("limits")


def meet(*players, times=10, kind="pig"):
    rules, sitters = registry.get(kind), [starting.Sitter(player.user) for player in players]
    for _ in range(times):
        starting.start(rules=rules, options=rules.options(), sitters=sitters)


def reason(player, game):
    return player.game(game)["unranked_reason"]


def test_a_loop_of_resignations_is_rated_ten_times(ana, ben):
    ended = [ben.resign(start_game("pig", ana, ben)) for _ in range(12)]
    assert [game["unranked_reason"] for game in ended] == [None] * 10 + ["repeated"] * 2
    assert Result.objects.filter(user=ana.user).count() == 10


def test_games_of_any_kind_count_from_their_start_for_24_hours(ana, ben, cleo):
    with time_machine.travel(timezone.now(), tick=False) as clock:
        meet(ana, ben, times=1)
        clock.shift(60)
        meet(ben, cleo, ana, times=9, kind="cucumbers")
        clock.shift(24 * 3600 - 61)
        ana, ben = Api.of(ana.user), Api.of(ben.user)
        assert reason(ana, start_game("yahtzee", ana, ben)) == "repeated"
        clock.shift(1)
        assert [reason(ana, start_game("pig", ana, ben)) for _ in range(2)] == [None, "repeated"]


def test_friendly_games_and_other_opponents_use_nothing_up(ana, ben, cleo):
    meet(ana, cleo)
    meet(ben, cleo)
    meet(ana, ben, times=9)
    start_game("pig", ana, ben, ranked=False)
    assert reason(ana, start_game("pig", ana, ben)) is None


def test_any_such_pair_makes_a_larger_table_friendly(ana, ben, cleo):
    meet(ben, cleo)
    assert reason(ana, start_game("cucumbers", ana, ben, cleo)) == "repeated"


def test_it_is_known_before_the_start_and_insisting_is_refused(ana, ben):
    meet(ana, ben)
    table = {"kind": "pig", "to": ["ben"]}
    foreseen = ana.send_json("/invites/preview", **table)
    assert (foreseen["ranked"], foreseen["unranked_reason"]) == (False, "repeated")
    assert foreseen.items() <= ana.send_json("/invites", 201, **table).items()
    assert foreseen.items() <= ben.fetch("/invites")["results"][0].items()
    refused = ana.post("/invites", json=table | {"ranked": True})
    assert (faulty_fields(refused), foreseen["unranked_detail"] in refused.text) == (
        {"ranked"},
        True,
    )


def test_a_rematch_is_friendly_only_while_the_limit_holds(ana, ben):
    meet(ana, ben)
    game = ben.resign(start_game("pig", ana, ben))["id"]
    insisting = ana.post("/invites", json={"rematch_of": game, "ranked": True})
    assert faulty_fields(insisting) == {"ranked"}
    offer = ana.send_json("/invites", 201, rematch_of=game)
    assert offer["unranked_reason"] == "repeated"
    with time_machine.travel(timezone.now() + repeats.WINDOW):
        assert Api.of(ben.user).send_json(f"/invites/{offer['id']}/accept")["ranked"]


@pytest.mark.parametrize("seats", [{"open_seats": 1}, {"to": ["ben"]}, {"open_seats": 2}])
def test_a_ranked_only_table_never_starts_a_friendly_game(ana, ben, seats):
    table = ana.send_json("/invites", 201, kind="yahtzee", ranked=True, **seats)["id"]
    meet(ana, ben)
    refused = ben.post(f"/invites/{table}/accept")
    assert (refusal(refused), "ten ranked games" in refused.text) == ((403, "ranked_game"), True)
    assert ana.fetch(f"/invites/{table}")["status"] == "pending"


def test_the_request_that_made_the_tenth_game_can_be_sent_again(ana, ben):
    meet(ana, ben, times=9)
    table = {"kind": "pig", "to": ["ben"], "ranked": True, "nonce": "n"}
    table["commitment"] = ana.send_json("/commitments", 201)["commitment"]
    started = ben.send_json(f"/invites/{ana.send_json('/invites', 201, **table)['id']}/accept")
    assert ana.send_json("/invites", 201, **table) == started


def test_quick_match_prefers_a_host_with_whom_the_game_is_ranked(ana, ben, cleo):
    meet(ana, ben)
    # The block gives the two hosts a table each.
    blocks.block(user=ben.user, other=cleo.user)
    for host in (ben, cleo):
        host.send_json("/invites/quick", kind="pig")
    first = ana.send_json("/invites/quick", kind="pig")
    ana.resign(first["game"])
    second = ana.send_json("/invites/quick", kind="pig")
    found = [(table["host"]["username"], table["unranked_reason"]) for table in (first, second)]
    assert found == [("cleo", None), ("ben", "repeated")]


def test_a_repeated_tournament_game_gives_points_but_no_rating(ana, ben):
    meet(ana, ben)
    path = organise(ana, ana, ben, ranked=True, turn_seconds=86400)
    game = Game.objects.exclude(tournament_key=None).get()
    assert game.unranked_reason == "repeated"
    assert ana.get(f"/games/{game.pk}/hint").json()["code"] == "ranked_game"
    play_out(path, ana, ben)
    assert (scores(ana, path), Result.objects.count()) == ([(1, "ana", 1), (2, "ben", 0)], 0)


def test_of_starts_that_race_only_one_is_the_tenth(transactional_db, ana, ben):
    meet(ana, ben, times=9)
    hosts = {"pig": (ana, ben), "yahtzee": (ben, ana)}
    accepts = [
        partial(guest.send_json, f"/invites/{table['id']}/accept")
        for kind, (host, guest) in hosts.items()
        for table in [host.send_json("/invites", 201, kind=kind, to=[guest.name])]
    ]
    at_once(*accepts, *[partial(meet, ana, ben, times=1)] * 4)
    assert (Game.objects.count(), Game.objects.filter(ranked=True).count()) == (15, 10)


def test_two_servers_start_ten_ranked_games_between_them(site):
    urls = [site.serve(PARLOUR_THROTTLE="on").url for _ in range(2)]
    ana, ben = Api.register(urls[0], "ana"), Api.register(urls[1], "ben")
    for _ in range(9):
        start_game("pig", ana, ben)
    accepts = [
        partial(guest.send_json, f"/invites/{table['id']}/accept")
        for kind, host, guest in [("pig", ana, ben), ("yahtzee", ben, ana)]
        for table in [host.send_json("/invites", 201, kind=kind, to=[guest.name])]
    ]
    assert {table["unranked_reason"] for table in at_once(*accepts)} == {None, "repeated"}


def test_a_list_of_invites_takes_the_same_queries_however_long(ana, ben):
    def listed():
        with CaptureQueriesContext(connection) as queries:
            invites = ana.fetch("/invites")["results"]
        return len(queries), [invite["unranked_reason"] for invite in invites]

    meet(ana, ben)
    ana.send_json("/invites", 201, kind="pig", to=["ben"])
    for_one, _ = listed()
    for _ in range(3):
        ana.send_json("/invites", 201, kind="pig", to=[Api.new_user().name])
    assert listed() == (for_one, [None, None, None, "repeated"])


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size.")
def test_the_count_reads_only_the_last_day(ana, ben):
    plan = repeats.recent_seats([ana.user.pk, ben.user.pk]).explain()
    assert ("seats_by_age (user_id=? AND created_at>?)" in plan, "SCAN" in plan) == (True, False)


def test_switching_throttling_off_lifts_the_limit(ana, ben, limits):
    meet(ana, ben)
    limits.THROTTLE = False
    assert reason(ana, start_game("pig", ana, ben)) is None
