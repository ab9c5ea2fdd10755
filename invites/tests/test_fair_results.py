from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from config.tests.api import Api, at_once, expect, faulty_fields, refusal, start_game
from core.jobs.registry import jobs
from games.models import Game
from games.rules import registry
from games.services import clocks, starting
from invites.matchmaker import keep_quick_tables
from invites.models import Invite
from leaderboard.models import Result


@pytest.fixture
def clock(ana, ben, cleo):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


@pytest.fixture
def guest(db):
    return Api.new_user("gus", kind="guest")


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ({"to": ["ben"]}, None),
        ({"open_seats": 1}, None),
        ({"to": ["ben"], "ranked": False}, "friendly"),
        ({"bots": ["easy"]}, "bot"),
        ({"to": ["ben"], "options": {"casual": True}}, "options"),
        ({"to": ["gus"]}, "guest"),
    ],
)
def test_the_preview_the_invite_and_a_refusal_give_one_reason(ana, ben, guest, table, reason):
    table = {"kind": "pig", **table}
    foreseen = ana.send_json("/invites/preview", **table)
    assert (foreseen["ranked"], foreseen["unranked_reason"]) == (not reason, reason)
    assert foreseen.items() <= ana.send_json("/invites", 201, **table).items()
    if reason and "ranked" not in table:
        refused = ana.post("/invites", json=table | {"ranked": True})
        assert faulty_fields(refused) == {"ranked"}
        assert foreseen["unranked_detail"] in refused.text


def test_a_visitor_would_host_as_a_guest(anyone, db):
    foreseen = anyone.send_json("/invites/preview", kind="pig", to=["half-typ"])
    assert foreseen["unranked_reason"] == "guest"


def test_a_guest_unranks_an_open_table_unless_the_host_insisted(ana, ben, guest):
    easy, strict = (
        ana.send_json("/invites", 201, kind="pig", open_seats=1, ranked=ranked)["id"]
        for ranked in (None, True)
    )
    assert guest.send_json(f"/invites/{easy}/accept")["unranked_reason"] == "guest"
    assert refusal(guest.post(f"/invites/{strict}/accept")) == (403, "ranked_game")
    assert ben.send_json(f"/invites/{strict}/accept")["ranked"]


def test_a_friendly_game_and_its_rematch_count_for_nothing(ana, ben):
    game = ben.resign(start_game("pig", ana, ben, ranked=False))["id"]
    ana.send_json("/invites", 201, rematch_of=game)
    insisting = ben.post("/invites", json={"rematch_of": game, "ranked": True})
    assert refusal(insisting) == (409, "already_invited")
    again = ben.resign(ben.send_json("/invites", 201, rematch_of=game)["game"])
    assert (again["unranked_reason"], Result.objects.count()) == ("friendly", 0)
    assert ana.send_json("/invites", 201, rematch_of=again["id"], ranked=True)["ranked"]


def test_a_friendly_invite_crosses_only_with_another(ana, ben):
    friendly = ana.send_json("/invites", 201, kind="pig", to=["ben"], ranked=False)
    assert ben.send_json("/invites", 201, kind="pig", to=["ana"])["game"] is None
    crossed = ben.send_json("/invites", 201, kind="pig", to=["ana"], ranked=False)
    assert (crossed["id"], crossed["status"]) == (friendly["id"], "started")


def test_the_upgrade_gives_older_games_a_reason(ana, ben, guest):
    games = [
        ana.send_json("/games", 201, kind="yahtzee")["id"],
        ana.send_json("/games", 201, kind="pig", bots=["easy"])["id"],
        start_game("pig", ana, guest),
        start_game("pig", ana, ben, options={"casual": True}),
        start_game("pig", ana, ben),
    ]
    Game.objects.update(unranked_reason=None)
    import_module("games.migrations.0004_reasons_of_older_games").give_reasons(apps, None)
    reasons = [ana.game(game)["unranked_reason"] for game in games]
    assert reasons == ["alone", "bot", "guest", "unrecorded", None]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="it is about PostgreSQL's plans")
def test_the_upgrade_does_not_search_all_seats_for_each_game(db):
    with CaptureQueriesContext(connection) as queries:
        import_module("games.migrations.0004_reasons_of_older_games").give_reasons(apps, None)
    statements = [query["sql"] for query in queries]
    plans = [connection.cursor().execute(f"EXPLAIN {sql}").fetchall() for sql in statements]
    assert plans
    assert "SubPlan" not in str(plans)


