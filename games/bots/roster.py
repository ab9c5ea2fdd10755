"""Which bots each game has, and how they choose."""

import numpy as np

from games.bots import search
from games.bots.interface import Advice, Bots, Situation, at_random
from games.bots.tables import Recipe, Tables
from games.rules import Action, registry
from games.rules.samples import option_sets

LEVELS = ("easy", "expert")
NEAR_ENOUGH = 1e-12


def bots_of(kind: str) -> Bots:
    """A game with no `BOTS` gets an easy bot that plays at random."""
    own = (module.BOTS for module in registry.modules_of(kind) if hasattr(module, "BOTS"))
    return next(own, Bots(easy=at_random))


def has_own_expert(kind: str) -> bool:
    bots = bots_of(kind)
    return bool(bots.solution or bots.estimate)


def levels_of(kind: str) -> tuple[str, ...]:
    game = registry.current().get(kind)
    return LEVELS if has_own_expert(kind) or (game and search.suits(game)) else LEVELS[:1]


def recipe_for(kind: str, options: object) -> Recipe | None:
    solution = bots_of(kind).solution
    name = solution and solution.table_name(options)
    return Recipe(kind, name, solution.solve) if solution and name else None


def usual_recipes() -> list[Recipe]:
    """The tables for each game's defaults, and for each other choice that can be ranked."""
    recipes = [
        recipe_for(kind, options)
        for kind, game in registry.current().items()
        for options in option_sets(game)
        if game.rankable(options)
    ]
    return list({str(recipe): recipe for recipe in recipes if recipe}.values())


def best_of(worth: dict[Action, float]) -> tuple[Action, float]:
    top = max(worth.values())
    return next(action for action, value in worth.items() if value >= top - NEAR_ENOUGH), top


def advise(kind: str, situation: Situation, tables: Tables, rng: np.random.Generator) -> Advice:
    """The move of the game's own expert. Raises NotReady while its table is being built."""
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
