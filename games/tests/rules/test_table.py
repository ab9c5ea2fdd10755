import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from games.catalog.cucumbers import GAME as CUCUMBERS
from games.catalog.pig import GAME as PIG
from games.catalog.pig.rules import End, Hold, Roll
from games.catalog.yahtzee import GAME as YAHTZEE
from games.rules import IllegalAction, Step, wire
from games.rules.samples import Sample
from games.rules.testing import Table


def first_to_move(**options):
    table = Table(PIG, options=options)
    table.arrange(turn=0)
    return table


def test_fixed_dice_come_in_order_and_then_luck_goes_on():
    loaded, fair = first_to_move(), first_to_move()
    loaded.next_dice(6, 1, 2)
    rolls = [loaded.play(0, Roll())[0]["dice"] for _ in range(3)]
    lucky = [fair.play(0, Roll())[0]["dice"] for _ in range(3)]
    assert rolls == [[6, 1], [2, lucky[1][1]], lucky[2]]


def test_dice_can_be_fixed_for_the_start():
    def start(options, seats, chance):
        return Step(PIG.state(options, turn=0, dice=chance.draw("opening").dice(2)))

    assert Table(replace(PIG, start=start), dice=[5, 2]).state.dice == (5, 2)


def test_a_refused_move_changes_nothing_and_uses_no_dice():
    def apply(state, seat, action, chance):
        chance.draw("early").dice(2 if action == End() else 0)
        return PIG.apply(state, seat, action, chance)

    table = Table(replace(PIG, apply=apply))
    table.next_dice(3, 4)
    with pytest.raises(IllegalAction, match="casual"):
        table.play(table.awaited[0], End())
    table.play(table.awaited[0], {"type": "roll"})
    assert (table.state.dice, len(table.log)) == ((3, 4), 2)


def test_a_seed_deals_as_it_does_in_check_game():
    start, *moves = Sample(CUCUMBERS, CUCUMBERS.options(), 3, seed=7).moments
    table = Table(CUCUMBERS, seats=3, seed=7)
    for move in moves:
        table.play(move.seat, move.action)
    assert [entry["events"] for entry in table.log] == [m.events for m in (start, *moves)]


def test_a_records_secret_gives_its_game():
    record = json.loads((Path(__file__).parents[1] / "records/pig.json").read_text())
    luck = {name: record["fairness"][name] for name in ("secret", "nonces")}
    table = Table(PIG, options=record["options"], **luck)
    for entry in record["log"][1:]:
        assert table.play(entry["seat"], entry["action"]) == entry["events"]
    assert table.scores == [seat["score"] for seat in record["seats"]]


def test_a_seat_is_shown_only_its_own_events():
    table = Table(CUCUMBERS)
    hidden = [event["visible_to"] for event in table.events(1) if "visible_to" in event]
    assert hidden == [[1]]
    assert table.events(None) == wire.visible(table.log[0]["events"], None)


def test_the_log_says_who_may_see_an_action():
    table = Table(YAHTZEE, seats=2, options={"same_dice": True})
    table.play(1, {"type": "roll"})
    assert table.log[-1]["audience"] == [1]


def test_an_undoable_step_can_be_taken_back():
    def apply(state, seat, action, chance):
        return Step(state.but(round_score=5), undoable=True)

    table = Table(replace(PIG, apply=apply), options={"casual": True})
    table.play(0, Hold())
    assert table.undo(0) == [{"type": "undone", "seat": 0}]
    assert (table.state.round_score, len(table.log)) == (0, 3)


def test_resigning_gives_a_result():
    table = Table(PIG)
    assert (table.over, table.ranks) == (False, [])
    table.resign(0)
    assert (table.over, table.ranks, table.awaited) == (True, [2, 1], [])


def test_seats_can_leave_together_and_a_game_can_be_voided():
    table = Table(CUCUMBERS, seats=3)
    table.withdraw([0, 2], "timed_out")
    assert (table.ranks, table.log[-1]["seat"]) == ([2, 1, 2], None)
    table.halt("voided")
    assert (table.over, table.ranks) == (True, [])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda table: Table(PIG, seats=3), "Pig cannot have 3 seats. It takes: 2."),
        (lambda table: Table(PIG, options={"goal": 5}), "the fields are: winning_score"),
        (lambda table: table.next_dice(7), "A die shows 1 to 6, and not 7."),
        (lambda table: table.view(-1), "There is no seat -1. The seats are 0 to 1."),
        (lambda table: table.play(0, Hold), "not its class: Hold()."),
        (lambda table: table.play(0, {"type": "leap"}), "one of: roll, hold, end."),
        (lambda table: table.play(1, Hold()), "The awaited seats are [0]."),
        (lambda table: table.arrange(points=3), "no field 'points'"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises((ValueError, TypeError, IllegalAction), match=re.escape(message)):
        mistake(first_to_move())
