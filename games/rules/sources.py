"""Finds a game's code from what an author types: a folder, a file or a kind.

A folder or a file is found without being imported, so it may have errors and need not be installed.
"""

import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from games.rules import registry


class NotFound(LookupError):
    pass


class Source(NamedTuple):
    module: str
    """The name of the module that has `GAME`."""
    root: Path
    """The folder that must be on Python's path to import it."""

    @property
    def path(self) -> Path:
        """The package's folder, or the one file."""
        path = self.root.joinpath(*self.module.split("."))
        return path if (path / "__init__.py").is_file() else path.with_suffix(".py")

    @property
    def code(self) -> Path:
        """All that is the game's own. A module inside a package counts that package too."""
        return self.path.parent if self.path.is_file() and "." in self.module else self.path


def find(target: str, modules: Iterable[str] = ()) -> Source:
    """`modules` are those that a server would load besides the installed games."""
    path = Path(target).expanduser().resolve()
    if path.is_file() and path.suffix != ".py":
        raise NotFound(f"{target} is not a Python file.")
    found = [_source_at(path)] if path.is_file() else _sources_in(path)
    found = found or _of_kind(target, modules)
    if len(found) > 1:
        paths = ", ".join(str(source.path) for source in found)
        raise NotFound(f"There is more than one game there. Name one of: {paths}")
    if not found and path.is_dir():
        raise NotFound(
            f"There is no game in {path}. Name a game's folder, its file or its kind, "
            "or make one with `parlour new_game NAME`."
        )
    if not found:
        kinds = ", ".join(registry.current())
        raise NotFound(f"{target} is no folder, file or kind. The installed kinds are: {kinds}.")
    _require_importable(found[0])
    return found[0]


def _source_at(path: Path) -> Source:
    """Of a package's folder or a file. A file of a package that has `GAME` stands for it."""
    package = path.parent / "__init__.py"
    if path.is_file() and (path == package or _mentions(package, r"\bGAME\b")):
        path = path.parent
    root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    name = path.stem if path.is_file() else path.name
    if not all(part.isidentifier() for part in [*path.parent.relative_to(root).parts, name]):
        raise NotFound(f"Python cannot import {path}. Use only letters, digits and _ in its name.")
    return Source(".".join([*path.parent.relative_to(root).parts, name]), root)


def _sources_in(folder: Path) -> list[Source]:
    if (folder / "__init__.py").is_file():
        return [_source_at(folder)]
    roots = [folder, folder / "src"]
    declared = [Source(module, root) for module in _declared_in(folder) for root in roots]
    if found := [source for source in declared if source.path.exists()]:
        return found
    packages = [file for root in roots for file in sorted(root.glob("*/__init__.py"))]
    # A frozen earlier version lies beside its one-file game, as `name_v1.py`.
    files = [
        file for file in sorted(folder.glob("*.py")) if not re.search(r"^test_|_v\d+$", file.stem)
    ]
    return [
        *(_source_at(file) for file in packages if _mentions(file, r"\bGAME\b")),
        *(_source_at(file) for file in files if _mentions(file, r"(?m)^GAME\b")),
    ]


def _declared_in(folder: Path) -> list[str]:
    """The modules that the folder's `pyproject.toml` gives as games."""
    try:
        project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        points = project["entry-points"]["parlour.games"]
        return [name.partition(":")[0] for name in points.values()]
    except (OSError, ValueError, LookupError):
        return []


def _of_kind(kind: str, modules: Iterable[str]) -> list[Source]:
    named = rf"""\bkind\s*=\s*["']{re.escape(kind)}["']"""
    with suppress(NotFound):
        for source in _sources_in(Path.cwd()):
            if any(_mentions(file, named) for file in _python_files(source)):
                return [source]
    for module in modules:
        with suppress(Exception):  # A broken one must not hide the others.
            if import_module(module).GAME.kind == kind:
                return _installed(module)
    # By its entry point first, which finds a package that cannot be imported just now.
    for point in metadata.entry_points(group="parlour.games", name=kind):
        return _installed(point.module)
    return _installed(known[0].__name__) if (known := registry.modules_of(kind)) else []


def _installed(module: str) -> list[Source]:
    spec = find_spec(module)
    return [_source_at(Path(spec.origin).resolve())] if spec and spec.origin else []


def _python_files(source: Source) -> Iterator[Path]:
    return source.code.rglob("*.py") if source.code.is_dir() else iter([source.code])


def _mentions(file: Path, pattern: str) -> bool:
    try:
        return bool(re.search(pattern, file.read_text(encoding="utf-8", errors="replace")))
    except OSError:
        return False


def _require_importable(source: Source) -> None:
    """Another copy of the game may be installed, but Python's and Parlour's names are taken."""
    top = source.module.partition(".")[0]
    loaded = getattr(sys.modules.get(top), "__file__", None)
    elsewhere = loaded and not Path(loaded).resolve().is_relative_to(source.root)
    a_copy = hasattr(sys.modules.get(top), "GAME")
    if top in sys.stdlib_module_names or (elsewhere and not a_copy):
        raise NotFound(f"Python already has a module named `{top}`. Rename {source.path}.")
