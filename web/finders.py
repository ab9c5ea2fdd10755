from collections.abc import Iterable, Iterator
from typing import Any

from django.contrib.staticfiles.finders import FileSystemFinder
from django.contrib.staticfiles.utils import get_files
from django.core.files.storage import FileSystemStorage

from games.rules import registry


class BoardFinder(FileSystemFinder):
    """Serves each version's `static` folder at its prefix. The folder need not exist yet."""

    def __init__(self) -> None:
        super().__init__()
        self.locations = [
            (registry.static_prefix(game.kind, game.version), str(folder / "static"))
            for game in registry.every_version()
            for folder in registry.folders_for(game.kind, game.version)
        ]

    def list(self, ignore_patterns: Iterable[str] | None) -> Iterator[tuple[str, Any]]:
        # Django keeps one storage for each folder, but two versions may share a folder.
        for prefix, folder in self.locations:
            storage: Any = FileSystemStorage(folder)
            storage.prefix = prefix
            if storage.exists(""):
                yield from ((path, storage) for path in get_files(storage, ignore_patterns))
