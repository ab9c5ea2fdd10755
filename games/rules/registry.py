"""The games that this server knows, and the module that each version came from.

A module is found by the entry-point group `parlour.games`, or by lying in `games/catalog` or
`games/rules`. It has `GAME`, and may have `BOTS`, and older versions of the game as `EARLIER`. A
package may also hold `staff.py` and `static/`. Wherever a version is left out, the newest is meant.
"""

import pkgutil
import sys
from functools import cache
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from games.rules.digests import digest_of
from games.rules.interface import AnyGame, Game
from games.rules.wire import Json, default_options

Known = dict[tuple[str, int], AnyGame]

_modules: dict[tuple[str, int], list[ModuleType]] = {}
_digests: dict[tuple[str, int], str] = {}
_only: list[str] = []
"""The module that `use_only` was given."""
failures: dict[str, str] = {}
"""Installed packages that could not be loaded, and why. The other games go on without them."""


class UnknownGame(LookupError):
    pass


@cache
def _known() -> Known:
    known: Known = {}
    if _only:
        return known
    names = []
    # A checkout is not installed, so it has no entry points.
    for folder in ("catalog", "rules"):
        found = pkgutil.iter_modules([str(Path(__file__).parents[1] / folder)], f"games.{folder}.")
        names += [module.name for module in found]
    for module in map(import_module, names):
        if hasattr(module, "GAME"):
            _add_module(known, module)
    for point in metadata.entry_points(group="parlour.games"):
        try:
            _add_module(known, import_module(point.module))
        except Exception as error:
            failures[point.dist.name if point.dist else point.module] = repr(error)
    return known


def _add(known: Known, games: list[AnyGame], module: ModuleType | None = None) -> None:
    """Adds all of these, or none."""
    new: Known = {}
    for game in games:
        key = game.kind, game.version
        if new.setdefault(key, known.get(key, game)) is not game:
            raise ValueError(f"Version {game.version} of {game.kind} is already registered.")
    _digests.update({key: digest_of(new[key], module) for key in new.keys() - known.keys()})
    known.update(new)


def _add_module(known: Known, module: ModuleType) -> AnyGame:
    game = getattr(module, "GAME", None)
    if not isinstance(game, Game):
        raise ValueError(f"The module {module.__name__} has no GAME.")
    earlier = _earlier_in(module)
    _add(known, [game, *earlier], module)
    _modules.setdefault((game.kind, game.version), [module])
    for old in earlier:
        _modules.setdefault((old.kind, old.version), _home_of(old, module))
    return game


def _earlier_in(module: ModuleType) -> list[AnyGame]:
    earlier, game = getattr(module, "EARLIER", []), module.GAME
    where = f"EARLIER in {module.__name__}"
    if not (isinstance(earlier, list | tuple) and all(isinstance(old, Game) for old in earlier)):
        raise ValueError(f"{where} must be a list of games, such as [v1.GAME].")
    for old in earlier:
        if old.kind != game.kind:
            raise ValueError(f"{where} has a game of the kind {old.kind}, and not {game.kind}.")
        if old.version >= game.version:
            raise ValueError(
                f"{where} has version {old.version}, so GAME needs a higher `version` than that."
            )
    return list(earlier)


def _home_of(old: AnyGame, lister: ModuleType) -> list[ModuleType]:
    """Where an earlier version's bots and files are: in the outermost module whose `GAME` it is.

    One that is only a value in the module that lists it, or only a file in that package, shares the
    package's.
    """
    names = [
        n for n, m in sys.modules.copy().items() if getattr(m, "__dict__", {}).get("GAME") is old
    ]
    if not names:
        return [lister]
    name = min(names, key=lambda name: (not name.startswith(lister.__name__), name.count(".")))
    home = sys.modules[name]
    is_only_a_file = name.startswith(f"{lister.__name__}.") and not hasattr(home, "__path__")
    return [home, lister] if is_only_a_file else [home]


def register(game: AnyGame) -> None:
    _add(_known(), [game])


def register_module(name: str) -> AnyGame:
    """Registers the module's `GAME`, which it returns, and its `EARLIER`."""
    return _add_module(_known(), import_module(name))


def use_only(name: str) -> AnyGame:
    """Makes this module's game the only one in this process. No other is imported from now on."""
    _only.append(name)
    _known.cache_clear()
    _modules.clear()
    return register_module(name)


def unregister(game: AnyGame) -> None:
    del _known()[game.kind, game.version]
    _modules.pop((game.kind, game.version), None)


def every_version() -> list[AnyGame]:
    return [game for _, game in sorted(_known().items())]


def versions_of(kind: str) -> list[AnyGame]:
    """Newest first."""
    return [game for game in reversed(every_version()) if game.kind == kind]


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


def digest(kind: str, version: int) -> str:
    """Of the code that this process loaded for these rules. Empty if they are not installed."""
    return _digests[kind, version] if has(kind, version) else ""


def with_defaults(kind: str, stored: Json, version: int | None = None) -> Json:
    """Stored options, with any that the game has gained since."""
    if not has(kind, version):
        return stored
    return {**default_options(get(kind, version).options), **stored}


def modules_of(kind: str) -> list[ModuleType]:
    """The modules of all its versions, newest first."""
    each = (_modules.get((kind, game.version), ()) for game in versions_of(kind))
    return list(dict.fromkeys(module for modules in each for module in modules))


def modules_for(kind: str, version: int | None = None) -> list[ModuleType]:
    """Where to look for one version's bots and files, in order.

    A version keeps an older one's, unless it has its own. It takes nothing from one that is listed
    in `EARLIER`, so that what an author deletes is gone.
    """
    listed = {old.version for module in modules_of(kind) for old in getattr(module, "EARLIER", ())}
    numbers = [
        game.version for game in versions_of(kind) if version is None or game.version <= version
    ]
    chosen = [*numbers[:1], *(number for number in numbers[1:] if number not in listed)]
    return [module for number in chosen for module in _modules.get((kind, number), ())]


def part_of(kind: str, name: str, version: int | None = None) -> ModuleType | None:
    """The module of this name in the game's package."""
    packages = [module for module in modules_for(kind, version) if hasattr(module, "__path__")]
    parts = [f"{package.__name__}.{name}" for package in packages]
    return next((import_module(part) for part in parts if find_spec(part)), None)


def folders_for(kind: str, version: int | None = None) -> list[Path]:
    """The folders of `modules_for`. A game that is a single file has none."""
    modules = modules_for(kind, version)
    return [Path(folder) for module in modules for folder in getattr(module, "__path__", ())]


def file_of(kind: str, name: str, version: int | None = None) -> Path | None:
    """The file or folder of this name in the game's package."""
    paths = (folder / name for folder in folders_for(kind, version))
    return next((path for path in paths if path.exists()), None)


def static_prefix(kind: str, version: int | None = None) -> str:
    """Where under /static/ a version's `static` folder is served.

    Every version is at the same depth, since a board imports the kit by a relative path.
    """
    is_newest = version is None or version == get(kind).version
    return f"games/{kind}" if is_newest else f"games/{kind}.v{version}"
