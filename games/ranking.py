"""The reasons for which a game does not count for the leaderboards."""

from typing import Any

from django.db import models

from core.i18n import look_up, translatable


class Unranked(models.TextChoices):
    FRIENDLY = "friendly", translatable("It is a friendly game.")
    ALONE = "alone", translatable("There is only one player.")
    COOPERATIVE = "cooperative", translatable("The players are all on one side.")
    BOT = "bot", translatable("A bot has a seat.")
    OPTIONS = "options", translatable("Games with these options are never ranked.")
    UNASKED = "unasked", translatable("A player was seated without being asked.")
    GUEST = "guest", translatable("A player is a guest, with no account.")
    REPEATED = (
        "repeated",
        translatable("Two of the players have had ten ranked games together in 24 hours."),
    )
    RESTORED = (
        "restored",
        translatable("The server was restored from a backup, so its dice may be known."),
    )
    RULES_CHANGED = "rules_changed", translatable("The rules were changed while it was on.")
    NO_SHOW = "no_show", translatable("A player ran out of time without ever opening the game.")
    UNRECORDED = "unrecorded", translatable("It was started before reasons were kept.")


_DETAILS: dict[str | None, str] = dict(Unranked.choices)


def present_ranking(reason: str | None, language: str | None = None) -> dict[str, Any]:
    return {
        "ranked": not reason,
        "unranked_reason": reason,
        "unranked_detail": look_up(_DETAILS[reason], language) if reason in _DETAILS else None,
    }
