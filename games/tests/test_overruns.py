"""A game whose code gets stuck is set aside, and no other game suffers."""

from datetime import timedelta
from pathlib import Path

import httpx
import pytest
from django.utils import timezone

from accounts import removal
from config.tests.api import Api, expect, refusal, start_game
from config.tests.servers import eventually
from core.jobs.registry import jobs
from games import overruns
from games.models import Game
from games.rules import registry
from games.rules.guard import Call
from games.services import playing
from games.tests.rules import buggy

SET_ASIDE = (503, "kind_unavailable")


@pytest.fixture
def players(ana, ben, settings, tmp_path, time_machine, monkeypatch):
    time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
    monkeypatch.setattr("accounts.tokens.AccessToken.lifetime", timedelta(days=1))
    settings.DATA_DIR = tmp_path
    ana.event_hooks = ben.event_hooks = {}  # The published schema does not know this game.
    registry.register_module(buggy.__name__)
    yield ana, ben
    registry.unregister(buggy.GAME)


def overrun(game_id):
    """What the watchdog does with a call whose time has run out."""
    guard = Game.objects.get(pk=game_id).guard
    guard.overran(Call(guard, 2, overrun="Still running after 2 s in apply"))


def work():
    for name in ("clocks", "overruns", "leaving", "bots"):
        jobs()[name].drain()


def test_a_game_is_set_aside_for_five_minutes_with_its_clock_stopped(players, staff, time_machine):
    ana, _ = players
    game = start_game("buggy", *players, turn_seconds=100)
    time_machine.shift(40)
    overrun(game)
    refused = ana.move(game, "go")
    assert (refusal(refused), refused.headers["retry-after"]) == (SET_ASIDE, "300")
    time_machine.shift(200)  # Past its deadline, before a worker has heard of it.
    work()
    work()
    shown = ana.game(game)
    assert (shown["available"], shown["status"]) == (False, "active")
    for path in ("games", "me/export", f"games/{game}/log"):
        assert ana.get(f"/{path}").status_code == 200
    assert "after 2 s in apply" in staff.get(f"/admin/games/game/{game}/change/").text

    time_machine.shift(100)
    work()
    assert (ana.game(game)["available"], overruns.stored()) == (True, [])
    assert Game.objects.get().deadline - timezone.now() == timedelta(seconds=60)
    time_machine.shift(60)
    work()
    assert ana.game(game)["end_reason"] == "timed_out"


def test_bots_and_a_ban_wait_until_the_time_is_up(players, time_machine, caplog):
    ana, ben = players
    with_bot = ana.send_json("/games", 201, kind="buggy", bots=["easy"])["id"]
    expect(200, ana.move(with_bot, "go"))
    shared = start_game("buggy", *players)
    overrun(with_bot), overrun(shared)
    caplog.clear()
    removal.ban(user=ben.user)
    work()
    assert (ana.game(with_bot)["seq"], ana.game(shared)["seq"]) == (1, 0)
    assert "ERROR" not in caplog.text
    assert jobs()["bots"].due(9) + jobs()["leaving"].due(9) == []
    time_machine.shift(overruns.ASIDE)
    work()
    assert (ana.game(with_bot)["seq"], ana.game(shared)["status"]) == (2, "finished")


def test_a_game_that_is_set_aside_can_be_voided(players):
    overrun(game := start_game("buggy", *players))
    with playing.locked(Game.objects.get().pk) as locked:
        playing.halt(locked, "voided")
    assert players[0].game(game)["end_reason"] == "voided"


@pytest.mark.parametrize(
    ("bug", "fault"), [("exit", "SystemExit in meet_bug"), ("grow", "the limit is 262,144")]
)
def test_an_exit_or_a_huge_state_fails_that_move(players, bug, fault):
    ana, _ = players
    game = ana.send_json("/games", 201, kind="buggy", options={"where": "apply", "bug": bug})["id"]
    assert refusal(ana.move(game, "go")) == (500, "server_error")
    assert (ana.game(game)["seq"], fault in Game.objects.get().fault) == (0, True)


def serve_buggy(site):
    record = site.folder / "packages/parlour_buggy-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: parlour-buggy\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[parlour.games]\nbuggy = {buggy.__name__}\n")
    return site.serve(PYTHONPATH=str(record.parent))


def lenient(player):
    player.event_hooks = {}
    return player


def new_game(player, **options):
    return player.post("/games", json={"kind": "buggy", "bots": ["easy"], "options": options})


def in_the_database(site, expression):
    imports = "from django.utils.timezone import now; from games.models import Game"
    done = site.run(
        "shell",
        "-v0",
        "-c",
        f"{imports}; print({expression})",
        PYTHONPATH=str(site.folder / "packages"),
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_real_server_stops_loops_in_each_process_and_restarts_none(site):
    server = serve_buggy(site)
    ana, ben = (lenient(Api.register(server.url, name)) for name in ("ana", "ben"))
    late = start_game("buggy", ana, ben, options={"where": "withdraw"}, turn_seconds=60)
    bad_move, bad_bot, good = (
        expect(201, new_game(ana, where=where))["id"] for where in ("apply", "bot", "")
    )
    exits = expect(201, new_game(ana, where="apply", bug="exit"))["id"]
    assert refusal(ana.move(exits, "go")) == (500, "server_error")

    expect(200, ana.move(bad_bot, "go"))
    assert [ana.move(bad_move, "go").status_code for _ in range(2)] == [500, 503]
    assert [new_game(ana, where="start").status_code for _ in range(2)] == [500, 503]
    in_the_database(site, f"Game.objects.filter(pk='{late}').update(paused=-99, deadline=now())")
    eventually(lambda: not any(ana.game(game)["available"] for game in (late, bad_move, bad_bot)))

    expect(200, ana.move(good, "go"))
    eventually(lambda: ana.game(good)["seq"] == 2)
    faults = "[game.fault for game in Game.objects.all()]"
    eventually(lambda: in_the_database(site, faults).count("after 2 s in meet_bug") == 3)
    assert "process ended" not in server.output


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="finds processes in /proc")
def test_a_real_server_replaces_a_process_whose_call_cannot_be_stopped(site):
    server = serve_buggy(site)
    ana = lenient(Api.register(server.url, "ana"))
    good = expect(201, new_game(ana))["id"]
    bad = expect(201, new_game(ana, where="apply", bug="sleep"))["id"]
    with pytest.raises(httpx.TransportError):
        ana.move(bad, "go")
    ana = lenient(ana.at(server.url))
    assert refusal(ana.move(bad, "go")) == SET_ASIDE
    expect(200, ana.move(good, "go"))
    assert server.output.count("The play process ended with code 70") == 1
