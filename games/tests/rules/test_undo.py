"""Taking steps back in the engine, and what the checks refuse to call undoable."""

import json
from dataclasses import replace

import numpy as np
import pytest
from parlour_shut_the_box import rules as box

from games.bots import analysis, search
from games.rules import (
    Action,
    Data,
    IllegalAction,
    Outcome,
    Step,
    conformance,
    record,
    replaced,
    wire,
)
from games.rules.engine import Match
from games.rules.samples import SeededChance
from games.rules.testing import Table
from games.rules.undo import MAX_UNDOS
from games.tests.rules import sorter


class Count(Data, frozen=True):
    total: int = 0


class Add(Action, frozen=True):
    amount: int = 1
    undoable: bool = True
    draws: bool = False
    out: tuple[int, ...] = ()


def add(state, seat, action, chance):
    if action.draws:
        chance.draw("die")
    return Step(Count(state.total + action.amount), out=action.out, undoable=action.undoable)


# Every seat may add to one total at any time, until that is negative.
COUNTER = replace(
    sorter.GAME,
    seats=range(3, 4),
    state=Count,
    actions=[Add],
    start=lambda terms, seats, chance: Step(Count()),
    legal_actions=lambda state, seat: [Add()] if state.total >= 0 else [],
    apply=add,
    view=lambda state, seat: state,
    outcome=lambda state: Outcome([state.total] * 3),
    disguise=None,
)


@pytest.fixture
def table():
    return Table(COUNTER)


def use_up_undos(table, seat):
    for _ in range(MAX_UNDOS):
        table.play(seat, Add())
        table.undo(seat)


def replayed(table):
    return record.replay(table.game, table.options, table.seats, SeededChance(0), table.log)


def test_steps_are_taken_back_one_by_one_as_far_as_one_that_stands(table):
    for action in (Add(1), Add(10, undoable=False), Add(100), Add(1000)):
        table.play(0, action)
    assert [table.match.can_undo(seat) for seat in range(3)] == [True, False, False]
    assert (table.undo(0), table.state.total) == ([{"type": "undone", "seat": 0}], 111)
    table.undo(0)
    assert (table.state.total, table.match.can_undo(0)) == (11, False)
    with pytest.raises(IllegalAction, match="no step to take back"):
        table.undo(0)


@pytest.mark.parametrize(
    "then",
    [
        lambda table: table.play(0, Add(draws=True)),
        lambda table: table.play(0, Add(out=(0,))),
        lambda table: table.play(0, Add(-5)),
        lambda table: table.play(1, Add(undoable=False)),
        lambda table: (table.play(1, Add()), table.undo(1)),
        lambda table: table.resign(2),
        lambda table: table.halt("voided"),
    ],
    ids=["chance", "not awaited", "the end", "a move", "an undo", "resigning", "voiding"],
)
def test_what_leaves_nothing_to_undo(table, then):
    table.play(0, Add())
    then(table)
    assert not table.match.can_undo(0)
    assert "trail" not in table.match.dump()


def test_an_undo_brings_back_a_seat_that_its_step_knocked_out(table):
    table.play(0, Add(out=(2,)))
    table.play(0, Add())
    table.undo(0)
    assert table.awaited == [0, 1]
    table.undo(0)
    assert table.awaited == [0, 1, 2]


def test_only_a_seats_own_final_step_gives_it_more_undos(table):
    use_up_undos(table, 0)
    use_up_undos(table, 1)
    table.play(1, Add(undoable=False))
    table.play(0, Add())
    with pytest.raises(IllegalAction, match="used its 50 undos"):
        table.undo(0)
    table.play(0, Add(undoable=False))
    use_up_undos(table, 0)


def test_a_long_run_of_steps_is_stored_in_bounded_room_and_undone_from_storage(table):
    for _ in range(3 * MAX_UNDOS):
        table.play(0, Add())
    match = table.match
    assert len(match.dump()["trail"]["actions"]) == MAX_UNDOS
    while match.can_undo(0):
        match = Match.load(COUNTER, json.loads(json.dumps(match.undo(0).match.dump())))
    assert match.state.total == 2 * MAX_UNDOS


