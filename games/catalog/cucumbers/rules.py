"""Five Cucumbers: seven tricks a round, and only the last one hurts."""

from collections.abc import Iterator, Sequence
from itertools import islice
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

Hand = tuple[int, ...]

DECK = tuple(card for card in range(1, 16) for _ in range(4))
HAND_SIZE = 7
MOST_CUCUMBERS = 5
CUCUMBERS_ON = dict(zip(range(1, 16), (0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5), strict=True))


class CucumberOptions(Options, frozen=True):
    pass


class Laid(Data, frozen=True):
    seat: int
    card: int


class State(Data, frozen=True):
    round: int
    turn: int
    hands: tuple[Hand, ...]
    cucumbers: tuple[int, ...]
    out: tuple[bool, ...]
    """A seat that withdrew is out at once, but its hand plays itself until the round ends."""
    trick: tuple[Laid, ...] = ()
    played: tuple[int, ...] = ()

    @property
    def decided(self) -> bool:
        return self.out.count(False) <= 1


class View(Data, frozen=True):
    """`hand` is the viewer's own. `played` is the cards of this round's finished tricks.

    `restriction` says what the viewer must play, when it is on turn and may not play every card.
    """

    round: int
    turn: int
    hand: Hand | None
    hand_sizes: tuple[int, ...]
    cucumbers: tuple[int, ...]
    out: tuple[bool, ...]
    trick: tuple[Laid, ...]
    played: tuple[int, ...]
    restriction: str | None = None


class Play(Action, frozen=True):
    """Play a card from your hand."""

    card: Annotated[int, Meta(ge=1, le=15)]


class RoundStarted(Event, frozen=True):
    """The cards were shuffled and dealt."""

    round: int
    leader: int


class Dealt(Event, frozen=True):
    """A seat's cards, in the order dealt. Only that seat sees this."""

    seat: int
    hand: Hand

    def audience(self) -> Sequence[int]:
        return [self.seat]


class Played(Event, frozen=True):
    """`automatic` marks a card from the hand of a seat that has withdrawn."""

    seat: int
    card: int
    automatic: bool


class TrickTaken(Event, frozen=True):
    """The seat took the trick with this card."""

    seat: int
    card: int


class CucumbersTaken(Event, frozen=True):
    """The seventh trick cost the seat `cucumbers`, and it now has `total`."""

    seat: int
    cucumbers: int
    doubled: bool
    total: int


class KnockedOut(Event, frozen=True):
    """The seat has more than five cucumbers."""

    seat: int


def playable(hand: Sequence[int], highest: int) -> list[int]:
    """A seat matches the trick's highest card (0 when it leads), or gives up its own lowest."""
    return sorted({card for card in hand if card >= highest} | {min(hand)})


def highest_in(trick: Sequence[Laid]) -> int:
    return max((laid.card for laid in trick), default=0)


def penalty(cards: Sequence[int]) -> int:
    """What a seventh trick of these cards costs its taker."""
    return CUCUMBERS_ON[max(cards)] * (2 if 1 in cards else 1)


def around(state: State, first: int) -> list[int]:
    seats = len(state.hands)
    return [(first + step) % seats for step in range(seats)]


def start(options: CucumberOptions, seats: int, chance: Chance) -> Step[State]:
    leader = chance.draw("first").below(seats)
    return deal(State(0, leader, ((),) * seats, (0,) * seats, (False,) * seats), chance)


def deal(state: State, chance: Chance) -> Step[State]:
    deck = chance.draw(f"deal/{state.round}").shuffled(DECK)
    hands = tuple(
        () if out else tuple(deck[HAND_SIZE * seat : HAND_SIZE * (seat + 1)])
        for seat, out in enumerate(state.out)
    )
    dealt = [Dealt(seat, hand) for seat, hand in enumerate(hands) if hand]
    state = state.but(hands=tuple(tuple(sorted(hand)) for hand in hands), played=())
    return Step(state, [RoundStarted(state.round, state.turn), *dealt])


def legal_actions(state: State, seat: int) -> Iterator[Play]:
    if seat == state.turn and not state.decided:
        yield from map(Play, playable(state.hands[seat], highest_in(state.trick)))


