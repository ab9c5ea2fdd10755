"""Splits what happened to each seat into luck and its own decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from games.bots.interface import Floats, Situation, Solution
from games.bots.roster import best_of
from games.rules import Action, wire
from games.rules.engine import Match
from games.rules.record import Entry


@dataclass
class Decision:
    seq: int
    chosen: Action
    best: Action
    loss: float


@dataclass
class SeatReport:
    seat: int
    expected: float
    luck: float = 0.0
    decisions: list[Decision] = field(default_factory=list)

    @property
    def loss(self) -> float:
        return sum(decision.loss for decision in self.decisions)


def analyse(
    solution: Solution, table: Floats, options: object, history: Iterable[tuple[Entry, Match]]
) -> list[SeatReport]:
    """A move takes a seat's value down by its loss, and then the dice move it by their luck."""

    def value(match: Match, seat: int) -> float:
        return solution.value(table, Situation.of(match, options, seat))

    steps = list(history)
    start = steps[0][1]
    reports = [SeatReport(seat, value(start, seat)) for seat in range(start.seats)]
    for (_, before), (entry, after) in pairwise(steps):
        if entry.seat is None or entry.action is None:
            continue
        chosen = wire.parse_action(before.game, entry.action)
        worth = solution.worth(table, Situation.of(before, options, entry.seat))
        if chosen not in worth:
            continue
        report, (best, top) = reports[entry.seat], best_of(worth)
        report.luck += value(after, entry.seat) - worth[chosen]
        if len(worth) > 1:
            report.decisions.append(Decision(entry.seq, chosen, best, top - worth[chosen]))
    return reports
