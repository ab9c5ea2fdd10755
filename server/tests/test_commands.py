import re
from datetime import timedelta
from io import StringIO
from types import SimpleNamespace

import orjson
import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import User
from config.tests.api import Api, at_once, expect, start_game
from config.tests.servers import eventually
from config.tests.streams import Stream
from core.jobs.chores import listing_chores
from core.jobs.registry import jobs
from games.admin import void
from games.api.presenters import present_record
from games.models import Commitment, Game
from games.rules import record
from games.services import clocks
from leaderboard import replay, tallies
from leaderboard.models import Result, Standing, Tally
from leaderboard.tests.test_boards import beat, board


def run(*arguments):
    call_command(*arguments, verbosity=0, stdout=(out := StringIO()))
    return out.getvalue()


def test_the_demo_really_plays_and_can_be_run_again(transactional_db):
    assert run("seed_demo", "--users", "5", "--games", "14").startswith("Played 14")
    assert run("seed_demo", "--users", "5", "--games", "15").startswith("Played 1 ")
    night, knockout, cup = Api().everything("/tournaments", box="finished")
    assert (night["table_size"], night["round"], knockout["games"], knockout["round"]) == (
        4,
        2,
        3,
        3,
    )
    [coming] = Api().everything("/tournaments", box="open")
    assert (cup["round"], coming["players"]) == (3, 4)
    assert Game.objects.filter(tournament_key=cup["id"], end_reason="completed").count() == 6
    games = list(Game.objects.filter(tournament_key=None))
    assert (len(games), sum(g.ranked for g in games), sum(not g.over for g in games)) == (15, 14, 2)
    assert all(
        record.verify(orjson.loads(orjson.dumps(present_record(g)))) for g in games if g.over
    )
    assert all(board(kind) for kind in ("pig", "yahtzee", "cucumbers"))
    assert [
        user for user in User.objects.all() if user.is_staff or user.has_usable_password()
    ] == []
    assert Api().everything("/invites", box="open")
    assert "Corrected 0 standings and 0 results" in run("rebuild_leaderboard")

    Api.new_user()
    with pytest.raises(CommandError, match="real users"):
        run("seed_demo")
    assert run("seed_demo", "--force", "--users", "5", "--games", "15").startswith("Played 0")


def test_a_rebuild_restores_damaged_standings_exactly(ana, ben, cleo, monkeypatch):
    monkeypatch.setattr(replay, "CHUNK", 3)
    for pair in [(ana, ben), (ben, cleo), (cleo, ana), (ana, ben)]:
        beat(*pair)

    def everything():
        fields = ("user", "period", "played", "wins", "rating", "mu", "sigma")
        return (
            set(Standing.objects.values_list(*fields)),
            list(Result.objects.order_by("id").values()),
            board(),
        )

    before = everything()
    Standing.objects.filter(user=ana.user).delete()
    Standing.objects.update(wins=9, mu=1)
    Result.objects.update(rating_after=0)
    Tally.objects.update(count=7)
    assert "Corrected 9 standings and 8 results" in run("rebuild_leaderboard")
    assert everything() == before


def test_a_rebuild_beside_live_play_loses_nothing(transactional_db):
    ana, ben = Api.new_user(), Api.new_user()
    at_once(
        lambda: [beat(ana, ben) for _ in range(8)],
        lambda: [replay.rebuild("pig") for _ in range(20)],
    )
    assert (replay.rebuild("pig"), board(by="wins")[0][2]) == ((0, 0), 8)


def test_games_that_end_between_a_rebuilds_turns_are_rated_rightly(ana, ben, cleo, monkeypatch):
    for winner, loser in [(ana, ben), (ben, cleo), (cleo, ana)] * 2:
        beat(winner, loser)
    void(Game.objects.earliest("created_at"))
    later = [(ana, cleo), (ben, ana), (cleo, ben), (ana, ben)]
    monkeypatch.setattr(replay, "ROWS_PER_TRANSACTION", 2)
    # The real `time.sleep` stays as it is, since other threads call it too.
    pauses = SimpleNamespace(sleep=lambda _: later and beat(*later.pop()))
    monkeypatch.setattr(replay, "time", pauses)
    assert all(replay.rebuild("pig"))
    assert (later, tallies.miscounted("pig"), replay.rebuild("pig")) == ([], [], (0, 0))


