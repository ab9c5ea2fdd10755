"""A game with a bug of the host's choosing."""

import sys
import time

from games.bots.interface import Bots, at_random
from games.rules import Action, Data, Game, Options, Outcome, Step


class Terms(Options, frozen=True):
    where: str = ""
    bug: str = "loop"


class State(Data, frozen=True):
    terms: Terms
    seats: int
    moves: int = 0
    ballast: str = ""


class Go(Action, frozen=True):
    pass


def meet_bug(terms, where):
    if terms.where != where:
        return
    if terms.bug == "exit":
        sys.exit()
    if terms.bug == "sleep":
        time.sleep(30)
    while terms.bug == "loop":
        pass


def start(terms, seats, chance):
    meet_bug(terms, "start")
    return Step(State(terms, seats))


def legal_actions(state, seat):
    meet_bug(state.terms, "legal_actions")
    if state.moves < 6 and state.moves % state.seats == seat:
        yield Go()


def apply(state, seat, action, chance):
    meet_bug(state.terms, "apply")
    ballast = "x" * 20_000_000 if state.terms.bug == "grow" else ""
    return Step(state.but(moves=state.moves + 1, ballast=ballast))


def withdraw(state, seats, chance):
    meet_bug(state.terms, "withdraw")
    return Step(state)


def easy(situation, rng):
    meet_bug(situation.options, "bot")
    return at_random(situation, rng)


BOTS = Bots(easy=easy, estimate=easy)
GAME = Game(
    kind="buggy",
    name="Buggy",
    summary=__doc__,
    seats=range(1, 3),
    options=Terms,
    state=State,
    actions=[Go],
    events=[],
    start=start,
    legal_actions=legal_actions,
    apply=apply,
    view=lambda state, seat: state,
    outcome=lambda state: Outcome([0] * state.seats),
    withdraw=withdraw,
)
