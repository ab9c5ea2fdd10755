"""Sealed bids in partnerships: the side with the highest single bid wins."""

from games.rules import (
    Action,
    Data,
    Event,
    Game,
    IllegalAction,
    Options,
    Outcome,
    Step,
    replaced,
)


class Terms(Options, frozen=True):
    together: bool = False


class State(Data, frozen=True):
    bids: tuple[int | None, ...]
    luck: int
    """Hidden from everybody."""


class View(Data, frozen=True):
    own: int | None
    sealed: tuple[bool, ...]


class Bid(Action, frozen=True):
    amount: int


class Opened(Event, frozen=True):
    bids: tuple[int, ...]


def legal_actions(state, seat):
    return [Bid(amount) for amount in range(4) if state.bids[seat] is None]


def apply(state, seat, bid, chance):
    if bid not in legal_actions(state, seat):
        raise IllegalAction("Bid from 0 to 3.")
    bids = replaced(state.bids, seat, bid.amount)
    events = [] if None in bids else [Opened(bids)]
    return Step(state.but(bids=bids), events, action_audience=[seat])


def view(state, seat) -> View:
    own = None if seat is None else state.bids[seat]
    return View(own, tuple(bid is not None for bid in state.bids))


def disguise(state, viewer, chance):
    draw, opened = chance.draw("disguise"), None not in state.bids
    bids = tuple(
        bid if opened or bid is None or seat == viewer else draw.below(4)
        for seat, bid in enumerate(state.bids)
    )
    return State(bids, draw.below(1000))


GAME = Game(
    kind="auction",
    name="Auction",
    summary=__doc__,
    seats=range(4, 5),
    options=Terms,
    state=State,
    actions=[Bid],
    events=[Opened],
    start=lambda terms, seats, chance: Step(
        State((None,) * seats, chance.draw("luck").below(1000))
    ),
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=lambda state: Outcome([bid or 0 for bid in state.bids], won=any(state.bids)),
    sides=lambda terms, seats: [0 if terms.together else seat % 2 for seat in range(seats)],
    disguise=disguise,
    playthrough="c76315cd0a6c1bbc",
)