def test_cleanup_ends_what_has_lapsed_and_keeps_ranked_history(ana, ben, anyone):
    guests = [Api(token=anyone.send_json("/auth/guest", 201)["access"]) for _ in range(2)]
    guests[0].resign(guests[0].send_json("/games", 201, kind="yahtzee")["id"])
    idle = start_game("yahtzee", ana, ben)
    Game.objects.filter(pk=idle).update(turn_seconds=None, deadline=None)
    ana.move(idle, "roll")
    ana.send_json("/commitments", 201)
    ana.send_json("/invites", 201, kind="pig", to=["ben"])

    def counts(*flags):
        """Every count that is not 0."""
        lines = re.findall(r"(.+): (\d+)", run("cleanup", *flags))
        assert len(lines) == 16
        return {things: int(count) for things, count in lines if int(count)}

    assert counts() == {}
    with time_machine.travel(timezone.now() + timedelta(days=61)):
        anyone.send_json("/auth/guest", 201)
        patient = counts("--dry-run", "--game-days", "90", "--guest-days", "90")
        assert patient == {"Invites": 1, "Unused commitments": 1}
        idlers = {"Invites": 1, "Idle games": 1, "Idle guests": 1}
        assert counts("--dry-run") == idlers | {"Dead refresh tokens": 2, "Unused commitments": 1}
        assert counts().items() >= idlers.items()
        assert counts() == {}
    assert [seat["rank"] for seat in ana.game(idle)["seats"]] == [1, 2]
    assert (Game.objects.count(), Result.objects.count()) == (2, 2)
    # The guest who played, and the one who has just come.
    assert [guest.is_active for guest in User.objects.filter(kind="guest")] == [True, True]


def test_the_cleanup_times_nobody_out_for_an_outage(ana):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    clocks.beat()
    with time_machine.travel(timezone.now() + timedelta(days=90)):
        jobs()["cleanup"].drain()
    assert ana.game(game)["status"] == "active"


def test_the_daily_cleanup_runs_once_a_day_among_many_workers(transactional_db, settings, request):
    runs, settings.DAILY_CLEANUP = [], False

    def note(**_):
        runs.append(1)
        return []

    def four_workers():
        at_once(*(jobs()["cleanup"].drain for _ in range(4)))
        return len(runs), Commitment.objects.count()

    listing_chores.connect(note)
    request.addfinalizer(lambda: listing_chores.disconnect(note))
    Api.new_user().send_json("/commitments", 201)
    with time_machine.travel(timezone.now() + timedelta(days=6, hours=12)) as clock:
        assert four_workers() == (0, 1)
        settings.DAILY_CLEANUP = True
        assert four_workers() == (1, 1)
        clock.shift(timedelta(hours=23))
        assert four_workers() == (1, 1)
        clock.shift(timedelta(hours=1))
        assert four_workers() == (2, 0)


def test_check_deploy_is_clean_over_https(site):
    checked = site.run(
        "check", "--deploy", "--fail-level", "WARNING", PUBLIC_URL="https://play.example.org"
    )
    assert (checked.returncode, checked.stderr) == (0, "")


def test_readiness_needs_a_worker(anyone):
    assert expect(503, anyone.get("http://localhost/ready"))["code"] == "no_worker"


def test_metrics_add_up_over_processes_and_the_log_has_no_secret(site):
    server = site.serve("--workers", "2", METRICS_TOKEN="scrape")
    ana = Api.register(server.url, "ana")
    eventually(lambda: ana.get(f"{server.url}/ready").is_success)
    games = at_once(
        *[lambda: ana.at(server.url).send_json("/games", 201, kind="yahtzee")["id"]] * 6
    )
    at_once(*(lambda game=game: ana.at(server.url).move(game, "roll") for game in games))
    streams = [Stream(ana, f"/games/{game}/stream") for game in games]
    assert {next(stream)["seq"] for stream in streams} == {0}

    expect(401, ana.get(f"{server.url}/metrics"))
    for _ in range(4):
        lines = Api(server.url, token="scrape").get(f"{server.url}/metrics").text.splitlines()
        assert {'parlour_moves_total{kind="yahtzee"} 6.0', "parlour_open_streams 6.0"} <= set(lines)
        assert 'parlour_worker_lag_seconds{queue="bots"} 0.0' in lines

    ana.get("/users/a%0Ab?token=hush", headers={"X-Request-ID": "mine-1"})
    assert re.search(r" mine-1 GET /api/v1/users/a%0Ab 400 [\d.]+ms\n", server.output)
    assert not any(secret in server.output for secret in ("hush", "eyJ", "scrape"))
