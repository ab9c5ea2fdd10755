import pytest
from parlour_spades.bots import easy, likely_tricks
from parlour_spades.rules import GAME, Bid, Table, Terms, playable, scored, winning

from games.bots import arena
from games.bots.interface import at_random
from games.rules import conformance, testing


def test_the_rules_conform():
    conformance.check(GAME)
    assert conformance.warnings(GAME) == []


def test_a_bid_is_hidden_even_from_a_partner_until_all_are_in():
    table = testing.Table(GAME)
    for seat in (2, 0, 3):
        table.play(seat, Bid(seat + 1))
    assert table.view(0).bids == (1, None, None, None)
    table.play(1, Bid(0))
    assert table.view(None).bids == (1, 0, 3, 4)


@pytest.mark.parametrize(
    ("trick", "winner"), [("9D AH TD 2D", 2), ("AH KH 2S 3C", 2), ("AH 3S 2S KS", 3)]
)
def test_the_highest_spade_wins_or_else_the_highest_of_the_suit_led(trick, winner):
    assert winning(tuple(trick.split())) == winner


def test_suit_is_followed_and_spades_are_not_led_until_broken():
    table, hand = Table(1, 1, 0), ("2D", "3H", "AS")
    assert playable(table, hand) == ("2D", "3H")
    assert playable(table, ("AS",)) == ("AS",)
    assert playable(table.but(broken=True), hand) == hand
    assert playable(table.but(trick=("KH",)), hand) == ("3H",)
    assert playable(table.but(trick=("KC",)), hand) == hand


@pytest.mark.parametrize(
    ("bids", "taken", "bags", "scores", "bags_after"),
    [
        ((3, 4, 2, 4), (4, 3, 3, 3), (0, 0), (52, -80), (2, 0)),
        ((0, 0, 6, 6), (0, 1, 7, 5), (0, 0), (161, -40), (1, 0)),
        ((3, 3, 2, 3), (4, 3, 3, 3), (9, 9), (-48, 60), (1, 9)),
    ],
)
def test_contracts_nils_and_bags_are_scored(bids, taken, bags, scores, bags_after):
    after = scored(Table(1, 1, 0, bags=bags, taken=taken), bids)
    assert (after.scores, after.bags) == (scores, bags_after)


@pytest.mark.parametrize(
    ("hand", "tricks"),
    [
        ("2D 3D 4D 5D 2C 3C 4C 2H 3H 4H 5H 2S 3S", 1),
        ("KD 2C 3C 4C AC 2H 3H 4H 5H KH 2S 3S QS", 3),
        ("AD 2D 2C 3C 2H 3H 4H 2S 3S 4S 5S KS AS", 6),
    ],
)
def test_the_easy_bot_bids_its_likely_tricks_and_never_nil(hand, tricks):
    assert likely_tricks(tuple(hand.split())) == tricks


def test_easy_partners_make_their_contracts_and_beat_random_cards():
    def random_cards(situation, rng):
        bidding = None in situation.view.bids
        return (easy if bidding else at_random)(situation, rng)

    tally = arena.contest(GAME, Terms(deals=1), [easy, random_cards] * 2, 60)
    assert sum(score > 0 for score in tally.scores) >= 54
    # Each partner is credited with half of a win.
    assert 2 * sum(tally.wins) >= 36
