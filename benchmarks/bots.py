"""Bot against bot: `make bench-bots`. docs/bots.md has the figures."""

import argparse
import os
import resource
import time
from pathlib import Path
from statistics import fmean

from rich.console import Console
from rich.table import Table

from games.arena import intervals, runs
from games.arena.plan import Plan
from games.arena.printing import figures_of
from games.arena.report import report_on, wins_of
from games.arena.results import Results
from games.bots import roster
from games.rules import sources
from games.rules.wire import Json

HIGHEST = os.path.relpath(Path(__file__).with_name("highest.py"))
# A kind or a path, its options, and the players. A row is about the first player.
CONTESTS: list[tuple[str, Json, list[str]]] = [
    ("yahtzee", {}, ["expert", "easy"]),
    ("yahtzee", {}, ["easy", "random"]),
    *(("pig", {"bust": rule}, ["expert", "easy"]) for rule in ("double_six", "any_one")),
    *(
        ("cucumbers", {}, ["expert", *[rival] * rivals])
        for rival in (HIGHEST, "easy", "random")
        for rivals in (1, 3)
    ),
    ("cucumbers", {}, ["expert", *["easy"] * 5]),
]


def play(kind: str, options: Json, players: list[str], games: int) -> Results:
    return runs.run(Plan(sources.find(kind), players, options, games))


def contests(rows: list[tuple[str, Json, list[str]]], games: int) -> Table:
    columns = ("Wins", "95% interval", "Mean score", "A move", "Slowest")
    table = Table("Game", "Seats", "Bot", "Against", *columns, caption=f"{games} games each")
    for kind, options, players in rows:
        report = report_on(play(kind, options, players, games))
        game = " ".join([report.name, *map(str, options.values())])
        table.add_row(game, str(len(players)), *players[:2], *figures_of(report.players[0]))
    return table


def same_dice(games: int) -> Table:
    """Both rows play the same deals, so the gain is taken deal by deal."""
    own, same = (
        wins_of([0], play("yahtzee", {"same_dice": shared}, ["expert", "easy"], games).deals)
        for shared in (False, True)
    )
    gain = [after - before for before, after in zip(own, same, strict=True)]
    table = Table("Yahtzee, expert against easy", "Wins", "95% interval", caption=f"{games} games")
    for name, wins in {"Own dice": own, "Same dice": same, "Gain": gain}.items():
        interval = intervals.of_mean(wins) if wins is gain else intervals.of_share(wins)
        table.add_row(name, f"{fmean(wins):.1%}", " to ".join(f"{x:.1%}" for x in interval or ()))
    return table


def solving(console: Console) -> None:
    for recipe in roster.usual_recipes():
        began = time.process_time()
        start = recipe.solve(recipe.name, lambda done: None).flat[0]
        seconds = time.process_time() - began
        console.print(f"{recipe}: {start:.6f} at the start, solved in {seconds:.1f} s of CPU")
    console.print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def main(games: int, dice_games: int, solve: bool) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.workshop"
    console = Console(width=140)
    if solve:
        solving(console)
    if games:
        console.print(contests(CONTESTS, games))
    if dice_games:
        console.print(same_dice(dice_games))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="A part with 0 games is left out.")
    parser.add_argument("games", type=int, nargs="?", default=500)
    parser.add_argument("--dice-games", type=int, default=3000)
    parser.add_argument("--solve", action=argparse.BooleanOptionalAction, default=True)
    main(**vars(parser.parse_args()))
