"""Remembers the games whose code ran too long, and keeps them aside for five minutes.

Each is a small file in the data folder. The database would not do, because the stuck thread may
hold SQLite's write lock, and its process may be about to end.
"""

import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from core.api.refusals import Unavailable
from core.i18n import gettext as _
from games.rules.guard import Call, Guard

logger = logging.getLogger(__name__)

ASIDE = timedelta(minutes=5)
REREAD_SECONDS = 0.25
NEW, RECORDED = ".new", ".recorded"


class Overrun(NamedTuple):
    key: UUID
    """A game's id, or what stands for one that failed to start."""
    until: datetime
    file: Path
    """It holds the text for `Game.fault`. Its suffix says whether the game's row has that yet."""


class SetAside(Unavailable):
    def __init__(self, until: datetime) -> None:
        advice = _(
            "This game's rules got stuck, so it is set aside for a few minutes, "
            "with no clock running. Try again then."
        )
        wait = max(1, round((until - timezone.now()).total_seconds()))
        super().__init__(advice, "kind_unavailable", wait=wait)
        self.until = until


class GameGuard(Guard):
    """Sets one game aside when a call overruns, and refuses its calls until that time is up."""

    def __init__(self, key: UUID, kind: str) -> None:
        self.key, self.kind = key, kind

    def admit(self) -> None:
        if until := aside_until(self.key):
            raise SetAside(until)

    def overran(self, call: Call) -> None:
        logger.error("%s %s is set aside. %s:\n%s", self.kind, self.key, call.overrun, call.stack)
        _reread()
        if not aside_until(self.key):
            now = timezone.now()
            _folder().mkdir(exist_ok=True)
            draft = _folder() / f"{self.key}_{(now + ASIDE).timestamp():.0f}.draft"
            draft.write_text(f"{now:%Y-%m-%d %H:%M}: {call.overrun}", "utf-8")
            draft.replace(draft.with_suffix(NEW))
            _reread()


_until: dict[UUID, datetime] = {}
_next_read = 0.0


def aside_until(key: UUID) -> datetime | None:
    """None unless the game is set aside. Every move asks, so the folder is read only so often."""
    if time.monotonic() >= _next_read:
        _reread()
    until = _until.get(key) if _until else None
    return until if until and until > timezone.now() else None


def keys_set_aside() -> list[UUID]:
    return [overrun.key for overrun in stored() if overrun.until > timezone.now()]


def stored() -> list[Overrun]:
    """Oldest first, with those whose time is up."""
    found = []
    with suppress(OSError):
        for file in _folder().iterdir():
            key, _, until = file.stem.partition("_")
            with suppress(ValueError):
                if file.suffix in (NEW, RECORDED):
                    found.append(Overrun(UUID(key), datetime.fromtimestamp(int(until), UTC), file))
    return sorted(found, key=lambda overrun: overrun.until)


def _reread() -> None:
    global _until, _next_read
    _until = {overrun.key: overrun.until for overrun in stored()}
    _next_read = time.monotonic() + REREAD_SECONDS


def _folder() -> Path:
    return Path(settings.DATA_DIR, "set-aside")
