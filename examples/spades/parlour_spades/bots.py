"""The easy bot. It bids its likely tricks and plays by rules of thumb, with no memory for cards."""

import numpy as np

from games.bots.interface import Bots, Situation
from games.rules import Action

from .rules import DECK, Bid, Cards, Play, View, playable, winning


def easy(situation: Situation, rng: np.random.Generator) -> Action:
    view: View = situation.view
    if view.bids[situation.seat] is None:
        return Bid(likely_tricks(view.hand))
    return Play(choose_card(view, situation.seat))


def likely_tricks(hand: Cards) -> int:
    """Aces, guarded kings, a guarded queen of spades, and each spade past the third. Never nil."""
    tricks = 0
    for suit in "DCHS":
        ranks = [card[0] for card in hand if card[1] == suit]
        tricks += ("A" in ranks) + ("K" in ranks and len(ranks) >= 2)
        if suit == "S":
            tricks += ("Q" in ranks and len(ranks) >= 3) + max(len(ranks) - 3, 0)
    return max(tricks, 1)


def worth(card: str) -> tuple[bool, int]:
    """Any trump is worth more than any other card."""
    return card[1] == "S", DECK.index(card) % 13


def choose_card(view: View, seat: int) -> str:
    trick = view.table.trick
    cards = sorted(playable(view.table, view.hand), key=worth)
    if not trick:
        return cards[-1] if wants_tricks(view, seat) else cards[0]
    winners = [card for card in cards if winning((*trick, card)) == len(trick)]
    losers = [card for card in cards if card not in winners]
    partner = (seat + 2) % 4
    if winning(trick) == len(trick) - 2 and view.bids[partner] != 0:
        return cards[0]  # The trick is the partner's so far.
    if not wants_tricks(view, seat):
        return losers[-1] if losers else cards[0]
    if not winners:
        return cards[0]
    # The last to play, or one who trumps, needs no more than the cheapest winner.
    cheaply = len(trick) == 3 or winners[0][1] != trick[0][1]
    return winners[0] if cheaply else winners[-1]


def wants_tricks(view: View, seat: int) -> bool:
    """Until the contract is made, and always to shelter a partner who bid nil."""
    partner = (seat + 2) % 4
    needed = sum((view.bids[own] or 0) - view.table.taken[own] for own in (seat, partner))
    return needed > 0 or view.bids[partner] == 0


BOTS = Bots(easy=easy)
