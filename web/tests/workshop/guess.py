"""A small game for the workshop's tests to edit: each seat has a secret card, and rolls twice."""

from games.rules import Action, Data, Event, Game, Options, Outcome, Step, replaced


class Terms(Options, frozen=True):
    rolls: int = 4


class State(Data, frozen=True):
    cards: tuple[int, ...]
    totals: tuple[int, ...]
    left: int
    bold: bool = False


class View(Data, frozen=True):
    card: int | None
    totals: tuple[int, ...]


class Roll(Action, frozen=True):
    bonus: int = 0


class Brace(Action, frozen=True):
    pass


class Dealt(Event, frozen=True):
    seat: int
    card: int

    def audience(self):
        return [self.seat]


class Rolled(Event, frozen=True):
    die: int


def start(options, seats, chance):
    cards = tuple(chance.draw("deal").shuffled(range(100))[:seats])
    return Step(State(cards, (0, 0), options.rolls), [Dealt(*pair) for pair in enumerate(cards)])


def legal_actions(state, seat):
    rolls = [Roll(), Roll(1)] if state.left and state.left % 2 == seat else []
    return [*rolls, Brace()] if rolls and not state.bold else rolls


def apply(state, seat, action, chance):
    if isinstance(action, Brace):
        return Step(state.but(bold=True), undoable=True)
    die = chance.draw(f"roll/{state.left}").dice(1)[0]
    totals = replaced(state.totals, seat, state.totals[seat] + die + action.bonus)
    return Step(state.but(totals=totals, left=state.left - 1), [Rolled(die)])


def view(state, seat):
    return View(None if seat is None else state.cards[seat], state.totals)


def disguise(state, seat, chance):
    other = chance.draw("cards").shuffled(range(100))
    cards = (card if index == seat else other[index] for index, card in enumerate(state.cards))
    return state.but(cards=tuple(cards))


GAME = Game(
    kind="guess",
    name="Guess",
    summary="Roll high.",
    seats=range(2, 3),
    options=Terms,
    state=State,
    actions=[Roll, Brace],
    events=[Dealt, Rolled],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=lambda state: Outcome(state.totals),
    disguise=disguise,
)
