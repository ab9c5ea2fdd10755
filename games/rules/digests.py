"""A digest of the files that a game's rules come from, which tells when they may have changed.

Any edit alters it, even of a comment. Whether an edit matters is for a replay to say.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

from games.rules.interface import AnyGame

SKIPPED_FOLDERS = ("__pycache__", "node_modules", "locale", "tests")
SKIPPED_FILES = (
    *("how-to-play*.md", "*.js", "*.ts", "*.css", "*.woff2"),
    *("*.svg", "*.png", "*.jpg", "*.webp", "*.gif", "*.mp3", "*.ogg"),
)
"""What only a browser reads. A data file counts even in `static`, since the rules may share it."""


def digest_of(game: AnyGame, module: ModuleType | None) -> str:
    """Of the engine and the game's package. Take it on import, before the files can change.

    A game that builds on another's state is in that one's package too.
    """
    names = [game.state.__module__, *([module.__name__] if module else [])]
    digest = hashlib.sha256(_engine())
    for home in sorted({_home_of(name) for name in names}):
        for file in _files_of(sys.modules.get(home)):
            digest.update(_digest_of_file(file))
    return digest.hexdigest()[:16]


@cache
def _engine() -> bytes:
    return b"".join(map(_digest_of_file, sorted(Path(__file__).parent.glob("*.py"))))


def _home_of(name: str) -> str:
    """The outermost package of a module, unless that is Parlour itself."""
    parts = name.split(".")
    if parts[0] != "games":
        return parts[0]
    return ".".join(parts[:3]) if name.startswith("games.catalog.") else name


def _files_of(module: ModuleType | None) -> Iterator[Path]:
    if not hasattr(module, "__path__") and (file := getattr(module, "__file__", None)):
        yield Path(file)
    for root in getattr(module, "__path__", ()):
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(n for n in folders if n[0] != "." and n not in SKIPPED_FOLDERS)
            files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
            yield from (file for file in files if not any(map(file.match, SKIPPED_FILES)))


def _digest_of_file(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return os.fsencode(file.name) + hashlib.file_digest(stream, "sha256").digest()
    except OSError:  # The rules cannot read it either.
        return b""
