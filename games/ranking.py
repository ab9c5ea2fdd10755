"""The reasons for which a game does not count for the leaderboards."""

from typing import Any

from django.db import models


class Unranked(models.TextChoices):
    FRIENDLY = "friendly", "It is a friendly game."
    ALONE = "alone", "There is only one player."
    COOPERATIVE = "cooperative", "The players are all on one side."
    BOT = "bot", "A bot has a seat."
    OPTIONS = "options", "Games with these options are never ranked."
    UNASKED = "unasked", "A player was seated without being asked."
    GUEST = "guest", "A player is a guest, with no account."
    REPEATED = "repeated", "Two of the players have had ten ranked games together in 24 hours."
    RESTORED = "restored", "The server was restored from a backup, so its dice may be known."
    NO_SHOW = "no_show", "A player ran out of time without ever opening the game."
    UNRECORDED = "unrecorded", "It was started before reasons were kept."


_DETAILS: dict[str | None, str] = dict(Unranked.choices)


def present_ranking(reason: str | None) -> dict[str, Any]:
    return {
        "ranked": not reason,
        "unranked_reason": reason,
        "unranked_detail": _DETAILS.get(reason),
    }
