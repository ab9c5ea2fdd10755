"""Five Cucumbers' bots. The expert deals the unseen cards many ways, and plays each deal out.

All the deals are played at once: arrays have one row for each deal and card that is being tried.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from games.bots.interface import Bots, Floats, Situation, at_random
from games.rules import Action

from .rules import CUCUMBERS_ON, DECK, MOST_CUCUMBERS, Play, View

Ints = NDArray[np.int64]

SIMULATED_CARDS = 60_000
"""How many card plays the expert simulates for one move, whatever the size of the table."""
MAX_DEALS = 600
RANDOM_PLAY_CHANCE = 0.15
"""How often a simulated opponent plays any legal card instead of its highest."""
COST_OF_GOING_OUT = 9
PENALTIES = np.array([0, *CUCUMBERS_ON.values()])


def highest(situation: Situation, rng: np.random.Generator) -> Action:
    return situation.legal_actions[-1]


def easy(situation: Situation, rng: np.random.Generator) -> Action:
    return (highest if rng.random() < 0.5 else at_random)(situation, rng)


def expert(situation: Situation, rng: np.random.Generator) -> Action:
    view: View = situation.view
    cards = [action.card for action in situation.legal_actions if isinstance(action, Play)]
    if len(cards) == 1:
        return Play(cards[0])
    deals = min(MAX_DEALS, SIMULATED_CARDS // (len(cards) * sum(view.hand_sizes)))
    seats = [seat for seat, size in enumerate(view.hand_sizes) if size or _has_laid(view, seat)]
    # Every card is tried on the same deals, so that luck cancels out between them.
    hands = np.tile(_deal(view, seats, deals, rng), (len(cards), 1, 1))
    taker, cucumbers = _play_out(view, seats, hands, np.repeat(cards, deals), rng)
    gains = _gain(view, np.array(seats)[taker], cucumbers).reshape(len(cards), deals).mean(axis=1)
    # Of equally good cards, be rid of the highest.
    return Play(max(zip(gains, cards, strict=True))[1])


def _has_laid(view: View, seat: int) -> bool:
    return any(laid.seat == seat for laid in view.trick)


def _deal(view: View, seats: list[int], deals: int, rng: np.random.Generator) -> Ints:
    """Sorted hands by deal, seat and place. A 0 is an empty place."""
    own = view.hand or ()
    seen = Counter((*own, *view.played, *(laid.card for laid in view.trick)))
    unseen = rng.permuted(np.tile(list((Counter(DECK) - seen).elements()), (deals, 1)), axis=1)
    hands = np.zeros((deals, len(seats), len(own)), dtype=np.int64)
    for index, seat in enumerate(seats):
        size = view.hand_sizes[seat]
        if seat == view.turn:
            hands[:, index] = own
        else:
            hands[:, index, :size], unseen = unseen[:, :size], unseen[:, size:]
    return np.sort(hands)


def _play_out(
    view: View, seats: list[int], hands: Ints, tried: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Who, as an index into `seats`, takes the seventh trick of each row, and what that costs."""
    rows, me, places = np.arange(len(hands)), seats.index(view.turn), hands.shape[2]
    withdrawn = np.array([view.out[seat] for seat in seats])
    laid = [np.full(len(rows), earlier.card) for earlier in view.trick]
    leader = np.full(len(rows), (me - len(laid)) % len(seats))
    for trick in range(places):
        first, top = len(laid), np.max(laid, axis=0) if laid else np.zeros_like(rows)
        for position in range(first, len(seats)):
            seat = (leader + position) % len(seats)
            hand = hands[rows, seat]
            if trick == 0 and position == first:
                place = (hand == tried[:, None]).argmax(axis=1)
            else:
                place = _choose(
                    hand, top, rng, may_play_randomly=seat != me, withdrawn=withdrawn[seat]
                )
            laid.append(hand[rows, place])
            hands[rows, seat, place] = 0
            top = np.maximum(top, laid[-1])
        cards, laid = np.array(laid), []
        leader = (leader + len(seats) - 1 - cards[::-1].argmax(axis=0)) % len(seats)
    return leader, PENALTIES[top] * (1 + (cards == 1).any(axis=0))


def _choose(
    hand: Ints,
    top: Ints,
    rng: np.random.Generator,
    *,
    may_play_randomly: NDArray[np.bool_],
    withdrawn: NDArray[np.bool_],
) -> Ints:
    """The place of each row's card: the one it wants if that reaches the top, else its lowest."""
    count, places = hand.shape
    plays_randomly = may_play_randomly & (rng.random(count) < RANDOM_PLAY_CHANCE)
    wanted = np.where(plays_randomly, rng.integers(places, size=count), hand.argmax(axis=1))
    allowed = hand[np.arange(count), wanted] >= np.maximum(top, 1)
    return np.where(allowed & ~withdrawn, wanted, (hand > 0).argmax(axis=1))


def _gain(view: View, taker: Ints, cucumbers: Ints) -> Floats:
    """The value of each outcome to the expert.

    Its own penalty counts in full, and a rival's is divided by the number of rivals.
    """
    had = np.array(view.cucumbers)[taker]
    harm = np.where(had + cucumbers > MOST_CUCUMBERS, COST_OF_GOING_OUT - had, cucumbers)
    weights = np.where(view.out, 0, 1 / (view.out.count(False) - 1))
    weights[view.turn] = -1
    return np.asarray(harm * weights[taker])


BOTS = Bots(easy=easy, estimate=expert)
