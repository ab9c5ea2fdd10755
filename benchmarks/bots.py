"""Bot against bot: `make bench-bots`. docs/bots.md has the figures."""

import resource
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from games.bots import arena, roster
from games.bots.interface import Situation, Strategy, at_random
from games.bots.tables import Tables
from games.catalog.cucumbers import bots as cucumbers
from games.rules import Action, registry, wire

CONTESTS = [
    ("yahtzee", {}, "expert", "easy", 2),
    ("yahtzee", {}, "easy", "random", 2),
    *(("pig", {"bust": rule}, "expert", "easy", 2) for rule in ("double_six", "any_one")),
    *(
        ("cucumbers", {}, "expert", rival, seats)
        for rival in ("highest", "easy", "random")
        for seats in (2, 4)
    ),
    ("cucumbers", {}, "expert", "easy", 6),
]


def strategy(kind: str, name: str, tables: Tables) -> Strategy:
    def bot(level: str, situation: Situation, rng: np.random.Generator) -> Action:
        return roster.choose(kind, level, situation, tables, rng)

    return {"random": at_random, "highest": cucumbers.highest}.get(name) or partial(bot, name)


def mean_and_error(values: list[float] | list[int], scale: float = 1) -> str:
    error = 1.96 * np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{scale * np.mean(values):.1f} ± {scale * error:.1f}"


def main(games: int) -> None:
    console = Console(width=120)
    with tempfile.TemporaryDirectory() as folder:
        tables = Tables(Path(folder))
        for recipe in roster.usual_recipes():
            began = time.process_time()
            tables.build(recipe)
            seconds, start = time.process_time() - began, tables.get(recipe).flat[0]
            console.print(f"{recipe}: {start:.6f} at the start, solved in {seconds:.1f} s of CPU")
        console.print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")

        columns = ("Game", "Seats", "Bot", "Against", "Wins, %", "Score", "Median ms", "Slowest ms")
        report = Table(*columns, caption=f"{games} games each, with 95% intervals")
        for kind, options, own, rival, seats in CONTESTS:
            rules = registry.get(kind)
            players = [strategy(kind, name, tables) for name in [own] + [rival] * (seats - 1)]
            tally = arena.contest(rules, wire.parse_options(rules, options), players, games)
            report.add_row(
                " ".join([kind, *options.values()]),
                *(str(seats), own, rival),
                *(mean_and_error(tally.wins, 100), mean_and_error(tally.scores)),
                *(f"{1000 * figure(tally.seconds):.2f}" for figure in (np.median, np.max)),
            )
        console.print(report)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
