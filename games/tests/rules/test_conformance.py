"""Every registered game conforms, and the suite catches each kind of broken game."""

import itertools
from dataclasses import replace

import pytest

from games.catalog.cucumbers import rules as cucumbers
from games.catalog.pig import rules as pig
from games.rules import IllegalAction, Outcome, Step, conformance, registry
from games.tests.rules import auction


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [*registry.every_version(), auction.GAME], ids=lambda game: game.kind
)
def test_the_game_conforms(game):
    conformance.check(game)
    assert conformance.warnings(game) == []


def never_ends(state, seat, action, chance):
    return Step(state)


def refuses_holds(state, seat, action, chance):
    if action == pig.Hold():
        raise IllegalAction("No.")
    return pig.apply(state, seat, action, chance)


def hides_rolling(state, seat):
    return [a for a in pig.legal_actions(state, seat) if a != pig.Roll() or not state.round_score]


def keeps_a_list(state, seat, action, chance):
    step = pig.apply(state, seat, action, chance)
    return replace(step, state=step.state.but(dice=[1, 2]))


def reuses_a_label(state, seat, action, chance):
    chance.draw("again")
    return pig.apply(state, seat, action, chance)


def depends_on_the_outside(state, seat, action, chance, calls=itertools.count()):  # noqa: B008
    return replace(pig.apply(state, seat, action, chance), events=[pig.FirstTurn(next(calls))])


def shows_a_hand(state, seat):
    return cucumbers.view(state, 0)


def announces_the_deal(options, seats, chance):
    step = cucumbers.start(options, seats, chance)
    return replace(step, events=[cucumbers.Played(0, step.state.hands[0][-3], False)])


def announces_a_card(state, seat, action, chance):
    step = cucumbers.apply(state, seat, action, chance)
    return replace(step, events=[cucumbers.Played(seat, state.hands[seat][0], False)])


def bids_aloud(*move):
    return replace(auction.apply(*move), action_audience=None)


def opens_bids_early(*move):
    step = auction.apply(*move)
    return replace(step, events=[auction.Opened(tuple(bid or 0 for bid in step.state.bids))])


def opens_more_than_the_bids(state, *move):
    step = auction.apply(state, *move)
    return replace(step, events=[auction.Opened((*e.bids, state.luck)) for e in step.events])


@pytest.mark.parametrize(
    ("game", "fault", "message"),
    [
        (pig, {"apply": never_ends}, "goes on past"),
        (pig, {"outcome": lambda state: Outcome([1, 2, 3])}, "scores are not one whole number"),
        (pig, {"outcome": lambda state: Outcome([1, 2], [0.5, 1])}, "merits are not one whole"),
        (pig, {"outcome": lambda state: Outcome([1, 2], high_scorers=[2])}, "not all seats"),
        (pig, {"apply": refuses_holds}, "was refused"),
        (pig, {"legal_actions": hides_rolling}, "not listed"),
        (pig, {"apply": keeps_a_list}, "JSON changes `dice`"),
        (pig, {"events": []}, "lacks"),
        (pig, {"apply": depends_on_the_outside}, "does not replay"),
        (pig, {"apply": reuses_a_label}, "drawn twice"),
        (pig, {"playthrough": "0"}, "no longer matches"),
        (cucumbers, {"view": shows_a_hand}, "A view shows a secret"),
        (cucumbers, {"start": announces_the_deal}, "An event shows a secret"),
        (cucumbers, {"apply": announces_a_card}, "An event shows a secret"),
        (cucumbers, {"disguise": None}, "needs a `disguise`"),
        (cucumbers, {"withdraw": None}, "needs a `withdraw`"),
        (auction, {"apply": bids_aloud}, r"`bids`, to a spectator, at move 1.*action_aud.*seed 0"),
        (auction, {"apply": opens_bids_early}, "An event shows a secret: `opened.bids`"),
        (auction, {"apply": opens_more_than_the_bids}, "An event shows a secret: .* at move 4"),
        (auction, {"view": lambda state, seat: state}, "A view shows a secret: `luck`"),
        (auction, {"sides": lambda terms, seats: [0, 1]}, "`sides` does not give"),
    ],
)
def test_a_broken_game_is_caught(game, fault, message):
    with pytest.raises(conformance.Nonconforming, match=message):
        conformance.check(replace(game.GAME, **fault))


def test_a_failure_gives_its_line_and_the_command_that_opens_its_game():
    def apply(state, seat, action, chance):
        return {"double_six": pig.apply}[state.options.bust](state, seat, action, chance)

    with pytest.raises(conformance.Nonconforming) as failure:
        conformance.check(replace(pig.GAME, apply=apply))
    problem, advice = str(failure.value).splitlines()
    assert problem.startswith("KeyError('any_one') was raised in apply, line ")
    assert advice.endswith("parlour dev pig --seed 1")


@pytest.mark.parametrize("field", ["bids", "luck"])
def test_a_disguise_that_leaves_a_hidden_field_alone_is_warned_of(field):
    def forgetful(state, viewer, chance):
        return auction.disguise(state, viewer, chance).but(**{field: getattr(state, field)})

    [warning] = conformance.warnings(replace(auction.GAME, disguise=forgetful))
    assert f"never changes the hidden field `{field}`" in warning
