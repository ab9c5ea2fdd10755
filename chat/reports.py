"""The copy of a conversation that a report keeps, and what the staff can do with it."""

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from accounts.models import Report, User
from chat import wakeups
from chat.access import room_of
from chat.models import KEPT_FOR, Bookmark, Conversation, Message, ReportedMessage
from core.i18n import gettext as _
from games.models import Game
from tournaments import services as tournaments
from tournaments.models import Tournament


def attach(report: Report, *, copy: bool) -> None:
    """Checks the tournament that a new report names, and copies its or its game's conversation.

    The copy is whole, so that somebody who blocks first and reports afterwards loses no evidence.
    """
    about: Game | Tournament
    if report.tournament:
        about = tournaments.find(report.tournament)
        if not _took_part(about, report.user):
            advice = _("{name} is not in this tournament.", name=report.user.username)
            raise ValidationError({"tournament": advice})
    elif report.game:
        about = Game.objects.get(pk=report.game)
    else:
        return
    if not (copy and room_of(about) and _took_part(about, report.reporter)):
        return
    messages = Message.objects.filter(conversation=about.pk, removed=False)
    ReportedMessage.objects.bulk_create(
        ReportedMessage(report=report, conversation_key=about.pk, **fields)
        for fields in messages.values(
            "seq", "user_id", "text", "phrase", "at", username=F("user__username")
        )
    )


@transaction.atomic
def remove(copy: ReportedMessage) -> None:
    """Takes the message out of its conversation and off open pages. Reports keep their copies."""
    key = copy.conversation_key
    Conversation.objects.filter(pk=key).update(
        removals=F("removals") + 1, updated_at=timezone.now()
    )
    Message.objects.filter(conversation=key, seq=copy.seq).update(text="", phrase="", removed=True)
    ReportedMessage.objects.filter(conversation_key=key, seq=copy.seq).update(removed=True)
    wakeups.announce(key)


def spent_copies() -> QuerySet[ReportedMessage]:
    """Copies in resolved reports, if the report is old or the writer's account is gone."""
    resolved = ReportedMessage.objects.filter(report__status=Report.Status.RESOLVED)
    old = Q(report__created_at__lte=timezone.now() - KEPT_FOR)
    return resolved.filter(old | Q(user=None) | Q(user__deleted_at__isnull=False))


def _took_part(about: Game | Tournament, user: User) -> bool:
    """Whether the user is or was in it. Leaving before a tournament starts deletes the entry."""
    if isinstance(about, Game):
        return bool(about.seats_of(user))
    return (
        about.organiser_id == user.pk
        or about.entrants.filter(user=user).exists()
        or Message.objects.filter(conversation=about.pk, user=user).exists()
        or Bookmark.objects.filter(conversation=about.pk, user=user).exists()
    )
