"""A frozen copy of a game's present rules, which lets its author change them as a new version.

A package is copied into its own subpackage, such as `v1`, so that its wheel carries the copy. One
file is copied to a file beside it. The game is only ever imported in a child process, since this
one may have loaded another copy of it, and must see it both before and after.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from games import source_edits
from games.rules import conformance, registry
from games.rules.interface import AnyGame
from games.rules.samples import samples
from games.rules.sources import Source

IMPORT_SECONDS = 60
LEFT_OUT = ("__pycache__", "node_modules", "tests", "test_*.py", "conftest.py", ".*", "locale")
"""The catalogues in `locale` serve every version."""


class CannotFreeze(Exception):
    pass


class Loaded(NamedTuple):
    """What importing a game shows."""

    kind: str
    versions: list[int]
    """Newest first."""
    files: list[str]
    """Of the modules that have its `GAME`, outermost first."""
    earlier_modules: list[str]
    shared: list[str]
    """The author's files that it imports from outside itself, which a copy would share."""
    already_edited: bool
    """Whether it no longer plays as its `playthrough` says."""


class Frozen(NamedTuple):
    before: Loaded
    copy: Path
    edited: list[Path]


def freeze(source: Source) -> Frozen:
    """Makes the copy, lists it in `EARLIER` and raises the version. A failure changes nothing."""
    if {"site-packages", "dist-packages"} & set(source.path.parts):
        raise CannotFreeze(
            f"{source.path} is an installed copy, which the next install would replace. "
            "Name the folder that you write the game in."
        )
    before, is_package = _load(source), source.path.is_dir()
    version = before.versions[0]
    name = f"v{version}" if is_package else f"{source.path.stem}_v{version}"
    folder = source.path if is_package else source.path.parent
    copy = folder / (name if is_package else f"{name}.py")
    for taken in (folder / name, folder / f"{name}.py"):
        if taken.exists():
            raise CannotFreeze(f"{taken} is in the way of the copy. Move it, and try again.")
    with ExitStack() as undo:
        if is_package:
            undo.callback(shutil.rmtree, copy, ignore_errors=True)
            _copy_package(source, copy, before)
        else:
            undo.callback(copy.unlink, missing_ok=True)
            copy.write_bytes(source_edits.without_earlier(source.path.read_bytes()))
        edits = _edits(before, name, relative=is_package or "." in source.module)
        for file, code in edits.items():
            undo.callback(file.write_bytes, file.read_bytes())
            file.write_bytes(code)
        if _load(source).versions != [version + 1, *before.versions]:
            raise CannotFreeze("Its GAME or EARLIER is set in a way that this cannot edit.")
        undo.pop_all()
    return Frozen(before, copy, list(edits))


def _copy_package(source: Source, copy: Path, before: Loaded) -> None:
    inside = (name.removeprefix(f"{source.module}.") for name in before.earlier_modules)
    stay = {name for name in inside if (source.path / name).is_dir()}
    move = source_edits.Move(source.module, copy.name, stay)

    def left_out(folder: str, names: list[str]) -> set[str]:
        frozen = {*stay, copy.name} if Path(folder) == source.path else set()
        return frozen | shutil.ignore_patterns(*LEFT_OUT)(folder, names)

    shutil.copytree(source.path, copy, ignore=left_out)
    main = copy / "__init__.py"
    main.write_bytes(source_edits.without_earlier(main.read_bytes()))
    for file in copy.rglob("*.py"):
        package = ".".join([source.module, *file.parent.relative_to(copy).parts])
        try:
            file.write_bytes(move.moved(file.read_bytes(), package))
        except (SyntaxError, ImportError) as error:
            original = source.path / file.relative_to(copy)
            raise CannotFreeze(f"{original} has an error: {error}") from None


def _edits(before: Loaded, copy: str, *, relative: bool) -> dict[Path, bytes]:
    """The new content of each file that changes."""
    files, version = [Path(file) for file in before.files], before.versions[0] + 1
    main = files[0]
    edits = {main: source_edits.with_version_replaced(main.read_bytes(), version)}
    for file in files:
        if raised := source_edits.with_version(file.read_bytes(), version):
            edits = {main: main.read_bytes()} | {file: raised}
            break
    return edits | {main: source_edits.with_earlier(edits[main], copy, relative=relative)}


def _load(source: Source) -> Loaded:
    path = os.pathsep.join([str(source.root), *sys.path])
    # With -B it leaves no bytecode, which could outlast an edit made in the same second.
    command = [sys.executable, "-B", "-P", "-m", __name__, source.module, str(source.root)]
    try:
        child = subprocess.run(
            command,
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
            timeout=IMPORT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise CannotFreeze(f"The code of {source.path} does not come to an end.") from None
    try:
        return Loaded(*json.loads(child.stdout.splitlines()[-1]))
    except (ValueError, TypeError, IndexError):
        cause = child.stderr.strip().rpartition("\n")[2]
        raise CannotFreeze(f"{source.path} cannot be loaded: {cause}") from None


def _describe(source: Source) -> Loaded:
    """What the child process runs."""
    game = registry.use_only(source.module)
    earlier = [m.__name__ for m in registry.modules_of(game.kind) if m.__name__ != source.module]
    own = [name for name in sorted(sys.modules, key=len) if _is_within(name, [source.module])]
    holders = (m for m in map(import_module, own) if getattr(m, "GAME", None) is game)
    return Loaded(
        game.kind,
        [each.version for each in registry.versions_of(game.kind)],
        [str(module.__file__) for module in holders],
        earlier,
        sorted(_files_under(source.root, but=[source.module, *earlier, "games", "__main__"])),
        bool(game.playthrough) and not _matches_its_playthrough(game),
    )


def _matches_its_playthrough(game: AnyGame) -> bool:
    with suppress(Exception):
        return conformance.fingerprint(samples(game)) == game.playthrough
    return False


def _is_within(module: str, packages: list[str]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def _files_under(root: Path, *, but: list[str]) -> Iterator[str]:
    for name, module in sys.modules.copy().items():
        file = Path(getattr(module, "__file__", None) or "/")
        is_a_library = (
            "site-packages" in file.parts or name.split(".")[0] in sys.stdlib_module_names
        )
        if file.is_relative_to(root) and not (is_a_library or _is_within(name, but)):
            yield str(file)


if __name__ == "__main__":
    print("\n" + json.dumps(_describe(Source(sys.argv[1], Path(sys.argv[2])))))
