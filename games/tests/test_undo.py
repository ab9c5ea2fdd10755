"""Undo through the API: retries, the clock, secrets, the record and the admin."""

import pytest
import time_machine
from django.utils import timezone

from config.tests.api import expect, faulty_fields, play_to_the_end, refusal, start_game
from games.admin import latest_events
from games.models import Game
from games.rules import record, registry
from games.rules.undo import MAX_UNDOS
from games.tests.rules import sorter
from games.tests.test_clocks import seconds_left

CANNOT, STALE = (409, "cannot_undo"), (409, "stale_move")


@pytest.fixture(autouse=True)
def installed(ana, ben, shut_the_box):
    # The tests' copy of the schema has only the built-in games.
    ana.event_hooks = ben.event_hooks = {}
    registry.register(sorter.GAME)
    yield
    registry.unregister(sorter.GAME)


def step(player, game):
    action = player.game(game)["you"]["legal_actions"][0]
    return expect(200, player.move(game, action))["game"]


def undo(player, game, **body):
    return player.post(f"/games/{game}/undo", json=body)


def test_an_undo_is_an_entry_that_is_safe_to_repeat_and_verifies(ana, ben):
    game = start_game("shut_the_box", ana, ben)
    before = ana.game(game)
    assert (before["you"]["can_undo"], refusal(undo(ana, game))) == (False, CANNOT)
    assert step(ana, game)["you"]["can_undo"]
    assert (ben.game(game)["you"]["can_undo"], refusal(undo(ben, game))) == (False, CANNOT)
    assert [refusal(undo(ana, game, move=number)) for number in (0, 2)] == [STALE, STALE]
    assert faulty_fields(undo(ana, game, move="last")) == {"move"}

    undone = expect(200, undo(ana, game, move=1))
    assert (undone["game"]["state"], undone["game"]["you"]) == (
        before["state"],
        before["you"] | {"moves": 2},
    )
    entry = {"seq": 2, "seat": 0, "action": None, "events": [{"type": "undone", "seat": 0}]}
    assert undone["entry"] == entry | {"at": undone["entry"]["at"]}
    assert refusal(ana.move(game, before["you"]["legal_actions"][0], move=1)) == STALE

    step(ana, game)
    again = expect(200, undo(ana, game, move=1))
    assert (again["entry"], again["game"]["seq"]) == (undone["entry"], 3)

    play_to_the_end(game, ana, ben)
    assert refusal(undo(ana, game)) == CANNOT
    assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "completed"


def test_neither_a_step_nor_its_undo_restarts_the_clock(ana, ben):
    with time_machine.travel(timezone.now(), tick=False) as clock:
        game = start_game("sorter", ana, ben, turn_seconds=60)
        clock.shift(20)
        step(ana, game)
        assert seconds_left(ana, game) == [40, 40]
        clock.shift(20)
        expect(200, ana.post(f"/games/{game}/undo"))
        assert seconds_left(ana, game) == [20, 20]


def test_the_undos_of_a_turn_run_out(ana):
    game = ana.send_json("/games", 201, kind="shut_the_box")
    action, game = game["you"]["legal_actions"][0], game["id"]
    for _ in range(MAX_UNDOS):
        ana.move(game, action)
        expect(200, undo(ana, game))
    assert not step(ana, game)["you"]["can_undo"]
    assert expect(409, undo(ana, game))["detail"] == "You have used this turn's 50 undos."


def test_an_undo_does_not_show_a_secret_step(ana, ben):
    game = start_game("sorter", ana, ben)
    step(ana, game)
    undo(ana, game)
    assert [
        (entry["action"], entry["events"]) for entry in ben.everything(f"/games/{game}/log")[1:]
    ] == [
        ({"type": "hidden"}, []),
        (None, [{"type": "undone", "seat": 0}]),
    ]


def test_staff_are_told_of_an_undo_and_their_board_leaves_the_step_out(ana, ben, staff):
    game = start_game("shut_the_box", ana, ben)
    step(ana, game)
    undo(ana, game)
    assert "ana took a step back." in staff.get(f"/admin/games/game/{game}/change/").text
    shown = latest_events(Game.objects.get(pk=game))
    assert [event["type"] for event in shown] == ["rolled", "started"]
