"""A game that is broken, closed or gone hurts no other."""

import os
from dataclasses import replace
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import removal
from config.tests.api import Api, expect, refusal, start_game
from core.jobs.registry import jobs
from games.models import Game
from games.rules import registry
from games.services import holds
from games.tests.rules import auction
from server.ops import checks

BID = {"type": "bid", "amount": 1}


@pytest.fixture
def install(monkeypatch):
    def put(game=auction.GAME):
        if registry.has("auction"):
            registry.unregister(auction.GAME)
        if game:
            registry.register(game)

    put()
    yield put
    put(None)


@pytest.fixture
def players(db, install, monkeypatch):
    monkeypatch.setattr("accounts.tokens.AccessToken.lifetime", timedelta(days=400))
    players = [Api.new_user(name) for name in ("ana", "ben", "cleo", "dev")]
    for player in players:
        player.event_hooks = {}
    return players


def divide(*_):
    return 1 / 0


@pytest.mark.parametrize("part", ["apply", "view"])
def test_rules_that_raise_fail_that_move_alone_and_show_in_the_admin(players, install, staff, part):
    ana = players[0]
    game = start_game("auction", *players)
    install(replace(auction.GAME, **{part: divide}))
    assert refusal(ana.move(game, BID)) == (500, "server_error")
    install()
    assert ana.game(game)["seq"] == 0
    assert "<b>1</b> Games that met a bug" in staff.get("/admin/").text
    assert "ZeroDivisionError in divide" in staff.get(f"/admin/games/game/{game}/change/").text
    expect(200, ana.move(game, BID))


def test_a_closed_kind_takes_no_new_table_and_lets_the_others_fill(ana, ben, settings):
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"])["id"]
    settings.CLOSED_KINDS = ["pig"]
    for path, body in [
        ("games", {"bots": ["easy"]}),
        ("invites", {"open_seats": 1}),
        ("invites/quick", {}),
    ]:
        assert refusal(ana.post(f"/{path}", json={"kind": "pig", **body})) == (409, "kind_closed")
    assert [rules["kind"] for rules in ana.everything("/rules") if not rules["open"]] == ["pig"]
    assert ben.send_json(f"/invites/{invite}/accept")["game"]


def test_games_whose_rules_are_gone_wait_and_all_else_works(players, install, staff, time_machine):
    ana, ben, cleo, dev = players
    time_machine.move_to(timezone.now(), tick=False)
    over = ana.resign(start_game("auction", *players))
    game = start_game("auction", *players, turn_seconds=100, public=True)
    with_bots = ana.send_json("/games", 201, kind="auction", bots=["easy"] * 3)["id"]
    invite = ana.send_json("/invites", 201, kind="auction", open_seats=3)["id"]
    time_machine.shift(40)
    install(None)
    missing = holds.stop_unchecked_games()

    with CaptureQueriesContext(connection) as queries:
        warnings = checks.at_start(missing)
    assert (warnings, len(queries)) == (checks.run(checks.SETTINGS), 0)
    assert sum("games of auction, version 1" in warning.msg for warning in warnings) == 1
    assert ana.game(over["id"])["seats"] == over["seats"]
    shown = ana.game(game)
    assert (shown["available"], shown["state"], shown["seats"][0]["deadline"]) == (False, {}, None)
    for refused in (
        ana.move(game, BID),
        ana.post(f"/games/{game}/resign"),
        ana.get(f"/games/{with_bots}/hint"),
        ana.get(f"/games/{over['id']}/analysis"),
        ana.post("/invites", json={"rematch_of": over["id"]}),
        ben.post(f"/invites/{invite}/accept"),
    ):
        assert refusal(refused) == (503, "kind_unavailable")
    lists = ["games", "games/live", "invites", "me/export", "me/stream", "users/ana/stats"]
    for path in [*lists, f"games/{game}/log", f"games/{over['id']}/record"]:
        assert ana.get(f"/{path}").status_code == 200
    pages = ["", "games/game/", "invites/invite/", f"invites/invite/{invite}/change/"]
    pages += [f"games/game/{key}/change/" for key in (game, over["id"])]
    for page in [*pages, f"accounts/user/{ana.user.pk}/change/", "leaderboard/standing/"]:
        assert staff.get(f"/admin/{page}").status_code == 200
    removal.ban(user=dev.user)
    time_machine.shift(timedelta(days=90))
    call_command("cleanup", stdout=StringIO())
    for name in ("clocks", "bots", "leaving", "alerts"):
        assert jobs()[name].due(10) == []

    install()
    holds.stop_unchecked_games()
    jobs()["replays"].drain()
    assert Game.objects.get(pk=game).deadline - timezone.now() == timedelta(seconds=60)
    for name in ("bots", "leaving"):
        jobs()[name].drain()
    assert (ana.game(with_bots)["seq"], cleo.game(game)["end_reason"]) == (1, "resigned")


def test_a_package_that_cannot_be_imported_is_named_at_start(site, tmp_path):
    record = tmp_path / "parlour_broken-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: parlour-broken\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[parlour.games]\nbroken = broken\n")
    (tmp_path / "broken.py").write_text("1 / 0\n")
    server = site.serve(PYTHONPATH=os.fspath(tmp_path))
    assert len(Api(server.url).everything("/rules")) == 3
    assert "The package parlour-broken cannot be loaded: ZeroDivisionError" in server.output
