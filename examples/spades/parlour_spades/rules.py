"""Spades for two partnerships, with all four bids sealed and then opened together."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from games.rules import (
    Action,
    Chance,
    Data,
    Event,
    Game,
    IllegalAction,
    Options,
    Outcome,
    Step,
    replaced,
)

SEATS = range(4)
DECK = tuple(rank + suit for suit in "DCHS" for rank in "23456789TJQKA")
Cards = tuple[str, ...]


class Terms(Options, frozen=True):
    deals: Annotated[int, Meta(ge=1, le=12, title="Deals")] = 4


class Table(Data, frozen=True):
    """What everybody knows. Scores and bags are by side."""

    deals: int
    deal: int
    leader: int
    scores: tuple[int, ...] = (0, 0)
    bags: tuple[int, ...] = (0, 0)
    trick: Cards = ()
    taken: tuple[int, ...] = (0, 0, 0, 0)
    broken: bool = False


class State(Data, frozen=True):
    # Each secret has a field of its own, since the checks look for leaks field by field.
    table: Table
    hands: tuple[Cards, ...]
    bids: tuple[int | None, ...] = (None,) * 4


class View(Data, frozen=True):
    table: Table
    hand: Cards
    sealed: tuple[bool, ...]
    bids: tuple[int | None, ...]


class Bid(Action, frozen=True):
    """Promise this many tricks. 0 is nil."""

    tricks: Annotated[int, Meta(ge=0, le=13)]


class Play(Action, frozen=True):
    """Play a card, named by rank and suit, such as `QS` or `TH`."""

    card: Annotated[str, Meta(pattern="^[2-9TJQKA][DCHS]$")]


class Began(Event, frozen=True):
    deal: int
    leader: int


class Dealt(Event, frozen=True):
    seat: int
    cards: Cards

    def audience(self) -> Sequence[int]:
        return [self.seat]


class Sealed(Event, frozen=True):
    seat: int


class Promised(Event, frozen=True):
    """A board sees only events, so this is how it shows you your own bid."""

    seat: int
    tricks: int

    def audience(self) -> Sequence[int]:
        return [self.seat]


class Opened(Event, frozen=True):
    bids: tuple[int | None, ...]


class Played(Event, frozen=True):
    seat: int
    card: str


class Took(Event, frozen=True):
    seat: int


class Scored(Event, frozen=True):
    scores: tuple[int, ...]
    bags: tuple[int, ...]


def in_order(cards: Sequence[str]) -> Cards:
    return tuple(sorted(cards, key=DECK.index))


def deal(table: Table, chance: Chance, before: Sequence[Event] = ()) -> Step[State]:
    deck = chance.draw(f"deal/{table.deal}").shuffled(DECK)
    hands = tuple(in_order(deck[seat::4]) for seat in SEATS)
    dealt = [Dealt(seat, hand) for seat, hand in enumerate(hands)]
    return Step(State(table, hands), [*before, Began(table.deal, table.leader), *dealt])


def start(terms: Terms, seats: int, chance: Chance) -> Step[State]:
    return deal(Table(terms.deals, deal=1, leader=0), chance)


def playable(table: Table, hand: Cards) -> Cards:
    if table.trick:
        return tuple(card for card in hand if card[1] == table.trick[0][1]) or hand
    return tuple(card for card in hand if table.broken or card[1] != "S") or hand


def legal_actions(state: State, seat: int) -> Sequence[Bid | Play]:
    if None in state.bids:
        return [Bid(tricks) for tricks in range(14) if state.bids[seat] is None]
    if seat != (state.table.leader + len(state.table.trick)) % 4:
        return []
    return [Play(card) for card in playable(state.table, state.hands[seat])]


def apply(state: State, seat: int, action: Bid | Play, chance: Chance) -> Step[State]:
    if isinstance(action, Bid):
        return bid(state, seat, action.tricks)
    return play(state, seat, action.card, chance)


def bid(state: State, seat: int, tricks: int) -> Step[State]:
    if state.bids[seat] is not None:
        raise IllegalAction("The bidding is over. Play a card.")
    bids = replaced(state.bids, seat, tricks)
    events = [Sealed(seat), Promised(seat, tricks), *([] if None in bids else [Opened(bids)])]
    return Step(state.but(bids=bids), events, action_audience=[seat])


def play(state: State, seat: int, card: str, chance: Chance) -> Step[State]:
    table, hand = state.table, state.hands[seat]
    if None in state.bids:
        raise IllegalAction("Bid first.")
    if card not in hand:
        raise IllegalAction("You do not hold that card.")
    if card not in playable(table, hand):
        if table.trick:
            raise IllegalAction("Follow suit.")
        raise IllegalAction("Spades are not broken yet.")
    hands = replaced(state.hands, seat, tuple(held for held in hand if held != card))
    table = table.but(trick=(*table.trick, card), broken=table.broken or card[1] == "S")
    events: list[Event] = [Played(seat, card)]
    if len(table.trick) == 4:
        taker = (table.leader + winning(table.trick)) % 4
        taken = replaced(table.taken, taker, table.taken[taker] + 1)
        table = table.but(leader=taker, trick=(), taken=taken)
        events.append(Took(taker))
    if not any(hands):
        table = scored(table, [tricks or 0 for tricks in state.bids])
        events.append(Scored(table.scores, table.bags))
        if table.deal < table.deals:
            fresh = Table(table.deals, table.deal + 1, table.deal % 4, table.scores, table.bags)
            return deal(fresh, chance, events)
    return Step(state.but(table=table, hands=hands), events)


def winning(trick: Cards) -> int:
    # Spades come last in the deck, so any spade outranks the suit that was led.
    return trick.index(max((c for c in trick if c[1] in ("S", trick[0][1])), key=DECK.index))


def scored(table: Table, bids: Sequence[int]) -> Table:
    scores, bags = list(table.scores), list(table.bags)
    for side in (0, 1):
        partners = (side, side + 2)
        contract = sum(bids[seat] for seat in partners)
        over = sum(table.taken[seat] for seat in partners) - contract
        scores[side] += 10 * contract + over if over >= 0 else -10 * contract
        scores[side] += sum(-100 if table.taken[s] else 100 for s in partners if bids[s] == 0)
        penalties, bags[side] = divmod(bags[side] + max(over, 0), 10)
        scores[side] -= 100 * penalties
    return table.but(scores=tuple(scores), bags=tuple(bags))


def view(state: State, seat: int | None) -> View:
    opened = None not in state.bids
    return View(
        state.table,
        hand=() if seat is None else state.hands[seat],
        sealed=tuple(tricks is not None for tricks in state.bids),
        bids=tuple(state.bids[other] if opened or other == seat else None for other in SEATS),
    )


def disguise(state: State, viewer: int | None, chance: Chance) -> State:
    """Deals the other hands again, and guesses the bids that are still sealed."""
    draw, others = chance.draw("disguise"), [seat for seat in SEATS if seat != viewer]
    # Sorted first, so that the result owes nothing to who really holds what.
    unseen = draw.shuffled(in_order([card for seat in others for card in state.hands[seat]]))
    hands, bids = list(state.hands), list(state.bids)
    for seat in others:
        hands[seat] = in_order([unseen.pop() for _ in hands[seat]])
        if None in state.bids and bids[seat] is not None:
            bids[seat] = 1 + draw.below(5)
    return state.but(hands=tuple(hands), bids=tuple(bids))


GAME = Game(
    kind="spades",
    name="Spades",
    summary=(
        "Bid in secret how many tricks you will take, then make your side's total with the "
        "partner opposite. Follow suit if you can. Spades are trumps."
    ),
    seats=range(4, 5),
    options=Terms,
    state=State,
    actions=[Bid, Play],
    events=[Began, Dealt, Sealed, Promised, Opened, Played, Took, Scored],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=lambda state: Outcome([state.table.scores[seat % 2] for seat in SEATS]),
    sides=lambda terms, seats: [seat % 2 for seat in SEATS],
    disguise=disguise,
    playthrough="d13e4cac3e2b47d5",
)
