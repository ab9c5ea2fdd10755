"""What all games share: who is awaited, undoing, leaving, ending and ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal, NamedTuple

import msgspec

from games.rules import wire
from games.rules.chance import Chance
from games.rules.guard import Guard, RulesFailed
from games.rules.interface import (
    Action,
    AnyGame,
    Data,
    Event,
    IllegalAction,
    Options,
    Outcome,
    Step,
)
from games.rules.undo import MAX_UNDOS, Trail, WatchedChance
from games.rules.wire import Json

Departure = Literal["resigned", "timed_out", "banned", "deleted", "removed"]
Halt = Literal["abandoned", "voided"]
EndReason = Literal["completed", "resigned", "timed_out", "ended_early", "abandoned", "voided"]

MAX_LISTED = 10_000
MAX_BYTES = 256 * 1024
"""Of JSON: for a state, and for the events of one step."""
PLAIN_GUARD = Guard()


class Started(Event, frozen=True):
    """The game began."""

    seats: int


class Withdrew(Event, frozen=True):
    """A seat left the game."""

    seat: int
    reason: Departure


class Undone(Event, frozen=True):
    """A seat took back the latest entry that still stood."""

    seat: int


class Finished(Event, frozen=True, omit_defaults=True):
    """The game is over. Ranks and scores are by seat, and null if it has no result."""

    reason: EndReason
    ranks: tuple[int, ...] | None
    scores: tuple[int, ...] | None
    lost: bool = False
    """The whole table lost."""


class Hidden(Action, frozen=True):
    """Stands in the log for an action that the viewer may not see."""


SHARED_EVENTS: Sequence[type[Event]] = (Started, Withdrew, Undone, Finished)


def is_undo(action: object, events: Sequence[Json]) -> bool:
    """Whether an entry is an undo. A game may have an event of its own by the same name."""
    return action is None and bool(events) and events[0].get("type") == "undone"


class Placing(NamedTuple):
    rank: int
    score: int
    is_high_score: bool


class Progress(NamedTuple):
    match: "Match"
    events: list[Json]


@dataclass(frozen=True)
class Match:
    """One playing of a game, at one moment."""

    game: AnyGame
    seats: int
    state: Any
    left: tuple[tuple[int, ...], ...] = ()
    """Seats that withdrew or went out, earliest first. Those in one group left together."""
    end_reason: EndReason | None = None
    teams: tuple[int, ...] | None = None
    """Each seat's side, in a game that has `sides`."""
    action_audience: Sequence[int] | None = field(default=None, compare=False)
    """Of the step that has just led here. It belongs in the log, and is not stored with this."""
    guard: Guard = field(default=PLAIN_GUARD, compare=False, repr=False)
    """Every call into the game's code goes through it."""
    trail: Trail | None = None
    """The undoable steps that have led here, with nothing else between them."""
    undone: tuple[int, ...] = ()
    """A seat for each undo in the turns that are under way."""
    allows_undo: bool = field(default=True, compare=False, repr=False)

    @classmethod
    def start(
        cls, game: AnyGame, options: Options, seats: int, chance: Chance, guard: Guard = PLAIN_GUARD
    ) -> Progress:
        def begin() -> Progress:
            step = game.start(options, seats, chance)
            teams = game.sides_of(options, seats) if game.sides else None
            return cls(game, seats, None, teams=teams, guard=guard)._advance(step, Started(seats))

        return guard.run(begin)

    @classmethod
    def load(cls, game: AnyGame, stored: Json, guard: Guard = PLAIN_GUARD) -> "Match":
        return replace(
            cls.without_rules(stored),
            game=game,
            state=msgspec.convert(stored["state"], game.state),
            guard=guard,
            trail=Trail.load(game, stored["trail"]) if "trail" in stored else None,
            undone=tuple(stored.get("undone", ())),
        )

    @classmethod
    def without_rules(cls, stored: Json) -> "Match":
        """For a game whose rules cannot be used. Ask it nothing that would call them."""
        left = tuple(tuple(group) for group in stored["left"])
        teams = tuple(stored["teams"]) if "teams" in stored else None
        no_rules: Any = None
        return cls(no_rules, stored["seats"], stored["state"], left, stored["end_reason"], teams)

    def dump(self) -> Json:
        return {
            "seats": self.seats,
            "state": wire.dump(self.state),
            "left": [list(group) for group in self.left],
            "end_reason": self.end_reason,
            **({"teams": list(self.teams)} if self.teams else {}),
            **({"trail": self.trail.dump()} if self.trail else {}),
            **({"undone": list(self.undone)} if self.undone else {}),
        }

    def imagined(self, state: Any) -> "Match":
        """This match in another state, to try moves in. It keeps no earlier state, and no trail."""
        return replace(self, state=state, trail=None, undone=(), allows_undo=False)

    @property
    def over(self) -> bool:
        return self.end_reason is not None

    @property
    def sides(self) -> Sequence[int]:
        return self.teams or range(self.seats)

    @property
    def cooperative(self) -> bool:
        return self.seats > 1 and len(set(self.sides)) == 1

    @cached_property
    def still_in(self) -> list[int]:
        gone = {seat for group in self.left for seat in group}
        return [seat for seat in range(self.seats) if seat not in gone]

    @cached_property
    def awaited(self) -> list[int]:
        return [] if self.over else self.guard.run(self._seats_with_an_action)

    def _seats_with_an_action(self) -> list[int]:
        return [
            seat
            for seat in self.still_in
            if next(iter(self.game.legal_actions(self.state, seat)), None) is not None
        ]

    def legal_actions(self, seat: int) -> list[Action]:
        return self.guard.run(self._legal_actions, seat) if seat in self.awaited else []

    def _legal_actions(self, seat: int) -> list[Action]:
        return list(islice(self.game.legal_actions(self.state, seat), MAX_LISTED))

    def view(self, seat: int | None) -> Data:
        if seat not in self._views:
            self._views[seat] = self.guard.run(self._view, seat)
        return self._views[seat]

    def _view(self, seat: int | None) -> Data:
        reveal = self.game.reveal if self.over else None
        return self.game.view(reveal(self.state) if reveal else self.state, seat)

    @cached_property
    def _views(self) -> dict[int | None, Data]:
        return {}

    def play(self, seat: int, action: Action, chance: Chance) -> Progress:
        if seat not in self.awaited:
            raise IllegalAction(f"Seat {seat} has no move to make.")
        return self.guard.run(self._play, seat, action, chance)

    def _play(self, seat: int, action: Action, chance: Chance) -> Progress:
        watched = WatchedChance(chance)
        step = self.game.apply(self.state, seat, action, watched)
        if step.undoable and self.allows_undo and not watched.drawn:
            progress = self._advance(step, trail=self._trail_with(seat, action))
            if seat in progress.match.awaited:
                return progress
        return self._advance(step, mover=seat)

    def _trail_with(self, seat: int, action: Action) -> Trail:
        trail = self.trail
        if trail is None or trail.seat != seat:
            trail = Trail(seat, self.state, self.left)
        elif len(trail.actions) == MAX_UNDOS:
            trail = trail.advanced(self.game)
        return trail._replace(actions=(*trail.actions, wire.dump(action)))

    def can_undo(self, seat: int) -> bool:
        return self.trail is not None and self.trail.seat == seat and self.undos_left(seat) > 0

    def undos_left(self, seat: int) -> int:
        return MAX_UNDOS - self.undone.count(seat)

    def undo(self, seat: int) -> Progress:
        """Takes back the seat's last step."""
        if not self.undos_left(seat):
            raise IllegalAction(f"Seat {seat} has used its {MAX_UNDOS} undos of this turn.")
        if self.trail is None or self.trail.seat != seat:
            raise IllegalAction(f"Seat {seat} has no step to take back.")
        kept = earlier = self.trail._replace(actions=self.trail.actions[:-1])
        while earlier.actions:
            earlier = self.guard.run(earlier.advanced, self.game)
        match = replace(
            self,
            state=earlier.state,
            left=earlier.left,
            action_audience=None,
            trail=kept if kept.actions else None,
            undone=(*self.undone, seat),
        )
        return Progress(match, [wire.dump_event(Undone(seat))])

    def withdraw(self, seats: Sequence[int], reason: Departure, chance: Chance) -> Progress:
        """Seats that withdraw in one call share a rank. Each takes its whole side with it."""
        return self.guard.run(self._withdraw, seats, reason, chance)

    def _withdraw(self, seats: Sequence[int], reason: Departure, chance: Chance) -> Progress:
        leaving = tuple(sorted(set(seats)))
        if self.over or not leaving or not set(leaving) <= set(self.still_in):
            raise IllegalAction("Only a seat that is still in the game can withdraw.")
        sides = {self.sides[seat] for seat in leaving}
        going = tuple(seat for seat in self.still_in if self.sides[seat] in sides)
        match = replace(self, left=(*self.left, going))
        if not match.still_in and not self.cooperative:
            match = replace(match, end_reason="abandoned")
        elif match._sides_in <= 1:
            match = replace(match, end_reason="timed_out" if reason == "timed_out" else "resigned")
        carry_on = self.game.withdraw if match.still_in or not self.cooperative else None
        step = carry_on(self.state, going, chance) if carry_on else Step(self.state)
        return match._advance(step, *(Withdrew(seat, reason) for seat in leaving))

    def halt(self, reason: Halt) -> Progress:
        """Ends the game with no result. Voiding also takes back the result of a finished one."""
        if self.end_reason == "voided" or (self.over and reason != "voided"):
            raise IllegalAction("The game is already over.")
        return replace(self, end_reason=reason)._advance(Step(self.state))

    @cached_property
    def placings(self) -> list[Placing]:
        """By seat. Empty while the game is on, and if it ended with no result."""
        if self.end_reason in (None, "abandoned", "voided"):
            return []
        outcome = self._outcome
        merits = outcome.scores if outcome.merits is None else outcome.merits
        strength = {seat: (0, order) for order, group in enumerate(self.left) for seat in group}
        strength |= {seat: (1, merits[seat]) for seat in self.still_in}
        best = dict.fromkeys(self.sides, (0, -1))
        for seat, side in enumerate(self.sides):
            best[side] = max(best[side], strength[seat])
        return [
            Placing(
                rank=1 + sum(best[other] > best[self.sides[seat]] for other in self.sides),
                score=outcome.scores[seat],
                is_high_score=self.game.high_scores and seat in outcome.high_scorers,
            )
            for seat in range(self.seats)
        ]

    @cached_property
    def table_lost(self) -> bool:
        given_up = self.cooperative and self.end_reason in ("resigned", "timed_out")
        return bool(self.placings) and (given_up or not self._outcome.won)

    @cached_property
    def _outcome(self) -> Outcome:
        return self.guard.run(self.game.outcome, self.state)

    def has_won(self, seat: int) -> bool | None:
        """None unless the game has a result."""
        return self.placings[seat].rank == 1 and not self.table_lost if self.placings else None

    @property
    def _sides_in(self) -> int:
        return len({self.sides[seat] for seat in self.still_in})

    def _advance(
        self, step: Step[Any], *opening: Event, mover: int | None = None, trail: Trail | None = None
    ) -> Progress:
        # A game that was stored before there was a limit can still be ended.
        if step.state is not self.state:
            _require_small("The state", step.state)
        left = (*self.left, *((seat,) for seat in step.out))
        match = replace(
            self, state=step.state, left=left, action_audience=step.action_audience, trail=trail
        )
        last_one_in = bool(step.out) and match._sides_in <= 1 and not match.cooperative
        if not match.over and (step.ended_early or last_one_in or not match.awaited):
            match = replace(match, end_reason="ended_early" if step.ended_early else "completed")
        if match.undone and not trail:
            # A seat's turn ends with a step that stands, or when the game stops waiting for it.
            going_on = set(match.awaited) - {mover}
            match = replace(match, undone=tuple(s for s in match.undone if s in going_on))
        events = [*opening, *step.events]
        if match.end_reason:
            ranks = tuple(placing.rank for placing in match.placings)
            scores = tuple(placing.score for placing in match.placings)
            events.append(
                Finished(match.end_reason, ranks or None, scores or None, match.table_lost)
            )
        _require_small("One step's list of events", events)
        return Progress(match, [wire.dump_event(event) for event in events])


def _require_small(what: str, value: object) -> None:
    if (size := len(msgspec.json.encode(value))) > MAX_BYTES:
        raise RulesFailed(f"{what} takes {size:,} bytes as JSON, and the limit is {MAX_BYTES:,}")