def test_a_log_with_undos_replays_and_a_forged_undo_does_not(table):
    table.play(0, Add(5))
    table.undo(0)
    assert [match.state.total for _, match in replayed(table)] == [0, 5, 0]
    table.log.append(table.log[-1] | {"seq": 3})
    with pytest.raises(record.Tampered, match=r"Entry 3 .* no step to take back"):
        list(replayed(table))


def test_the_analysis_judges_only_the_steps_that_stand(table):
    class MoreIsBetter:
        def value(self, table, situation):
            return situation.view.total

        def worth(self, table, situation):
            return {Add(amount): situation.view.total + amount for amount in (1, 2)}

    table.play(0, Add(1))
    table.undo(0)
    table.play(0, Add(2))
    report, *_ = analysis.analyse(MoreIsBetter(), None, table.options, replayed(table))
    assert [(decision.seq, decision.loss) for decision in report.decisions] == [(3, 0)]
    assert report.course == [(0, 0), (3, 2)]


def test_the_search_is_handed_no_earlier_state_and_keeps_none():
    table = Table(sorter.GAME)
    table.play(0, table.legal_actions(0)[0])
    guess = search.pose(table.match, table.options, 1, np.random.default_rng(0)).guess
    after = guess.play(1, guess.legal_actions(1)[0], SeededChance(0)).match
    assert (guess.trail, after.trail) == (None, None)


def test_secret_steps_may_be_undoable():
    conformance.check(sorter.GAME)


def all_undoable(*move):
    return replace(box.apply(*move), undoable=True)


def stopping_is_undoable(*move):
    return replace(sorter.apply(*move), undoable=True)


def showing(card_of):
    def apply(state, seat, action, chance):
        step = sorter.apply(state, seat, action, chance)
        shown = card_of(state, seat, action) if step.undoable else None
        return replace(step, state=step.state.but(shown=shown))

    return apply


def only_low_cards_are_undoable(state, seat, action, chance):
    step = sorter.apply(state, seat, action, chance)
    return replace(step, undoable=wire.dump(action).get("card", 99) < 10)


shows_its_card = showing(lambda state, seat, action: action.card)


def plays_face_up(*move):
    return replace(shows_its_card(*move), action_audience=None)


peeks = showing(lambda state, seat, action: (*state.hands[1 - seat], *state.aside[1 - seat])[0])
# Nobody sees the hands, so no view gives away that the game needs a `disguise`.
BLIND = {
    "legal_actions": lambda state, seat: [] if state.stopped[seat] else [Add(), sorter.Stop()],
    "apply": lambda state, seat, action, chance: (
        Step(state.but(stopped=replaced(state.stopped, seat, True)))
        if action == sorter.Stop()
        else Step(state.but(shown=state.hands[0][0]), undoable=True)
    ),
    "actions": [Add, sorter.Stop],
    "view": lambda state, seat: sorter.view(state, None),
    "disguise": None,
}


@pytest.mark.parametrize(
    ("game", "fault", "message"),
    [
        (box, {"apply": all_undoable}, r"EndTurn\(\) at move \d+ .* but it draws chance"),
        (sorter, {"apply": stopping_is_undoable}, r"Stop\(\) .* not awaited after it"),
        (sorter, {"apply": peeks}, "undoable step .* shows a secret.* `shown`"),
        (sorter, {"apply": shows_its_card}, "undoable step .* shows a secret.* `shown`"),
        (sorter, {"apply": plays_face_up}, "undoable step .* shows a secret.* `action`"),
        (sorter, BLIND, "undoable step .* shows a secret.* `shown`"),
        (sorter, {"apply": only_low_cards_are_undoable}, "Only some secret actions"),
    ],
)
def test_a_step_that_cannot_fairly_be_undone_is_caught(game, fault, message):
    with pytest.raises(conformance.Nonconforming, match=message):
        conformance.check(replace(game.GAME, **fault))
