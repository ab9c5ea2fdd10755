from typing import Any

from django.contrib.staticfiles.finders import FileSystemFinder
from django.core.files.storage import FileSystemStorage

from games.rules import registry


class BoardFinder(FileSystemFinder):
    """Serves each game's `static` folder at /static/games/<kind>/."""

    def __init__(self) -> None:
        super().__init__()
        self.locations, self.storages = [], {}
        for kind in registry.current():
            if folder := registry.file_of(kind, "static"):
                storage: Any = FileSystemStorage(folder)
                storage.prefix, self.storages[str(folder)] = f"games/{kind}", storage
                self.locations.append((storage.prefix, str(folder)))
