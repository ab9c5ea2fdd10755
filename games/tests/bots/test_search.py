"""The expert that a game gets when it has none of its own."""

import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import four_in_a_row as four
from games.bots import arena, search
from games.rules import Data, IllegalAction, Outcome, Step, registry
from games.rules.engine import Match
from games.rules.samples import SeededChance
from games.tests.rules import auction
from games.tests.rules.auction import Bid


def move(match, seat, seed=0, steps=300):
    question = search.pose(match, seat, np.random.default_rng(seed))
    return search.answer(question, steps, math.inf)


def begin(game, seats=2, secret=0):
    return Match.start(game, game.options(), seats, SeededChance(secret)).match


def after(*columns):
    match = Match(four.GAME, 2, four.State(0))
    for column in columns:
        match = match.play(match.awaited[0], four.Drop(column), SeededChance(0)).match
    return match


def test_it_takes_a_win_and_blocks_a_loss():
    assert move(after(0, 6, 0, 6, 0, 5), 0, steps=1000) == four.Drop(0)
    assert move(after(0, 6, 0, 6, 0), 1, steps=3000) == four.Drop(0)


def test_hidden_cards_do_not_change_its_move():
    match = begin(registry.get("cucumbers"), 3)
    [seat] = match.awaited
    hands = tuple(
        hand if other == seat else (15,) * 7 for other, hand in enumerate(match.state.hands)
    )
    stacked = replace(match, state=match.state.but(hands=hands))
    moves = [[move(each, seat, seed) for seed in range(4)] for each in (match, stacked)]
    assert moves[0] == moves[1]
    assert len(set(moves[0])) > 1, "So short a search is swayed by any change in what it is given."


def test_the_search_is_handed_no_sealed_bid_and_nothing_that_is_hidden_from_all():
    states = auction.State((None, 0, 1, 0), 5), auction.State((None, 3, 3, 2), 900)
    first, second = (
        search.pose(Match(auction.GAME, 4, state), 0, np.random.default_rng(1)) for state in states
    )
    assert first == second


class Call(Data, frozen=True):
    right: bool | None = None


CALL_THE_DIE = replace(
    four.GAME,
    kind="call",
    state=Call,
    start=lambda options, seats, chance: Step(Call()),
    legal_actions=lambda state, seat: four.DROPS[1:] if state.right is None and not seat else [],
    apply=lambda state, seat, call, chance: Step(
        Call(chance.draw("die").dice(1) == (call.column,))
    ),
    outcome=lambda state: Outcome([bool(state.right), not state.right]),
)


def test_a_coming_die_does_not_change_its_move():
    secrets = range(12)
    assert len({SeededChance(secret).draw("die").dice(1) for secret in secrets}) > 3
    assert len({move(begin(CALL_THE_DIE, secret=secret), 0) for secret in secrets}) == 1
    tally = arena.contest(CALL_THE_DIE, four.Options(), [arena.Searcher(30)] * 2, 60)
    assert np.mean(tally.wins) < 0.4


@pytest.mark.parametrize("teams", [(0, 1, 0, 1), (0, 0, 0, 0)])
def test_it_gives_up_points_so_that_its_side_wins(teams):
    def outcome(state):
        modest = state.bids[0] == 0
        return Outcome([state.bids[0], 5, 9 * modest, 5], won=modest or any(teams))

    game = replace(auction.GAME, outcome=outcome)
    match = Match(game, 4, auction.State((None,) * 4, 0), teams=teams)
    assert {move(match, 0, seed) for seed in range(3)} == {Bid(0)}


def test_only_a_game_with_disguise_or_with_no_secret_is_searched():
    def view(state, seat):
        return state.but(luck=0)

    hidden_from_all = replace(auction.GAME, disguise=None, view=view)
    broken = replace(four.GAME, kind="broken", apply=None)
    games = four.GAME, auction.GAME, hidden_from_all, broken
    assert [search.suits(game) for game in games] == [True, True, False, False]


def test_a_secret_that_the_samples_missed_stops_the_search():
    def view(state, seat):
        return state.but(discs=()) if state.heights == (6, 0, 0, 0, 0, 0, 0) else state

    game = replace(four.GAME, view=view)
    assert search.suits(game)
    assert search.pose(replace(after(*[0] * 6), game=game), 0, np.random.default_rng()) is None


def test_steps_and_time_each_bound_a_game_that_never_ends():
    applied = []

    def apply(state, seat, action, chance):
        applied.append(action)
        return Step(state)

    question = search.pose(begin(replace(CALL_THE_DIE, apply=apply)), 0, np.random.default_rng())
    assert search.answer(question, 10**9, 0) in four.DROPS
    assert not applied
    search.answer(question, 1000, math.inf)
    assert len(applied) == 1000


def test_it_avoids_a_listed_action_that_is_refused():
    def apply(state, seat, action, chance):
        if action.column != 4:
            raise IllegalAction("Fill this in first.")
        return Step(Call(False))

    assert move(begin(replace(CALL_THE_DIE, apply=apply)), 0) == four.Drop(4)
