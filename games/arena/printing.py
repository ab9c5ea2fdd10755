"""The arena's report, for a terminal."""

import json
from collections.abc import Callable, Iterator

from rich import box
from rich.console import Console
from rich.table import Table

from games.arena.intervals import Interval
from games.arena.plan import MAX_MOVES
from games.arena.report import ActionReport, PlayerReport, Report, listed

MAX_REASONS = 3
"""For each player."""
MAX_FORMS = 8


def print_report(report: Report, console: Console, replay: Callable[[int], str]) -> None:
    """`replay` gives the command that plays one deal again. The console must not read markup."""
    options = "".join(f", {name}={_plain(value)}" for name, value in report.options.items())
    console.print(f"{report.name}{options}", style="bold")
    games, deals = _count(report.games, "game"), _count(report.deals, "deal")
    console.print(f"{games} on {deals}, with the seed {report.seed}")
    console.print(_players(report))
    console.print(report.verdict, style="bold")
    for line in _troubles(report, replay):
        console.print(line, soft_wrap=True)
    console.print("\nThe game itself", style="bold")
    if report.played_out < report.games:
        console.print(
            f"Only whole deals that were played out count here, and in the scores: "
            f"{report.played_out:,} of the {games}."
        )
    if report.seats:
        console.print(_seats(report))
    for line in _facts(report):
        console.print(line)


def _table(first: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(first, overflow="fold")
    for title in figures:
        table.add_column(title, justify="right", overflow="fold")
    return table


def _players(report: Report) -> Table:
    table = _table("Player", "Wins", "95% interval", "Mean score", "A move", "Slowest")
    for index, player in enumerate(report.players):
        table.add_row(_label(report, index), *figures_of(player))
    return table


def figures_of(player: PlayerReport) -> list[str]:
    times = map(_time, (player.seconds_per_move, player.slowest_move))
    return [*_share(player.wins, player.interval), _score(player), *times]


def _seats(report: Report) -> Table:
    table = _table("Seat", "Wins", "95% interval")
    for seat, share in enumerate(zip(report.seats, report.seat_intervals, strict=True)):
        table.add_row(f"Seat {seat}", *_share(*share))
    if report.first_mover is not None and report.first_mover_interval:
        table.add_row("First to move", *_share(report.first_mover, report.first_mover_interval))
    return table


def _troubles(report: Report, replay: Callable[[int], str]) -> Iterator[str]:
    for index, player in enumerate(report.players):
        own = [forfeit for forfeit in report.forfeits if forfeit.player == index]
        if not own:
            continue
        yield f"\n{_label(report, index)} forfeited {_count(player.forfeits, 'game')}."
        for reason in list(dict.fromkeys(forfeit.reason for forfeit in own))[:MAX_REASONS]:
            first = next(forfeit for forfeit in own if forfeit.reason == reason)
            yield f"  Seed {first.seed}, seat {first.seat}, move {first.move}: {reason}"
        yield f"  To see it again: {replay(own[0].seed)}"
    if report.unfinished:
        games = _count(len(report.unfinished), "game")
        yield f"\n{games} had not ended after {MAX_MOVES:,} moves, and had no winner."
        yield f"  To see it again: {replay(report.unfinished[0])}"


def _facts(report: Report) -> Iterator[str]:
    yield from filter(None, (report.seat_verdict, report.first_mover_verdict))
    if report.seat_verdict and len({player.name for player in report.players}) > 1:
        yield "A stronger bot can hide a seat's advantage. To see it, give one bot every seat."
    if report.ties is not None and len(set(report.sides)) > 1:
        yield f"Ties: {report.ties:.1%} of the games."
    if length := report.length:
        span = f" on average, from {length.shortest} to {length.longest}"
        yield f"Length: {length.mean:.1f} moves{span if length.histogram[1:] else ''}."
    unused = [words for action in report.actions if (words := _unused(action))]
    yield f"Never chosen: {'; '.join(unused)}." if unused else "Every type of action was chosen."


def _unused(action: ActionReport) -> str:
    if not action.chosen:
        legal = f"legal in {_count(action.offered, 'turn')}" if action.offered else "never legal"
        return f"{action.type} ({legal})"
    forms = [
        " ".join(f"{name}={_plain(value)}" for name, value in form.items() if name != "type")
        or "no fields"
        for form in (json.loads(bytes(raw)) for raw in action.never_chosen)
    ]
    if len(forms) > MAX_FORMS:
        forms[MAX_FORMS:] = [f"{len(forms) - MAX_FORMS} more"]
    return f"{action.type} with {listed(forms)}" if forms else ""


def _label(report: Report, index: int) -> str:
    names = [player.name for player in report.players]
    name = names[index]
    return f"{name} ({names[: index + 1].count(name)})" if names.count(name) > 1 else name


def _share(share: float, interval: Interval) -> tuple[str, str]:
    return f"{share:.1%}", f"{100 * interval[0]:.1f} to {interval[1]:.1%}"


def _score(player: PlayerReport) -> str:
    if player.mean_score is None:
        return "-"
    error = (
        f" ± {player.score_interval[1] - player.mean_score:.1f}" if player.score_interval else ""
    )
    return f"{player.mean_score:.1f}{error}"


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{1000 * seconds:.2f} ms" if seconds < 0.01 else f"{1000 * seconds:.0f} ms"


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
