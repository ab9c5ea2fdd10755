"""The rules, as pure functions. This small race is here to be replaced by your own game."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from games.rules import Action, Chance, Data, Event, Game, Options, Outcome, Step, replaced


class Terms(Options, frozen=True):
    top: Annotated[int, Meta(ge=5, le=100)] = 20


class State(Data, frozen=True):
    top: int
    rungs: tuple[int, ...]
    order: tuple[int, ...]  # The seats still playing, with the one on turn first.
    moves: int = 0


class Climb(Action, frozen=True):
    """Go up two rungs."""


class Leap(Action, frozen=True):
    """Roll a die and go up that far. On a 1, fall to half your height."""


class Moved(Event, frozen=True):
    seat: int
    die: int | None
    rung: int


def start(options: Terms, seats: int, chance: Chance) -> Step[State]:
    first = chance.draw("first").below(seats)
    order = tuple((first + step) % seats for step in range(seats))
    return Step(State(options.top, (0,) * seats, order))


def legal_actions(state: State, seat: int) -> list[Action]:
    playing = max(state.rungs) < state.top and state.order[:1] == (seat,)
    return [Climb(), Leap()] if playing else []


def apply(state: State, seat: int, action: Action, chance: Chance) -> Step[State]:
    die = chance.draw(f"leap/{state.moves}").dice(1)[0] if isinstance(action, Leap) else None
    rung = state.rungs[seat] // 2 if die == 1 else state.rungs[seat] + (die or 2)
    after = state.but(
        rungs=replaced(state.rungs, seat, rung),
        order=(*state.order[1:], seat),
        moves=state.moves + 1,
    )
    return Step(after, [Moved(seat, die, rung)])


def withdraw(state: State, seats: Sequence[int], chance: Chance) -> Step[State]:
    return Step(state.but(order=tuple(seat for seat in state.order if seat not in seats)))


def view(state: State, seat: int | None) -> State:
    return state  # Nothing in this game is secret.


GAME = Game(
    kind="starter",
    name="Starter",
    summary="Climb two rungs, or leap by a die and risk a fall. The first to the top wins.",
    seats=range(2, 5),
    options=Terms,
    state=State,
    actions=[Climb, Leap],
    events=[Moved],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    withdraw=withdraw,
    view=view,
    outcome=lambda state: Outcome(scores=state.rungs),
    # When you change the rules, the test fails and gives the new fingerprint.
    playthrough="867422870efb796f",
)
