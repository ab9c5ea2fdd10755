from datetime import datetime
from functools import partial
from uuid import UUID

import pytest
import time_machine
from django.utils import timezone

from config.tests.api import Api, at_once, expect, on_turn, start_game
from core.jobs.registry import jobs
from games.models import Game
from games.rules import record
from games.services import clocks
from games.services.mover import Command, move_one
from leaderboard.models import Result


@pytest.fixture
def clock(ana, ben, cleo):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


def sweep():
    jobs()["clocks"].drain()


def seconds_left(player, game):
    deadlines = [seat["deadline"] for seat in player.game(game)["seats"]]
    return [
        d and round((datetime.fromisoformat(d) - timezone.now()).total_seconds()) for d in deadlines
    ]


def ending(player, game_id):
    game = player.game(game_id)
    return game["end_reason"], [seat["rank"] for seat in game["seats"]]


def test_a_clock_restarts_at_its_own_moves_only(clock, ana, ben):
    game = start_game("yahtzee", ana, ben, turn_seconds=60)
    clock.shift(40)
    ana.move(game, "roll")
    assert seconds_left(ana, game) == [60, 20]
    clock.shift(19)
    sweep()
    assert ending(ana, game) == (None, [None, None])
    clock.shift(100)
    sweep()
    assert ending(ana, game) == ("timed_out", [1, 2])
    assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "timed_out"


def test_a_clock_starts_when_its_seat_becomes_awaited(clock, ana, ben):
    game = start_game("pig", ana, ben, turn_seconds=60, options={"casual": True})
    clock.shift(40)
    assert seconds_left(ana, game) == [20, None]
    ana.move(game, "hold")
    assert seconds_left(ana, game) == [None, 60]


def test_seats_with_one_deadline_go_together(clock, ana, ben, cleo):
    nobody_moves = start_game("yahtzee", ana, ben, turn_seconds=5)
    one_moves = start_game("yahtzee", ana, ben, cleo, turn_seconds=5)
    clock.shift(1)
    cleo.move(one_moves, "roll")
    clock.shift(4.1)
    sweep()
    assert ending(ana, nobody_moves) == ("abandoned", [None, None])
    assert ending(ana, one_moves) == ("timed_out", [2, 2, 1])
    assert Result.objects.count() == 3


def test_never_taking_the_last_turn_is_a_loss(clock, ana, ben):
    game = start_game("yahtzee", ana, ben, turn_seconds=5)
    while actions := ana.game(game)["you"]["legal_actions"]:
        ana.move(game, actions[-1])
    assert seconds_left(ana, game) == [None, 5]
    clock.shift(6)
    sweep()
    assert ending(ana, game) == ("timed_out", [1, 2])


def test_an_outage_stops_the_clocks(clock, ana, ben):
    game = start_game("yahtzee", ana, ben, turn_seconds=10)
    for _ in range(4):
        clock.shift(1)
        clocks.beat()
    clock.shift(500)
    sweep()
    clocks.beat()
    sweep()
    assert seconds_left(ana, game) == [6, 6]
    ana.move(game, "roll")
    assert seconds_left(ana, game) == [10, 6]
    for _ in range(7):
        clock.shift(1)
        clocks.beat()
    sweep()
    assert ending(ana, game) == ("timed_out", [1, 2])


@pytest.mark.parametrize("step", [3600, -3600])
def test_a_stepped_clock_times_nobody_out_and_outages_still_count(clock, ana, ben, step):
    def left():
        found = Game.objects.get(pk=game)
        return [round((found.deadline_of(s) - timezone.now()).total_seconds()) for s in (0, 1)]

    game = start_game("yahtzee", ana, ben, turn_seconds=10)
    for _ in range(4):
        clock.shift(1)
        clocks.beat()
    clock.shift(step)
    move_one(Command(UUID(game), 0, {"type": "roll"}))
    for outage in (0, 500):
        clock.shift(outage)
        sweep()
        clocks.beat()
        sweep()
        assert left() == [10, 6]
    for _ in range(7):
        clock.shift(1)
        clocks.beat()
    sweep()
    assert Game.objects.get(pk=game).end_reason == "timed_out"


def test_one_bad_row_does_not_stall_the_rest(clock, ana, ben, caplog):
    bad = start_game("pig", ana, ben, turn_seconds=5)
    good = start_game("pig", ana, ben, turn_seconds=6)
    Game.objects.filter(pk=bad).update(stored_match={})
    clock.shift(7)
    sweep()
    assert ending(ana, good)[0] == "timed_out"
    assert (clocks.overdue(10), bad in caplog.text) == ([], True)


def test_a_winning_move_a_resignation_and_two_sweeps_give_one_result(transactional_db):
    players = Api.new_user(), Api.new_user()
    for number in range(1, 4):
        game = start_game("pig", *players, turn_seconds=5)
        while (mover := on_turn(game, *players)[0]).game(game)["state"]["round_score"] < 100:
            expect(200, mover.move(game, "roll"))
        with time_machine.travel(timezone.now().timestamp() + 6):
            resign = partial(mover.post, f"/games/{game}/resign")
            at_once(sweep, partial(mover.move, game, "hold"), resign, sweep)
        log = mover.everything(f"/games/{game}/log")
        assert [e["type"] for entry in log for e in entry["events"]].count("finished") == 1
        assert mover.fetch(f"/users/{mover.name}/stats")["kinds"]["pig"]["played"] == number
