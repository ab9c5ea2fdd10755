"""`serve --reload`: serves again after each change to Parlour's code or to a game's."""

import os
import shlex
import sys
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import watchfiles
from django.conf import settings


class Sources(watchfiles.DefaultFilter):
    """The files that a server reads only as it starts, and the folders that hold them."""

    def __init__(self) -> None:
        super().__init__()
        self.packages: set[Path] = set()
        self.folders = {Path(settings.BASE_DIR)}
        # Not from the registry, which lacks a package that failed to load and is about to be fixed.
        installed = [point.module for point in metadata.entry_points(group="parlour.games")]
        for name in (*installed, *settings.PARLOUR_GAMES):
            with suppress(Exception):
                self._add(name)

    def _add(self, module: str) -> None:
        if (spec := find_spec(module)) and spec.origin:
            # Even for a game of one file, since an editor that replaces a file ends a watch on it.
            folder = Path(spec.origin).resolve().parent
            self.folders.add(folder)
            if spec.submodule_search_locations:
                self.packages.add(folder)

    def __call__(self, change: watchfiles.Change, path: str) -> bool:
        file = Path(path)
        # Rules can read data from their package. Its board is read again for each request.
        is_data = any(
            file.is_relative_to(package) and not file.is_relative_to(package / "static")
            for package in self.packages
        )
        return (file.suffix == ".py" or is_data) and super().__call__(change, path)


def run() -> None:
    # -P keeps a `config.py` in the current folder from passing for our package.
    path = filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join(path)
    sources = Sources()
    watchfiles.run_process(
        *sources.folders,
        target=shlex.join([sys.executable, "-P", "-m", "config", "serve"]),
        target_type="command",
        watch_filter=sources,
        sigint_timeout=30,
        ignore_permission_denied=True,
    )
