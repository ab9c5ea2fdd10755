"""The rules of `same_dice`. test_same_dice_api.py goes through the server."""

from dataclasses import replace

import pytest

from games.rules import conformance, secrecy, wire
from games.rules.samples import Sample
from games.rules.testing import Table
from games.tests.rules.helpers import CHANCE, LUCK

from .. import rules as yahtzee
from ..rules import BOXES, GAME, Roll, Rolled, Score, Scored, YahtzeeOptions

SAME = YahtzeeOptions(same_dice=True)


def played(*moves):
    table = Table(GAME, seats=2, options=SAME, **LUCK)
    for seat, action in moves:
        table.play(seat, action)
    return table


def test_every_seat_gets_seat_zeros_die_in_each_position():
    first = played((1, Roll()), (0, Roll())).state.cards
    assert [card.dice for card in first] == [(4, 2, 6, 6, 2)] * 2
    a, b, c, d, e = CHANCE.draw("roll/0/0/1").dice(5)
    second = played((1, Roll()), (1, Roll((2, 3))), (0, Roll()), (0, Roll((0,)))).state.cards
    assert [card.dice for card in second] == [(4, b, c, d, e), (a, b, 6, 6, e)]


@pytest.mark.parametrize("viewer", [0, None])
def test_another_card_is_blank_but_for_its_count(viewer):
    table = played((1, Roll()), (1, Score("sixes")), (1, Roll()))
    sums = dict.fromkeys(["upper_sub_total", "upper_bonus", "yahtzee_bonus", "total", "rolls"], 0)
    blank = {"boxes": dict.fromkeys(BOXES), "dice": None, "filled": 1, **sums}
    assert wire.dump(table.view(viewer))["cards"][1] == blank
    assert table.view(1).cards[1].total == 12


@pytest.mark.parametrize(
    "end",
    [
        lambda table: table.resign(0),
        lambda table: table.withdraw([0, 1], "timed_out"),
        lambda table: table.halt("voided"),
    ],
)
def test_any_ending_shows_every_card(end):
    table = played((1, Roll()), (1, Score("sixes")))
    end(table)
    assert [table.view(viewer).cards[1].total for viewer in (0, 1, None)] == [12] * 3


def test_a_full_card_is_no_high_score():
    placings = Sample(GAME, SAME, 2, 0).moments[-1].match.placings
    assert [placing.is_high_score for placing in placings] == [False, False]


def test_games_without_the_option_log_and_store_what_they_did_before_it():
    jokers = ("any_box", "forced", "free_choice")
    tables = [(YahtzeeOptions(joker), seats) for joker in jokers for seats in (1, 4, 6)] * 2
    games = [Sample(GAME, *table, seed) for seed, table in enumerate(tables)]
    assert conformance.fingerprint(games) == "eeab9b021dc2e564"
    matches = [moment.match for moment in games[1].moments]
    assert {match.action_audience for match in matches} == {None}
    assert list(matches[-1].dump()["state"]) == ["joker", "cards"]


def shows(field):
    def view(state, seat):
        whole = yahtzee.view(GAME.reveal(state), seat).cards
        pairs = zip(yahtzee.view(state, seat).cards, whole, strict=True)
        return yahtzee.View(tuple(card.but(**{field: getattr(of, field)}) for card, of in pairs))

    return {"view": view}


def announces(kind):
    def apply(*move):
        step = yahtzee.apply(*move)
        [event] = step.events
        fields = {name: getattr(event, name) for name in event.__struct_fields__}
        return replace(step, events=[kind(**fields)]) if isinstance(event, kind) else step

    return {"apply": apply}


def acts_aloud(*move):
    return replace(yahtzee.apply(*move), action_audience=None)


def rolls_the_same_again(state, seat, action, chance):
    chance.draw("again")
    return yahtzee.apply(state, seat, action, chance)


FIELDS = ("boxes", "upper_sub_total", "yahtzee_bonus", "total", "dice", "rolls")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        *((shows(field), "A view shows a secret: `cards`") for field in FIELDS),
        (announces(Rolled), "An event shows a secret.*`rolled"),
        (announces(Scored), "An event shows a secret.*`scored"),
        ({"apply": acts_aloud}, "Give its Step an `action_audience`"),
        ({"apply": rolls_the_same_again}, "drawn twice"),
        ({"shares_draws": lambda options: False}, "drawn twice"),
    ],
)
def test_the_conformance_suite_catches_a_leak(fault, message):
    sample = Sample(replace(GAME, **fault), SAME, 2, 0)
    with pytest.raises(conformance.Nonconforming, match=message):
        [check(sample) for check in conformance.CHECKS]


def test_a_roll_told_to_all_is_caught_by_its_dice():
    with pytest.raises(conformance.Nonconforming, match=r"`rolled\.dice`, to a spec.*at move 1"):
        secrecy.secret_moves_tell_no_draw(Sample(replace(GAME, **announces(Rolled)), SAME, 2, 0))
