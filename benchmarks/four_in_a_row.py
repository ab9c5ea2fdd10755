"""Four in a row on seven columns of six: a game with no bot of its own, to measure the search."""

from games.rules import Action, Chance, Data, Game, IllegalAction, Options, Outcome, Step, replaced

COLUMNS, ROWS = 7, 6
STRIDE = ROWS + 1
"""Bits for a column. The spare one keeps a line from running on into the next."""


class State(Data, frozen=True):
    turn: int
    discs: tuple[int, ...] = (0, 0)
    heights: tuple[int, ...] = (0,) * COLUMNS
    winner: int | None = None


class Drop(Action, frozen=True):
    column: int


DROPS = [Drop(column) for column in range(COLUMNS)]


def legal_actions(state: State, seat: int) -> list[Drop]:
    if seat != state.turn or state.winner is not None:
        return []
    return [drop for drop in DROPS if state.heights[drop.column] < ROWS]


def apply(state: State, seat: int, drop: Drop, chance: Chance) -> Step[State]:
    if not 0 <= drop.column < COLUMNS or (height := state.heights[drop.column]) == ROWS:
        raise IllegalAction("Choose a column that has room.")
    own = state.discs[seat] | 1 << drop.column * STRIDE + height
    won = any(own & own >> d & own >> 2 * d & own >> 3 * d for d in (1, ROWS, STRIDE, STRIDE + 1))
    discs, heights = (
        replaced(state.discs, seat, own),
        replaced(state.heights, drop.column, height + 1),
    )
    return Step(State(1 - seat, discs, heights, seat if won else None))


GAME = Game(
    kind="four",
    name="Four in a row",
    summary="Drop discs in turn. The first line of four wins.",
    seats=range(2, 3),
    options=Options,
    state=State,
    actions=[Drop],
    events=[],
    start=lambda options, seats, chance: Step(State(chance.draw("first").below(2))),
    legal_actions=legal_actions,
    apply=apply,
    view=lambda state, seat: state,
    outcome=lambda state: Outcome([int(state.winner == seat) for seat in (0, 1)]),
)
