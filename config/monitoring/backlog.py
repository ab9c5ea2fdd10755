from typing import Any

from django.db.models import Min, QuerySet
from django.utils import timezone

from accounts.models import ResetMail
from config.compat.gaas.models import LobbyGame
from games.models import Game
from invites.models import Invite


def lags() -> dict[str, float]:
    """For each of the worker's queues, how long its oldest row has been due, in seconds."""
    now = timezone.now()

    def lag(rows: QuerySet[Any], field: str) -> float:
        oldest = rows.filter(**{f"{field}__lte": now}).aggregate(at=Min(field))["at"]
        return (now - oldest).total_seconds() if oldest else 0.0

    return {
        "clocks": lag(Game.objects.all(), "deadline"),
        "bots": lag(Game.objects.all(), "bot_due"),
        "invites": lag(Invite.objects.filter(status=Invite.Status.PENDING), "expires_at"),
        "lobby": lag(LobbyGame.objects.filter(end_call=LobbyGame.EndCall.DUE), "due_at"),
        "mail": lag(ResetMail.objects.all(), "due_at"),
    }
