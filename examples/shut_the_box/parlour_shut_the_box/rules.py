"""Shut the Box. A turn shuts several tiles one by one, and each can be undone until it is over."""

from collections.abc import Sequence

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

Tiles = tuple[int, ...]
TILES = (1, 2, 3, 4, 5, 6, 7, 8, 9)


class Terms(Options, frozen=True):
    pass


class State(Data, frozen=True):
    boxes: tuple[Tiles, ...]  # Each seat's open tiles.
    order: tuple[int, ...]  # The seats still rolling, with the one on turn first.
    owed: int = 0  # What is left of the roll.
    rolls: int = 0


class Shut(Action, frozen=True):
    """Shut one tile, towards the total of the dice."""

    tile: int


class EndTurn(Action, frozen=True):
    """Keep the tiles that you have shut, and pass the dice."""


class Rolled(Event, frozen=True):
    seat: int
    dice: tuple[int, ...]


class TileShut(Event, frozen=True):
    seat: int
    tile: int


class Stuck(Event, frozen=True):
    """The seat's tiles cannot make its roll, so it rolls no more."""

    seat: int


def without(tiles: Tiles, tile: int) -> Tiles:
    return tuple(other for other in tiles if other != tile)


def can_make(total: int, tiles: Tiles) -> bool:
    return total == 0 or any(
        can_make(total - tile, tiles[:index]) for index, tile in enumerate(tiles) if tile <= total
    )


def roll(state: State, chance: Chance) -> Step[State]:
    """Rolls for each seat in order, until one can make its roll."""
    events: list[Event] = []
    while state.order:
        seat, dice = state.order[0], chance.draw(f"roll/{state.rolls}").dice(2)
        state = state.but(owed=sum(dice), rolls=state.rolls + 1)
        events.append(Rolled(seat, dice))
        if can_make(state.owed, state.boxes[seat]):
            break
        events.append(Stuck(seat))
        state = state.but(order=state.order[1:])
    return Step(state, events)


def start(terms: Terms, seats: int, chance: Chance) -> Step[State]:
    return roll(State((TILES,) * seats, tuple(range(seats))), chance)


def legal_actions(state: State, seat: int) -> Sequence[Shut | EndTurn]:
    if state.order[:1] != (seat,):
        return []
    if not state.owed:
        return [EndTurn()]
    box = state.boxes[seat]
    return [Shut(tile) for tile in box if can_make(state.owed - tile, without(box, tile))]


def apply(state: State, seat: int, action: Shut | EndTurn, chance: Chance) -> Step[State]:
    if action not in legal_actions(state, seat):
        raise IllegalAction("Shut open tiles that add up to your roll, and then end your turn.")
    box = state.boxes[seat]
    if isinstance(action, Shut):
        boxes = replaced(state.boxes, seat, without(box, action.tile))
        after = state.but(boxes=boxes, owed=state.owed - action.tile)
        return Step(after, [TileShut(seat, action.tile)], undoable=True)
    return roll(state.but(order=(*state.order[1:], seat) if box else state.order[1:]), chance)


def withdraw(state: State, seats: Sequence[int], chance: Chance) -> Step[State]:
    after = state.but(order=tuple(seat for seat in state.order if seat not in seats))
    return Step(after) if after.order[:1] == state.order[:1] else roll(after, chance)


def view(state: State, seat: int | None) -> State:
    return state


GAME = Game(
    kind="shut_the_box",
    name="Shut the Box",
    summary=(
        "Shut tiles that add up to your roll of two dice, until a roll cannot be made. "
        "Each shut tile scores its number."
    ),
    seats=range(1, 5),
    options=Terms,
    state=State,
    actions=[Shut, EndTurn],
    events=[Rolled, TileShut, Stuck],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    withdraw=withdraw,
    view=view,
    outcome=lambda state: Outcome([sum(TILES) - sum(box) for box in state.boxes]),
    playthrough="e8d209010db28a99",
)