def restriction(state: State, seat: int) -> IllegalAction | None:
    """The refusal that awaits some of the seat's cards, if it is on turn and may not play all."""
    hand, highest = state.hands[seat], highest_in(state.trick)
    if seat != state.turn or state.decided or set(hand) == set(playable(hand, highest)):
        return None
    cards = {"highest": highest, "lowest": min(hand)}
    if max(hand) < highest:
        return IllegalAction(
            "You have no {highest} or higher, so play your lowest card, the {lowest}.", **cards
        )
    if highest in (8, 11):
        return IllegalAction(
            "Play an {highest} or higher, or your lowest card, the {lowest}.", **cards
        )
    return IllegalAction("Play a {highest} or higher, or your lowest card, the {lowest}.", **cards)


def apply(state: State, seat: int, action: Play, chance: Chance) -> Step[State]:
    hand = state.hands[seat]
    if action.card not in hand:
        raise IllegalAction("You have no {card} in your hand.", card=action.card)
    allowed = action.card in playable(hand, highest_in(state.trick))
    if not allowed and (refusal := restriction(state, seat)):
        raise refusal
    return play_on(state, chance, action.card)


def withdraw(state: State, seats: Sequence[int], chance: Chance) -> Step[State]:
    out = tuple(gone or seat in seats for seat, gone in enumerate(state.out))
    return play_on(state.but(out=out), chance)


def play_on(state: State, chance: Chance, card: int | None = None) -> Step[State]:
    """Lays the card, then those of any withdrawn hands whose turn comes."""
    events: list[Event] = []
    while card or (state.out[state.turn] and not state.decided):
        state = lay(state, card or min(state.hands[state.turn]), events, chance)
        card = None
    return Step(state, events, out=[e.seat for e in events if isinstance(e, KnockedOut)])


def lay(state: State, card: int, events: list[Event], chance: Chance) -> State:
    seat, hand = state.turn, list(state.hands[state.turn])
    hand.remove(card)
    events.append(Played(seat, card, automatic=state.out[seat]))
    trick = (*state.trick, Laid(seat, card))
    state = state.but(hands=replaced(state.hands, seat, tuple(hand)), trick=trick)
    yet_to_play = [other for other in around(state, seat) if len(state.hands[other]) > len(hand)]
    if yet_to_play:
        return state.but(turn=yet_to_play[0])

    taker = max(reversed(trick), key=lambda laid: laid.card)
    events.append(TrickTaken(taker.seat, taker.card))
    cards = [laid.card for laid in trick]
    state = state.but(turn=taker.seat, trick=(), played=(*state.played, *cards))
    return state if hand else end_round(state, cards, events, chance)


def end_round(state: State, cards: Sequence[int], events: list[Event], chance: Chance) -> State:
    taker = state.turn
    if not state.out[taker]:
        total = state.cucumbers[taker] + penalty(cards)
        events.append(CucumbersTaken(taker, penalty(cards), 1 in cards, total))
        state = state.but(cucumbers=replaced(state.cucumbers, taker, total))
        if total > MOST_CUCUMBERS:
            events.append(KnockedOut(taker))
            state = state.but(out=replaced(state.out, taker, True))
    if state.decided:
        return state
    leader = next(seat for seat in around(state, taker) if not state.out[seat])
    dealt = deal(state.but(round=state.round + 1, turn=leader), chance)
    events.extend(dealt.events)
    return dealt.state


def view(state: State, seat: int | None) -> View:
    refusal = None if seat is None else restriction(state, seat)
    return View(
        round=state.round,
        turn=state.turn,
        hand=None if seat is None else state.hands[seat],
        hand_sizes=tuple(map(len, state.hands)),
        cucumbers=state.cucumbers,
        out=state.out,
        trick=state.trick,
        played=state.played,
        restriction=str(refusal) if refusal else None,
    )


def outcome(state: State) -> Outcome:
    return Outcome(scores=state.cucumbers)


def disguise(state: State, viewer: int | None, chance: Chance) -> State:
    deck = iter(chance.draw("disguise").shuffled(DECK))
    hands = tuple(
        hand if seat == viewer else tuple(sorted(islice(deck, len(hand))))
        for seat, hand in enumerate(state.hands)
    )
    return state.but(hands=hands)


GAME = Game(
    kind="cucumbers",
    name="Five Cucumbers",
    summary=(
        "Match or beat the trick's highest card, or give up your lowest. Whoever takes the seventh "
        "trick takes the cucumbers on their card, doubled if the trick holds a 1. With more than "
        "five you are out, and the last one in wins."
    ),
    seats=range(2, 7),
    options=CucumberOptions,
    state=State,
    actions=[Play],
    events=[RoundStarted, Dealt, Played, TrickTaken, CucumbersTaken, KnockedOut],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=outcome,
    withdraw=withdraw,
    disguise=disguise,
    playthrough="4fc8a9a8dd9ed1fe",
)
