"""Making and resolving reports, so that other apps can keep evidence with them."""

from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from accounts import services
from accounts.models import Report, User

report_made = Signal()
"""`report` is new. With `chat`, it is to keep its conversation. A receiver may refuse it."""

report_resolved = Signal()
"""`report` is no longer open."""


@transaction.atomic
def make(
    *,
    reporter: User,
    user: User,
    reason: str,
    game: UUID | None = None,
    tournament: UUID | None = None,
    chat: bool = True,
) -> Report:
    report = services.report(reporter=reporter, user=user, reason=reason, game=game)
    if tournament:
        report.tournament = tournament
        report.save(update_fields=["tournament"])
    report_made.send(Report, report=report, chat=chat)
    return report


@transaction.atomic
def resolve(*, report: Report, resolution: str) -> None:
    Report.objects.filter(pk=report.pk).update(status=Report.Status.RESOLVED, resolution=resolution)
    report_resolved.send(Report, report=report)
