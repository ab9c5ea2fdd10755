"""The author's files: which have changed, where the board is, and where a test goes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from games.rules.sources import Source
from web.workshop.shapes import Stamps

UNWATCHED = ("__pycache__", "node_modules", "tests")


def stamps(source: Source) -> Stamps:
    rules, board = hashlib.sha256(), hashlib.sha256()
    for file in sorted(_watched(source)):
        with suppress(OSError):  # An editor may be replacing it just now.
            status = file.stat()
            stamp = board if "static" in file.relative_to(source.root).parts else rules
            stamp.update(repr((file, status.st_ctime_ns, status.st_size)).encode())
    return Stamps(rules.hexdigest()[:16], board.hexdigest()[:16], str(source.path))


def _watched(source: Source) -> Iterator[Path]:
    if not source.code.is_dir():
        # One file may import those beside it.
        yield from filter(_is_watched, source.root.glob("*.py"))
    for folder, folders, names in os.walk(source.code):
        folders[:] = [name for name in folders if _is_watched(Path(name))]
        yield from filter(_is_watched, (Path(folder, name) for name in names))


def _is_watched(path: Path) -> bool:
    a_test = path.match("test_*.py")
    editors_own = path.name.startswith((".", "#")) or path.name.endswith("~")
    return not (a_test or editors_own or path.name in UNWATCHED)


def static_folder(source: Source, version: str = "") -> Path:
    """`version` names a frozen copy, such as `v1`."""
    frozen = source.path / version / "static"
    return frozen if frozen.is_dir() else source.path / "static"


def tests_folder(source: Source) -> Path:
    """The game's own `tests`, or else beside the game, where pytest can import it uninstalled."""
    if source.root.name in ("site-packages", "dist-packages"):
        return Path.cwd()  # Nobody would look for a test there, and an upgrade may remove it.
    own = [source.code / "tests", source.root / "tests"] if source.code.is_dir() else []
    return next((folder for folder in own if folder.is_dir()), source.root)
