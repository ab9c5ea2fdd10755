"""Which bots each version of a game has, and how they choose. The default is the newest."""

import numpy as np

from games.bots import search
from games.bots.interface import Advice, Bots, Situation, at_random
from games.bots.tables import Recipe, Tables
from games.rules import Action, registry
from games.rules.samples import option_sets

LEVELS = ("easy", "expert")
NEAR_ENOUGH = 1e-12


def bots_of(kind: str, version: int | None = None) -> Bots:
    """A game with no `BOTS` gets an easy bot that plays at random."""
    modules = registry.modules_for(kind, version)
    return next((m.BOTS for m in modules if hasattr(m, "BOTS")), Bots(easy=at_random))


def has_own_expert(kind: str, version: int | None = None) -> bool:
    bots = bots_of(kind, version)
    return bool(bots.solution or bots.estimate)


def levels_of(kind: str, version: int | None = None) -> tuple[str, ...]:
    if has_own_expert(kind, version):
        return LEVELS
    searches = registry.has(kind, version) and search.suits(registry.get(kind, version))
    return LEVELS if searches else LEVELS[:1]


def recipe_for(kind: str, options: object, version: int | None = None) -> Recipe | None:
    solution = bots_of(kind, version).solution
    if solution and (name := solution.table_name(options)):
        return Recipe(kind, name, solution.solve, registry.get(kind, version).version)
    return None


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


def advise(
    kind: str,
    situation: Situation,
    tables: Tables,
    rng: np.random.Generator,
    version: int | None = None,
) -> Advice:
    """The move of the game's own expert. Raises NotReady while its table is being built."""
    bots, recipe = bots_of(kind, version), recipe_for(kind, situation.options, version)
    if bots.solution and recipe:
        return Advice(*best_of(bots.solution.worth(tables.get(recipe), situation)))
    return Advice((bots.estimate or bots.easy)(situation, rng))


def choose(
    kind: str,
    level: str,
    situation: Situation,
    tables: Tables,
    rng: np.random.Generator,
    version: int | None = None,
) -> Action:
    if level == "easy":
        return bots_of(kind, version).easy(situation, rng)
    return advise(kind, situation, tables, rng, version).action
