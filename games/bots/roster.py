"""Which bots each game has, and how they choose."""

from typing import get_args

import numpy as np

from games.bots import cucumbers, pig, yahtzee
from games.bots.interface import Advice, Bots, Situation, at_random
from games.bots.tables import Recipe, Tables
from games.rules import Action
from games.rules.pig import Bust, PigOptions
from games.rules.yahtzee import Joker, YahtzeeOptions

LEVELS = ("easy", "expert")
NEAR_ENOUGH = 1e-12
_BOTS = {"cucumbers": cucumbers.BOTS, "pig": pig.BOTS, "yahtzee": yahtzee.BOTS}


def bots_of(kind: str) -> Bots:
    """A game that is not listed gets an easy bot that plays at random."""
    return _BOTS.get(kind) or Bots(easy=at_random)


def levels_of(kind: str) -> tuple[str, ...]:
    bots = bots_of(kind)
    return LEVELS if bots.solution or bots.estimate else LEVELS[:1]


def recipe_for(kind: str, options: object) -> Recipe | None:
    solution = bots_of(kind).solution
    name = solution and solution.table_name(options)
    return Recipe(kind, name, solution.solve) if solution and name else None


def usual_recipes() -> list[Recipe]:
    """The tables for every set of options that can be ranked."""
    pigs = [recipe_for("pig", PigOptions(bust=rule)) for rule in get_args(Bust)]
    yahtzees = [recipe_for("yahtzee", YahtzeeOptions(rule)) for rule in get_args(Joker)]
    return [recipe for recipe in pigs + yahtzees if recipe]


def best_of(worth: dict[Action, float]) -> tuple[Action, float]:
    top = max(worth.values())
    return next(action for action, value in worth.items() if value >= top - NEAR_ENOUGH), top


def advise(kind: str, situation: Situation, tables: Tables, rng: np.random.Generator) -> Advice:
    """The expert's move. Raises NotReady while its table is being built."""
    bots, recipe = bots_of(kind), recipe_for(kind, situation.options)
    if bots.solution and recipe:
        return Advice(*best_of(bots.solution.worth(tables.get(recipe), situation)))
    return Advice((bots.estimate or bots.easy)(situation, rng))


def choose(
    kind: str, level: str, situation: Situation, tables: Tables, rng: np.random.Generator
) -> Action:
    if level == "easy":
        return bots_of(kind).easy(situation, rng)
    return advise(kind, situation, tables, rng).action
