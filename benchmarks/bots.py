"""Bot against bot: `make bench-bots`. docs/bots.md has the figures."""

import argparse
import resource
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from benchmarks import four_in_a_row
from games.bots import arena, roster, search
from games.bots.interface import Situation, Strategy, at_random
from games.bots.tables import Tables
from games.catalog.cucumbers import bots as cucumbers
from games.rules import Action, registry, wire
from games.rules.interface import AnyGame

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
COLUMNS = ("Against", "Wins, %", "Score", "Median ms", "Slowest ms")
SEARCHES = [
    ("four", "random"),
    *((kind, rival) for kind in ("pig", "cucumbers", "yahtzee") for rival in ("easy", "expert")),
]


def strategy(kind: str, name: str, tables: Tables) -> Strategy:
    def bot(level: str, situation: Situation, rng: np.random.Generator) -> Action:
        return roster.choose(kind, level, situation, tables, rng)

    return {"random": at_random, "highest": cucumbers.highest}.get(name) or partial(bot, name)


def mean_and_error(values: list[float] | list[int], scale: float = 1) -> str:
    error = 1.96 * np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{scale * np.mean(values):.1f} ± {scale * error:.1f}"


def searchable(kind: str) -> AnyGame:
    """Pig hides nothing, but needs a `disguise` as its view is not its state."""
    if kind == "four":
        return four_in_a_row.GAME
    rules = registry.get(kind)
    return rules if rules.disguise else replace(rules, disguise=lambda state, viewer, chance: state)


def figures(tally: arena.Tally) -> list[str]:
    times = [f"{1000 * figure(tally.seconds):.2f}" for figure in (np.median, np.max)]
    return [mean_and_error(tally.wins, 100), mean_and_error(tally.scores), *times]


def measure_search(kind: str, rival: str, games: int, steps: int, tables: Tables) -> list[str]:
    rules = searchable(kind)
    players: list[Strategy | arena.Searcher] = [
        arena.Searcher(steps),
        strategy(kind, rival, tables),
    ]
    return [kind, rival, *figures(arena.contest(rules, rules.options(), players, games))]


def same_dice(games: int, tables: Tables) -> Table:
    """The expert's seat has the same dice in both rows, so the gain is taken game by game."""
    rules = registry.get("yahtzee")
    players = [strategy(rules.kind, name, tables) for name in ("expert", "easy")]
    own, same = (
        arena.contest(rules, rules.options(same_dice=shared), players, games).wins
        for shared in (False, True)
    )
    caption = f"{games} games each, with 95% intervals"
    report = Table("Yahtzee, expert against easy", "Wins, %", caption=caption)
    report.add_row("Own dice", mean_and_error(own, 100))
    report.add_row("Same dice", mean_and_error(same, 100))
    report.add_row("Gain", mean_and_error([b - a for a, b in zip(own, same, strict=True)], 100))
    return report


def contests(games: int, tables: Tables) -> Table:
    report = Table(
        "Game", "Seats", "Bot", *COLUMNS, caption=f"{games} games each, with 95% intervals"
    )
    for kind, options, own, rival, seats in CONTESTS:
        rules = registry.get(kind)
        players = [strategy(kind, name, tables) for name in [own] + [rival] * (seats - 1)]
        tally = arena.contest(rules, wire.parse_options(rules, options), players, games)
        report.add_row(" ".join([kind, *options.values()]), str(seats), own, rival, *figures(tally))
    return report


def searches(games: int, steps: int, tables: Tables) -> Table:
    caption = f"The search, at {steps} steps a move: {games} games each"
    report = Table("Game", *COLUMNS, caption=caption)
    for kind, rival in SEARCHES:
        report.add_row(*measure_search(kind, rival, games, steps, tables))
    return report


def main(
    games: int, search_games: int = 40, steps: int = search.STEPS, dice_games: int = 0
) -> None:
    """A part with 0 games is left out."""
    console = Console(width=120)
    with tempfile.TemporaryDirectory() as folder:
        tables = Tables(Path(folder))
        for recipe in roster.usual_recipes():
            began = time.process_time()
            tables.build(recipe)
            seconds, start = time.process_time() - began, tables.get(recipe).flat[0]
            console.print(f"{recipe}: {start:.6f} at the start, solved in {seconds:.1f} s of CPU")
        console.print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")

        if games:
            console.print(contests(games, tables))
        if dice_games:
            console.print(same_dice(dice_games, tables))
        if search_games:
            console.print(searches(search_games, steps, tables))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=500)
    parser.add_argument("--search-games", type=int, default=40)
    parser.add_argument("--steps", type=int, default=search.STEPS)
    parser.add_argument("--dice-games", type=int, default=3000)
    main(**vars(parser.parse_args()))
