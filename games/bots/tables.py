"""Solved tables: built once, in a process of their own, and kept in a folder."""

import io
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from games.bots import processes
from games.bots.interface import Floats, Report

FORMAT = 1
DIGEST_BYTES = 32
RETRY_SECONDS = 5


_asker: ContextVar[object] = ContextVar("asker", default=None)


@contextmanager
def on_behalf_of(asker: object) -> Iterator[None]:
    """Names who is asking for tables, so that askers take turns at having one built."""
    token = _asker.set(asker)
    try:
        yield
    finally:
        _asker.reset(token)


class NotReady(Exception):
    """The table is being built."""


class Recipe(NamedTuple):
    kind: str
    name: str
    solve: Callable[[str, Report], Floats]
    version: int = 1
    """Of the rules. Another version's table would give wrong advice."""

    def __str__(self) -> str:
        rules = self.kind if self.version == 1 else f"{self.kind}.v{self.version}"
        return f"{rules}-{self.name}"


class Tables:
    def __init__(self, folder: Path, builds_a_minute: float = math.inf) -> None:
        """`builds_a_minute` limits the builds that each asker may start."""
        self.folder, self._max_builds = folder, builds_a_minute
        self._loaded: dict[str, Floats] = {}
        self._builder: Future[None] | None = None
        self._started: dict[str, float] = {}
        self._queue: dict[object, Recipe] = {}
        self._recent_builds: list[tuple[float, object]] = []
        self._lock = threading.Lock()

    def get(self, recipe: Recipe) -> Floats:
        """Loads a table. If it is missing or damaged, starts a build and raises NotReady."""
        table = self._load(recipe)
        if table is None:
            self._build_in_background(recipe)
            raise NotReady(str(recipe))
        return table

    def build(self, recipe: Recipe, report: Report = lambda done: None) -> bool:
        """Waits until the table exists, and says whether this call was the one to build it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.file_of(recipe)
        with FileLock(file.with_suffix(".lock")):
            if self._load(recipe) is not None:
                return False
            content = io.BytesIO()
            np.save(content, recipe.solve(recipe.name, report))
            draft = file.with_suffix(".draft")
            draft.write_bytes(sha256(content.getbuffer()).digest() + content.getbuffer())
            draft.replace(file)
        return True

    def file_of(self, recipe: Recipe) -> Path:
        return self.folder / f"{recipe}.v{FORMAT}.table"

    def _load(self, recipe: Recipe) -> Floats | None:
        if str(recipe) not in self._loaded:
            with suppress(OSError):
                stored = memoryview(self.file_of(recipe).read_bytes())
                if sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
                    self._loaded[str(recipe)] = np.load(io.BytesIO(stored[DIGEST_BYTES:]))
        return self._loaded.get(str(recipe))

    def _build_in_background(self, recipe: Recipe) -> None:
        """Queues the table, and starts the next build unless one is running."""
        with self._lock:
            self._recent_builds = [
                build for build in self._recent_builds if build[0] > time.monotonic() - 60
            ]
            self._queue.setdefault(_asker.get(), recipe)
            if self._builder is not None and not self._builder.done():
                return
            while self._queue:
                recipe = self._queue.pop(asker := next(iter(self._queue)))
                tried = time.monotonic() < self._started.get(str(recipe), 0) + RETRY_SECONDS
                builds = sum(asker == served for _, served in self._recent_builds)
                if not tried and builds < self._max_builds and self._load(recipe) is None:
                    break
            else:
                return
            self._started[str(recipe)] = time.monotonic()
            self._recent_builds.append((time.monotonic(), asker))
            self._builder = processes.start(
                "games.bots.builder:build", recipe.kind, recipe.version, recipe.name, self.folder
            )