@pytest.mark.parametrize(("seconds", "status"), [(3600, "expired"), (3601, "pending")])
def test_a_short_rematch_waits_only_while_its_host_is_here(clock, ana, ben, seconds, status):
    game = ben.resign(start_game("pig", ana, ben, turn_seconds=seconds))["id"]
    offer = ana.send_json("/invites", 201, rematch_of=game)["id"]
    clock.shift(50)
    keep_quick_tables([ana.user.pk])
    clock.shift(50)
    assert ana.send_json("/invites", 201, rematch_of=game)["id"] == offer
    clock.shift(50)
    assert ben.fetch(f"/invites/{offer}")["status"] == "pending"
    clock.shift(11)
    assert ben.fetch(f"/invites/{offer}")["status"] == status


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL locks rows")
@pytest.mark.django_db(transaction=True)
def test_keeping_tables_waits_for_none_that_is_locked(clock, ana):
    for kind in ("pig", "yahtzee"):
        ana.send_json("/invites/quick", kind=kind)
    clock.shift(50)

    def keep():
        with closing(connection):
            connection.cursor().execute("SET lock_timeout = 1000")
            keep_quick_tables([ana.user.pk])

    with transaction.atomic(), ThreadPoolExecutor(1) as other_server:
        Invite.objects.select_for_update().get(kind="pig")
        other_server.submit(keep).result()
    left = {row.kind: (row.expires_at - timezone.now()).seconds for row in Invite.objects.all()}
    assert left == {"pig": 10, "yahtzee": 60}


def quick(host, other):
    host.send_json("/invites/quick", kind="yahtzee")
    return other.send_json("/invites/quick", kind="yahtzee")["game"]


def outlast(clock, player, game, seconds=60):
    """The player moves, and everybody else runs out of time. Gives the unranked reason."""
    clock.shift(1)
    expect(200, player.move(game, "roll"))
    clock.shift(seconds - 0.5)
    jobs()["clocks"].drain()
    ended = player.game(game)
    assert ended["end_reason"] == "timed_out"
    assert ended["ranked"] == Game.objects.get(pk=game).ranked
    assert ended["ranked"] == Result.objects.filter(game=game).exists()
    return ended["unranked_reason"]


def test_only_the_first_no_show_in_a_day_is_spared(clock, ana, ben):
    assert outlast(clock, ben, quick(ana, ben)) == "no_show"
    assert outlast(clock, ben, quick(ben, ana)) is None
    assert outlast(clock, ana, quick(ana, ben)) == "no_show"
    clock.shift(24 * 3600)
    ana, ben = Api.of(ana.user), Api.of(ben.user)
    assert outlast(clock, ben, quick(ben, ana)) == "no_show"


@pytest.mark.parametrize("way", ["read", "log", "move", "yahtzee api"])
def test_whoever_opened_the_game_loses_it(clock, ana, ben, way):
    game = quick(ana, ben)
    old = "http://localhost/_ah/api/yahtzee/v1/game/view"
    opening = {
        "read": lambda: ana.get(f"/games/{game}"),
        "log": lambda: ana.get(f"/games/{game}/log"),
        "move": lambda: ana.move(game, "roll"),
        "yahtzee api": lambda: ana.post(old, json={"jwt_token": ana.token, "game_key": game}),
    }
    expect(200, opening[way]())
    assert outlast(clock, ben, game) is None


@pytest.mark.parametrize(
    ("waited", "seconds", "present", "reason"),
    [
        (61, 3600, "ben", "no_show"),
        (60, 60, "ben", None),
        (61, 3601, "ben", None),
        (61, 60, "ana", None),
    ],
)
def test_a_no_show_sat_down_long_before_a_short_game(
    clock, ana, ben, waited, seconds, present, reason
):
    invite = ana.send_json("/invites", 201, kind="yahtzee", to=["ben"], turn_seconds=seconds)
    clock.shift(waited)
    game = ben.send_json(f"/invites/{invite['id']}/accept")["game"]
    player = {"ana": ana, "ben": ben}[present]
    clock.shift(1)
    expect(200, player.move(game, "roll"))
    clock.shift(seconds - 0.5)
    jobs()["clocks"].drain()
    ended = Api.of(player.user).game(game)
    assert (ended["end_reason"], ended["unranked_reason"]) == ("timed_out", reason)


def test_a_game_that_no_invite_started_has_no_no_shows(clock, ana, ben):
    rules, sitters = registry.get("yahtzee"), [starting.Sitter(p.user) for p in (ana, ben)]
    game = starting.start(rules=rules, options=rules.options(), sitters=sitters, turn_seconds=60)
    assert outlast(clock, ben, game.pk) is None


def test_of_two_no_shows_at_once_only_one_is_spared(transactional_db, clock, ana, ben, cleo):
    games = {}
    for other in (ben, cleo):
        invite = ana.send_json("/invites", 201, kind="yahtzee", to=[other.name], turn_seconds=600)
        clock.shift(61)
        games[other] = other.send_json(f"/invites/{invite['id']}/accept")["game"]
    clock.shift(600)
    at_once(*(partial(clocks.enforce, game) for game in games.values()))
    jobs()["clocks"].drain()
    assert sorted(Game.objects.values_list("status", "ranked")) == [
        ("finished", False),
        ("finished", True),
    ]


@pytest.mark.parametrize(("connected_after", "status"), [(1, "expired"), (4, "pending")])
def test_the_socket_of_a_page_that_is_closing_keeps_no_table(ana, connected_after, status):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        table = ana.send_json("/invites/quick", kind="pig")["id"]
        ana.send_json("/invites/leaving", 204)
        traveller.shift(connected_after)
        keep_quick_tables([ana.user.pk], by_connection=True)
        traveller.shift(10)
        assert ana.fetch(f"/invites/{table}")["status"] == status
