"""The games that this server knows: every module here that has a `GAME`, and any that are added."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from games.rules.interface import AnyGame, Game


class UnknownGame(LookupError):
    pass


@cache
def _known() -> dict[tuple[str, int], AnyGame]:
    folder = str(Path(__file__).parent)
    modules = [import_module(f"games.rules.{m.name}") for m in pkgutil.iter_modules([folder])]
    games = [module.GAME for module in modules if hasattr(module, "GAME")]
    return {(game.kind, game.version): game for game in games}


def register(game: AnyGame) -> None:
    if _known().setdefault((game.kind, game.version), game) is not game:
        raise ValueError(f"Version {game.version} of {game.kind} is already registered.")


def register_module(name: str) -> AnyGame:
    game = getattr(import_module(name), "GAME", None)
    if not isinstance(game, Game):
        raise ValueError(f"The module {name} has no GAME.")
    register(game)
    return game


def unregister(game: AnyGame) -> None:
    del _known()[game.kind, game.version]


def every_version() -> list[AnyGame]:
    return [game for _, game in sorted(_known().items())]


def current() -> dict[str, AnyGame]:
    """The newest version of each kind, which new games use, in order of kind."""
    return {game.kind: game for game in every_version()}


def get(kind: str, version: int | None = None) -> AnyGame:
    game = current().get(kind) if version is None else _known().get((kind, version))
    if game is None:
        wanted = repr(kind) if version is None else f"{kind!r} at rules version {version}"
        raise UnknownGame(f"There is no game {wanted}. The kinds are: {', '.join(current())}.")
    return game
