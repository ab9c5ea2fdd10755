"""Two-dice Pig."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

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

Bust = Literal["double_six", "any_one"]
TOP_TARGET = 10_000


class PigOptions(Options, frozen=True):
    winning_score: Annotated[int, Meta(ge=1, le=TOP_TARGET)] = 100
    bust: Bust = "double_six"
    casual: bool = False


class State(Data, frozen=True):
    options: PigOptions
    turn: int
    scores: tuple[int, ...] = (0, 0)
    round_score: int = 0
    dice: tuple[int, ...] | None = None
    rolls: tuple[int, ...] = (0, 0)
    winner: int | None = None


class View(Data, frozen=True, omit_defaults=True):
    """`dice` is the latest roll, and null after a hold. `hold_wins` is left out unless true."""

    scores: tuple[int, ...]
    round_score: int
    turn: int
    dice: tuple[int, ...] | None
    hold_wins: bool = False


class Roll(Action, frozen=True):
    """Roll both dice."""


class Hold(Action, frozen=True):
    """Bank the round score and pass the turn."""


class End(Action, frozen=True):
    """Casual games only: finish now, for the higher banked score."""


class FirstTurn(Event, frozen=True):
    """This seat starts."""

    seat: int


class Rolled(Event, frozen=True):
    """`round_score` is what the seat has at stake after the roll: 0 if it bust."""

    seat: int
    dice: tuple[int, ...]
    round_score: int


class Busted(Event, frozen=True):
    """The roll cost `lost` points. `score` is the banked score that is left."""

    seat: int
    lost: int
    score: int


class Held(Event, frozen=True):
    """The seat banked `points`, and now has `score`."""

    seat: int
    points: int
    score: int


def busts(rule: Bust, dice: Sequence[int]) -> bool:
    return 1 in dice if rule == "any_one" else tuple(dice) == (6, 6)


def wipes_bank(rule: Bust, dice: Sequence[int]) -> bool:
    return rule == "any_one" and tuple(dice) == (1, 1)


def start(options: PigOptions, seats: int, chance: Chance) -> Step[State]:
    first = 0 if options.casual else chance.draw("first").below(seats)
    return Step(State(options, turn=first), [FirstTurn(first)])


def legal_actions(state: State, seat: int) -> Iterator[Action]:
    if state.winner is None and seat == state.turn:
        yield from (Roll(), Hold(), End()) if state.options.casual else (Roll(), Hold())


def apply(state: State, seat: int, action: Action, chance: Chance) -> Step[State]:
    if isinstance(action, Roll):
        return roll(state, seat, chance)
    if isinstance(action, Hold):
        return hold(state, seat)
    if not state.options.casual:
        raise IllegalAction("Only a casual game can be ended early. You can resign instead.")
    winner = seat if state.scores[seat] >= state.scores[1 - seat] else 1 - seat
    return Step(state.but(winner=winner), ended_early=True)


def roll(state: State, seat: int, chance: Chance) -> Step[State]:
    dice = chance.draw(f"roll/{seat}/{state.rolls[seat]}").dice(2)
    state = state.but(dice=dice, rolls=replaced(state.rolls, seat, state.rolls[seat] + 1))
    if not busts(state.options.bust, dice):
        state = state.but(round_score=state.round_score + sum(dice))
        return Step(state, [Rolled(seat, dice, state.round_score)])
    score = 0 if wipes_bank(state.options.bust, dice) else state.scores[seat]
    lost = state.round_score + state.scores[seat] - score
    return Step(pass_turn(state, score), [Rolled(seat, dice, 0), Busted(seat, lost, score)])


def hold_wins(state: State) -> bool:
    score = state.scores[state.turn] + state.round_score
    return state.winner is None and score >= state.options.winning_score


def hold(state: State, seat: int) -> Step[State]:
    score = state.scores[seat] + state.round_score
    winner = seat if hold_wins(state) else None
    held = Held(seat, state.round_score, score)
    return Step(pass_turn(state, score).but(dice=None, winner=winner), [held])


def pass_turn(state: State, score: int) -> State:
    scores = replaced(state.scores, state.turn, score)
    return state.but(scores=scores, round_score=0, turn=1 - state.turn)


def view(state: State, seat: int | None) -> View:
    return View(state.scores, state.round_score, state.turn, state.dice, hold_wins(state))


def outcome(state: State) -> Outcome:
    return Outcome(
        scores=state.scores,
        merits=[seat == state.winner for seat in (0, 1)],
        high_scorers=() if state.winner is None else (0, 1),
    )


GAME = Game(
    kind="pig",
    name="Pig",
    summary=(
        "Roll two dice as often as you dare: each roll adds to your round score. Hold to bank it "
        "and pass the turn. A bust loses the round score. The first to bank the target wins."
    ),
    seats=range(2, 3),
    options=PigOptions,
    state=State,
    actions=[Roll, Hold, End],
    events=[FirstTurn, Rolled, Busted, Held],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    outcome=outcome,
    rankable=lambda options: options.winning_score == 100 and not options.casual,
    high_scores=True,
    disguise=lambda state, viewer, chance: state,  # Nothing is secret.
    playthrough="0848aaf7b5cdf4ed",
)
