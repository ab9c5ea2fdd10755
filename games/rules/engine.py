"""What all games share: who is awaited, leaving, ending and ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import msgspec

from games.rules import wire
from games.rules.chance import Chance
from games.rules.interface import Action, AnyGame, Data, Event, IllegalAction, Options, Step
from games.rules.wire import Json

Departure = Literal["resigned", "timed_out", "banned", "deleted", "removed"]
Halt = Literal["abandoned", "voided"]
EndReason = Literal["completed", "resigned", "timed_out", "ended_early", "abandoned", "voided"]


class Started(Event, frozen=True):
    """The game began."""

    seats: int


class Withdrew(Event, frozen=True):
    """A seat left the game."""

    seat: int
    reason: Departure


class Finished(Event, frozen=True):
    """The game is over. Ranks and scores are by seat, and null if it has no result."""

    reason: EndReason
    ranks: tuple[int, ...] | None
    scores: tuple[int, ...] | None


SHARED_EVENTS: Sequence[type[Event]] = (Started, Withdrew, Finished)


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

    @classmethod
    def start(cls, game: AnyGame, options: Options, seats: int, chance: Chance) -> Progress:
        step = game.start(options, seats, chance)
        return cls(game, seats, step.state)._advance(step, Started(seats))

    @classmethod
    def load(cls, game: AnyGame, stored: Json) -> "Match":
        state = msgspec.convert(stored["state"], game.state)
        left = tuple(tuple(group) for group in stored["left"])
        return cls(game, stored["seats"], state, left, stored["end_reason"])

    def dump(self) -> Json:
        return {
            "seats": self.seats,
            "state": wire.dump(self.state),
            "left": [list(group) for group in self.left],
            "end_reason": self.end_reason,
        }

    @property
    def over(self) -> bool:
        return self.end_reason is not None

    @cached_property
    def still_in(self) -> list[int]:
        gone = {seat for group in self.left for seat in group}
        return [seat for seat in range(self.seats) if seat not in gone]

    @cached_property
    def awaited(self) -> list[int]:
        if self.over:
            return []
        return [
            seat
            for seat in self.still_in
            if next(iter(self.game.legal_actions(self.state, seat)), None) is not None
        ]

    def legal_actions(self, seat: int) -> list[Action]:
        return list(self.game.legal_actions(self.state, seat)) if seat in self.awaited else []

    def view(self, seat: int | None) -> Data:
        return self.game.view(self.state, seat)

    def play(self, seat: int, action: Action, chance: Chance) -> Progress:
        if seat not in self.awaited:
            raise IllegalAction(f"Seat {seat} has no move to make.")
        return self._advance(self.game.apply(self.state, seat, action, chance))

    def withdraw(self, seats: Sequence[int], reason: Departure, chance: Chance) -> Progress:
        """Seats that withdraw in one call share a rank."""
        leaving = tuple(sorted(set(seats)))
        if self.over or not leaving or not set(leaving) <= set(self.still_in):
            raise IllegalAction("Only a seat that is still in the game can withdraw.")
        match = replace(self, left=(*self.left, leaving))
        if not match.still_in:
            match = replace(match, end_reason="abandoned")
        elif len(match.still_in) == 1:
            match = replace(match, end_reason="timed_out" if reason == "timed_out" else "resigned")
        carry_on = self.game.withdraw
        step = carry_on(self.state, leaving, chance) if carry_on else Step(self.state)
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
        outcome = self.game.outcome(self.state)
        merits = outcome.scores if outcome.merits is None else outcome.merits
        strength = {seat: (0, order) for order, group in enumerate(self.left) for seat in group}
        strength |= {seat: (1, merits[seat]) for seat in self.still_in}
        return [
            Placing(
                rank=1 + sum(other > strength[seat] for other in strength.values()),
                score=outcome.scores[seat],
                is_high_score=self.game.high_scores and seat in outcome.high_scorers,
            )
            for seat in range(self.seats)
        ]

    def _advance(self, step: Step[Any], *opening: Event) -> Progress:
        match = replace(self, state=step.state, left=(*self.left, *((s,) for s in step.out)))
        last_one_in = bool(step.out) and len(match.still_in) <= 1
        if not match.over and (step.ended_early or last_one_in or not match.awaited):
            match = replace(match, end_reason="ended_early" if step.ended_early else "completed")
        events = [*opening, *step.events]
        if match.end_reason:
            ranks = tuple(placing.rank for placing in match.placings)
            scores = tuple(placing.score for placing in match.placings)
            events.append(Finished(match.end_reason, ranks or None, scores or None))
        return Progress(match, [wire.dump_event(event) for event in events])
