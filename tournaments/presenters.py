"""Tournaments as plain JSON, for the admin and the export."""

from collections.abc import Sequence
from typing import Any

import msgspec

from accounts.models import User
from tournaments import serializers
from tournaments.models import Tournament


def present_tournaments(
    tournaments: Sequence[Tournament], viewer: User | None, site: str
) -> list[dict[str, Any]]:
    return list(msgspec.to_builtins(serializers.present_tournaments(tournaments, viewer, site)))
