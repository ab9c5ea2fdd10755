"""Splits what happened to each seat into luck and its own decisions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import NamedTuple

from games.bots.interface import Floats, Situation, Solution
from games.bots.roster import best_of
from games.rules import Action, wire
from games.rules.engine import Match
from games.rules.record import Entry, standing


@dataclass
class Decision:
    seq: int
    chosen: Action
    best: Action
    loss: float


class Point(NamedTuple):
    seq: int
    value: float


@dataclass
class SeatReport:
    """expected + luck - loss + others_luck + others_loss + ending = result."""

    seat: int
    expected: float
    luck: float = 0.0
    decisions: list[Decision] = field(default_factory=list)
    others_luck: float = 0.0
    others_loss: float = 0.0
    ending: float = 0.0
    result: float = 0.0
    course: list[Point] = field(default_factory=list)
    earlier_loss: float = 0.0
    """Of the decisions that were split off."""

    @property
    def loss(self) -> float:
        return self.earlier_loss + sum(decision.loss for decision in self.decisions)

    def split_off(self) -> "SeatReport":
        """Hands over the decisions and the points that the rest of the analysis does not need."""
        part = replace(self, course=self.course[:-1])
        self.earlier_loss, self.decisions, self.course = self.loss, [], self.course[-1:]
        return part


def analyse(
    solution: Solution,
    table: Floats,
    options: object,
    history: Iterable[tuple[Entry, Match]],
    unit: str = "points",
) -> list[SeatReport]:
    *_, reports = analysing(solution, table, options, history, unit)
    return reports


def analysing(
    solution: Solution,
    table: Floats,
    options: object,
    history: Iterable[tuple[Entry, Match]],
    unit: str,
) -> Iterator[list[SeatReport]]:
    """Gives the same reports at each entry, and last when they are complete.

    A move takes a seat's value down by its loss, and then the dice move it by their luck.

    Points are a seat's own affair. A chance to win also moves with the other seats' moves.
    """

    def value(match: Match, seat: int) -> float:
        return solution.value(table, Situation.of(match, options, seat))

    steps, contested = standing(history), unit != "points"
    opening, last = first = next(steps)
    reports = [SeatReport(seat, value(last, seat)) for seat in range(last.seats)]
    for report in reports:
        report.course.append(Point(opening.seq, report.expected))
    stopped_at: dict[int, int] = {}
    for (_, before), (entry, last) in pairwise(chain([first], steps)):
        yield reports
        for seat in before.still_in:
            if last.over or seat not in last.still_in:
                stopped_at.setdefault(seat, entry.seq)
        if entry.seat is None or entry.action is None:
            continue
        chosen = wire.parse_action(before.game, entry.action)
        worth = solution.worth(table, Situation.of(before, options, entry.seat))
        if chosen not in worth:
            continue
        mover, (best, top) = reports[entry.seat], best_of(worth)
        loss = top - worth[chosen]
        if len(worth) > 1:
            mover.decisions.append(Decision(entry.seq, chosen, best, loss))
        for report in reports if contested else [mover]:
            now = value(last, report.seat)
            if report is mover:
                report.luck += now - worth[chosen]
            else:
                # Among more than two, the solution does not say whom a mistake helped.
                gift = loss if len(reports) == 2 else 0.0
                report.others_loss += gift
                report.others_luck += now - report.course[-1].value - gift
            report.course.append(Point(entry.seq, now))
    for report in reports:
        _close(report, last, contested, stopped_at.get(report.seat, 0))
    yield reports


def _close(report: SeatReport, match: Match, contested: bool, seq: int) -> None:
    """A game cut short jumps from the last value to the result. With no result, it stays there."""
    report.result = report.course[-1].value
    if match.placings:
        placing = match.placings[report.seat]
        report.result = float(placing.rank == 1 if contested else placing.score)
    report.ending = report.result - report.course[-1].value
    if report.ending:
        report.course.append(Point(max(seq, report.course[-1].seq), report.result))
