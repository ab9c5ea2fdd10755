"""The games that this server knows, and the module that each came from.

A module is found by the entry-point group `parlour.games`, or by lying in `games/catalog` or
`games/rules`. It has `GAME`, and may have `BOTS`. A package may also hold `staff.py` and `static/`.
"""

import pkgutil
from functools import cache
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from games.rules.interface import AnyGame, Game
from games.rules.wire import Json, default_options

_modules: dict[tuple[str, int], ModuleType] = {}
failures: dict[str, str] = {}
"""Installed packages that could not be loaded, and why. The other games go on without them."""


class UnknownGame(LookupError):
    pass


@cache
def _known() -> dict[tuple[str, int], AnyGame]:
    names = []
    # A checkout is not installed, so it has no entry points.
    for folder in ("catalog", "rules"):
        found = pkgutil.iter_modules([str(Path(__file__).parents[1] / folder)], f"games.{folder}.")
        names += [module.name for module in found]
    known: dict[tuple[str, int], AnyGame] = {}
    for module in map(import_module, names):
        if hasattr(module, "GAME"):
            _add(known, module.GAME, module)
    for point in metadata.entry_points(group="parlour.games"):
        try:
            _add(known, *_game_in(point.module))
        except Exception as error:
            failures[point.dist.name if point.dist else point.module] = repr(error)
    return known


def _add(known: dict[tuple[str, int], AnyGame], game: AnyGame, module: ModuleType | None) -> None:
    if known.setdefault((game.kind, game.version), game) is not game:
        raise ValueError(f"Version {game.version} of {game.kind} is already registered.")
    if module:
        _modules.setdefault((game.kind, game.version), module)


def register(game: AnyGame) -> None:
    _add(_known(), game, None)


def _game_in(name: str) -> tuple[AnyGame, ModuleType]:
    module = import_module(name)
    game = getattr(module, "GAME", None)
    if not isinstance(game, Game):
        raise ValueError(f"The module {name} has no GAME.")
    return game, module


def register_module(name: str) -> AnyGame:
    game, module = _game_in(name)
    _add(_known(), game, module)
    return game


def unregister(game: AnyGame) -> None:
    del _known()[game.kind, game.version]
    _modules.pop((game.kind, game.version), None)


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


def has(kind: str, version: int | None = None) -> bool:
    return kind in current() if version is None else (kind, version) in _known()


def with_defaults(kind: str, stored: Json, version: int | None = None) -> Json:
    """Stored options, with any that the game has gained since."""
    if not has(kind, version):
        return stored
    return {**default_options(get(kind, version).options), **stored}


def modules_of(kind: str) -> list[ModuleType]:
    """Newest version first. One that gives only new rules keeps an older one's bots and board."""
    return [
        _modules[key]
        for key in sorted(_known(), reverse=True)
        if key[0] == kind and key in _modules
    ]


def part_of(kind: str, name: str) -> ModuleType | None:
    """The module of this name in the game's package."""
    parts = [
        f"{module.__name__}.{name}" for module in modules_of(kind) if hasattr(module, "__path__")
    ]
    return next((import_module(part) for part in parts if find_spec(part)), None)


def file_of(kind: str, name: str) -> Path | None:
    """The file or folder of this name in the game's package."""
    folders = [folder for module in modules_of(kind) for folder in getattr(module, "__path__", ())]
    return next((path for folder in folders if (path := Path(folder, name)).exists()), None)
