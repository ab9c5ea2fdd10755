"""Both seats set cards aside from a secret hand, face down and at their own pace, and then stop."""

from games.rules import Action, Data, Game, IllegalAction, Options, Outcome, Step, replaced


class Terms(Options, frozen=True):
    pass


class State(Data, frozen=True):
    hands: tuple[tuple[int, ...], ...]
    aside: tuple[tuple[int, ...], ...] = ((), ())
    stopped: tuple[bool, ...] = (False, False)
    shown: int | None = None
    """For the faulty rules of the tests to show a card in."""


class View(Data, frozen=True):
    hand: tuple[int, ...]
    counts: tuple[int, ...]
    shown: int | None


class SetAside(Action, frozen=True):
    card: int


class Stop(Action, frozen=True):
    pass


def start(terms, seats, chance):
    deck = chance.draw("deal").shuffled(range(20))
    return Step(State((tuple(deck[:4]), tuple(deck[4:8]))))


def legal_actions(state, seat):
    return [] if state.stopped[seat] else [*map(SetAside, state.hands[seat]), Stop()]


def apply(state, seat, action, chance):
    if action not in legal_actions(state, seat):
        raise IllegalAction("You do not hold that card.")
    if action == Stop():
        return Step(state.but(stopped=replaced(state.stopped, seat, True)))
    hand = tuple(card for card in state.hands[seat] if card != action.card)
    aside = replaced(state.aside, seat, (*state.aside[seat], action.card))
    after = state.but(hands=replaced(state.hands, seat, hand), aside=aside)
    return Step(after, action_audience=[seat], undoable=True)


def view(state, seat) -> View:
    hand = () if seat is None else state.hands[seat]
    return View(hand, tuple(map(len, state.aside)), state.shown)


def disguise(state, viewer, chance):
    own = () if viewer is None else (*state.hands[viewer], *state.aside[viewer])
    unseen = chance.draw("disguise").shuffled(card for card in range(20) if card not in own)

    def redealt(piles):
        return tuple(
            pile if seat == viewer else tuple(unseen.pop() for _ in pile)
            for seat, pile in enumerate(piles)
        )

    return state.but(hands=redealt(state.hands), aside=redealt(state.aside))


GAME = Game(
    kind="sorter",
    name="Sorter",
    summary=__doc__,
    seats=range(2, 3),
    options=Terms,
    state=State,
    actions=[SetAside, Stop],
    events=[],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=lambda state: Outcome([len(cards) for cards in state.aside]),
    disguise=disguise,
    playthrough="7a22965a43ee621d",
)
