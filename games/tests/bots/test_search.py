"""The expert that a game gets when it has none of its own."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import four_in_a_row as four
from games.bots import arena, roster, search
from games.bots.interface import Bots, at_random
from games.bots.search.traits import SAMPLE_MOVES, traits_of
from games.bots.search.worlds import Luck, World
from games.catalog.yahtzee import rules as yahtzee
from games.rules import Data, IllegalAction, Outcome, Step, registry
from games.rules.engine import Match
from games.rules.samples import SeededChance, samples
from games.tests.rules import auction
from games.tests.rules.auction import Bid

NO_BOTS = Bots(easy=at_random)


def pose(match, seat=0, seed=0):
    return search.pose(match, match.game.options(), seat, np.random.default_rng(seed))


def move(match, seat, seed=0, steps=300, bots=NO_BOTS):
    return search.answer(pose(match, seat, seed), bots, steps, math.inf)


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
    first, second = (pose(Match(auction.GAME, 4, state)) for state in states)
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
    assert pose(replace(after(*[0] * 6), game=game)) is None


def test_steps_and_time_each_bound_a_game_that_never_ends():
    applied = []

    def apply(state, seat, action, chance):
        applied.append(action)
        return Step(state)

    question = pose(begin(replace(CALL_THE_DIE, apply=apply)))
    assert search.answer(question, NO_BOTS, 10**9, 0) in four.DROPS
    assert len(applied) == SAMPLE_MOVES, "Only the first decision plays the sample games."
    applied.clear()
    search.answer(question, NO_BOTS, 1000, math.inf)
    assert len(applied) == 1000


def test_it_avoids_a_listed_action_that_is_refused():
    def apply(state, seat, action, chance):
        if action.column != 4:
            raise IllegalAction("Fill this in first.")
        return Step(Call(False))

    assert move(begin(replace(CALL_THE_DIE, apply=apply)), 0) == four.Drop(4)


@pytest.mark.parametrize("kind", ["cucumbers", "pig", "yahtzee"])
def test_an_imagined_game_ends_where_and_as_the_engine_says(kind):
    for sample in samples(registry.get(kind), seeds=1)[-3:]:
        start, *moments = sample.moments
        world = World(start.match, sample.options, 0, SeededChance(sample.seed))
        for seat, action, match, _ in moments:
            assert world.actions == start.match.legal_actions(world.mover) != []
            world.mover = seat
            world.play(action)
            start = start._replace(match=match)
        assert (world.over, world.state) == (True, match.state)
        by_result = [sum(other > own for other in world.results()) + 1 for own in world.results()]
        assert by_result == [placing.rank for placing in match.placings]


def test_imagined_luck_repeats_by_its_label_and_is_fair():
    assert Luck(1).draw("a").dice(9) == Luck(1).draw("a").dice(9) != Luck(1).draw("b").dice(9)
    faces = Counter(Luck(1).draw("dice").dice(6000))
    orders = Counter(tuple(Luck(seed).draw("deck").shuffled("abc")) for seed in range(6000))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert all(900 < count < 1100 for count in (*faces.values(), *orders.values()))


def test_it_learns_what_a_game_is_like():
    def like(game, seats=2):
        traits = traits_of(game, game.options(), seats, NO_BOTS)
        return traits.suits_a_tree, np.sign(traits.point_worth), traits.scoring_actions

    assert like(four.GAME) == (True, 1, set())
    assert like(registry.get("cucumbers")) == (False, -1, set())
    assert like(yahtzee.GAME, 1) == (False, 1, {yahtzee.Score})
    assert not like(auction.GAME, 4)[0]
    assert not like(CALL_THE_DIE)[0]


def with_dice(dice, rolls, open_boxes=yahtzee.BOXES):
    boxes = {box: None if box in open_boxes else 0 for box in yahtzee.BOXES}
    return Match(yahtzee.GAME, 1, yahtzee.State("any_box", (yahtzee.Card(boxes, 0, dice, rolls),)))


def test_it_considers_what_a_template_stands_for():
    match = with_dice((6, 6, 2, 6, 6), 2, ["sixes"])
    assert move(match, 0, steps=2000, bots=roster.bots_of("yahtzee")) == yahtzee.Roll((0, 1, 3, 4))


def test_it_does_not_take_a_zero_for_a_free_new_turn():
    match = with_dice((1, 2, 2, 4, 6), 3, ["sixes", "large_straight", "full_house"])
    moves = {move(match, 0, seed, steps=400) for seed in range(3)}
    assert moves == {yahtzee.Score("sixes")}


def test_it_imagines_the_others_playing_as_the_games_easy_bot():
    def outcome(state):
        return Outcome([int(state.bids[0] == state.bids[1] is not None), 0] * 2)

    match = Match(replace(auction.GAME, outcome=outcome), 4, auction.State((None,) * 4, 0))
    for amount in range(4):
        assert move(match, 0, bots=Bots(easy=lambda *_, amount=amount: Bid(amount))) == Bid(amount)


def lottery(edges):
    """Each bid wins its edge, and a prize of its own that is mostly luck."""

    def apply(state, seat, bid, chance):
        prize = edges[bid.amount] + chance.draw(f"prize/{bid.amount}").below(100)
        return Step(state.but(bids=(prize, 50, 0, 50)))

    game = replace(
        auction.GAME,
        legal_actions=lambda state, seat: map(Bid, range(len(edges) * (state.bids[0] is None))),
        apply=apply,
    )
    return begin(game, 4)


@pytest.mark.parametrize(("best", "edge"), [(0, 10), (5, 90)])
def test_it_leaves_the_easy_bots_choice_for_a_clear_gain_and_not_for_luck(best, edge):
    match = lottery([edge * (amount == best) for amount in range(8)])
    bots = Bots(easy=lambda *_: Bid(0))
    moves = Counter(move(match, 0, seed, steps=150, bots=bots) for seed in range(40))
    assert moves[Bid(best)] >= 28


def test_with_more_actions_than_steps_it_takes_the_best_that_it_tried():
    game = replace(
        auction.GAME,
        legal_actions=lambda state, seat: map(Bid, range(5000 * (state.bids[0] is None))),
        apply=lambda state, seat, bid, chance: Step(state.but(bids=(bid.amount, 0, 0, 0))),
    )
    assert move(begin(game, 4), 0, steps=200).amount > 4500


def test_a_game_too_long_to_finish_is_judged_as_it_stands():
    def apply(state, seat, bid, chance):
        first = bid.amount if state.bids[0] is None else state.bids[0]
        return Step(state.but(bids=(first, 2, 0, 2)))

    endless = replace(
        auction.GAME,
        legal_actions=lambda state, seat: map(Bid, range(4)),
        apply=apply,
        outcome=lambda state: Outcome([0] * 4, merits=[bid or 0 for bid in state.bids]),
    )
    assert {move(begin(endless, 4), 0, seed, steps=2000) for seed in range(3)} == {Bid(3)}
