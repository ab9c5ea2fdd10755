"""Staff read only the messages that reports have copied. No live conversation has a page here."""

from collections.abc import Iterable

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.admin.conflicts import stake_in_report
from accounts.admin_search import PeopleSearch
from accounts.models import User
from chat import reports
from chat.models import ReportedMessage
from core.staff.admin import Act, ReadOnly


def stake_in_message(actor: User, copy: ReportedMessage) -> str:
    return "You wrote it." if copy.user == actor else stake_in_report(actor, copy.report)


@admin.register(ReportedMessage)
class ReportedMessageAdmin(ReadOnly, PeopleSearch[ReportedMessage]):
    list_display = ("__str__", "username", "words", "at", "removed")
    fields = ("report", "user", "username", "words", "at", "removed")
    search_fields = ("user__username_key__holds",)
    ordering = ("-id",)
    acts = (
        Act(
            "remove",
            "Remove",
            "This takes the message out of its conversation for good. The report keeps its copy.",
            "chat.remove_message",
            lambda copy, **_: reports.remove(copy),
            concerns=lambda copy: [copy.user],
            applies=lambda copy: not copy.removed,
            moot="It is already removed.",
            conflict=stake_in_message,
            bulk=True,
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[ReportedMessage]:
        return super().get_queryset(request).select_related("user", "report__user")

    def involving(self, users: Iterable[User]) -> Q:
        return Q(user__in=users)

    def words(self, copy: ReportedMessage) -> str:
        return copy.text or f"{copy.get_phrase_display()} (a phrase)"
