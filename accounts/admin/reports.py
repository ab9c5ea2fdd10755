"""The queue of reports, and resolving one."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from accounts import names, reports, reserved
from accounts.admin.conflicts import stake_in_report
from accounts.admin.users import BanForm
from accounts.admin_search import PeopleSearch
from accounts.models import Report, User
from core.staff.admin import MAX_ROWS, Act, ReadOnly, ReasonForm, Refused
from core.staff.date_filter import date_filter


class ResolveForm(ReasonForm):
    ban = forms.BooleanField(required=False, label="Ban the user too")
    days = BanForm.base_fields["days"]
    mute = forms.IntegerField(
        required=False, min_value=1, max_value=3650, label="Mute them for this many days"
    )
    username = forms.CharField(
        required=False,
        validators=[names.validate_username, reserved.validate],
        label="Rename them to",
    )
    others = forms.BooleanField(required=False, label="Resolve the other reports about them")

    def __init__(self, report: Report | None, data: Any) -> None:
        super().__init__(report, data)
        if report is None:
            del self.fields["username"]

    def clean(self) -> None:
        if self.cleaned_data.get("days") and not self.cleaned_data.get("ban"):
            self.add_error("days", "Tick the ban too, or leave this empty.")


def settle(report: Report, request: HttpRequest, **fields: Any) -> None:
    """Resolves a report, and bans, mutes or renames its user if the form asks.

    Those go through the user page's actions, so that they get its checks and its audit entries.
    """
    users: Any = admin.site.get_model_admin(User)
    # The ban is first, because a change of name locks the row against games that are ending.
    wanted = {
        "ban": fields["ban"] and report.user.is_active,
        "mute": fields["mute"],
        "rename": fields["username"],
    }
    for name in filter(wanted.get, wanted):
        data = fields | {"days": fields["mute"]} if name == "mute" else fields
        try:
            users.carry_out(request, users.act_named(name), report.user, data)
        except Refused as refusal:
            raise Refused(f"Cannot {name} {report.user}. {refusal}") from refusal
    reports.resolve(report=report, resolution=fields["reason"])


def other_reports(resolved: list[Report], others: bool, **_: object) -> list[Report]:
    about = {report.user_id for report in resolved if others}
    waiting = Report.objects.filter(user__in=about, status=Report.Status.OPEN)
    return list(waiting.select_related("user").order_by("created_at")[:MAX_ROWS])


def link_to(model: str, key: UUID | None) -> str:
    if key is None:
        return "-"
    return format_html('<a href="{}">{}</a>', reverse(f"admin:{model}_change", args=[key]), key)


@admin.register(Report)
class ReportAdmin(ReadOnly, PeopleSearch[Report]):
    """The queue of reports. Open ones come first, with the oldest at the top."""

    list_display = ("__str__", "reporter", "summary", "status", "created_at")
    list_filter = (date_filter("created_at", status__in=Report.Status.values), "status")
    list_select_related = ("user", "reporter")
    search_fields = ("user__username_key__holds", "reporter__username_key__holds")
    ordering = ("status", "created_at")
    fields = (
        "user",
        "reporter",
        "reason",
        "game_page",
        "tournament_page",
        "created_at",
        "status",
        "resolution",
    )
    acts = (
        Act(
            "resolve",
            "Resolve",
            "This takes the report off the queue. A ban that is in force stays as it is.",
            "accounts.resolve_report",
            settle,
            concerns=lambda report: [report.user],
            applies=lambda report: report.status == Report.Status.OPEN,
            moot="It is already resolved.",
            conflict=stake_in_report,
            form=ResolveForm,
            bulk=True,
            also=other_reports,
        ),
    )

    def involving(self, users: Iterable[User]) -> Q:
        return Q(user__in=users) | Q(reporter__in=users)

    def summary(self, report: Report) -> str:
        return report.reason[:80]

    @admin.display(description="game")
    def game_page(self, report: Report) -> str:
        return link_to("games_game", report.game)

    @admin.display(description="tournament")
    def tournament_page(self, report: Report) -> str:
        return link_to("tournaments_tournament", report.tournament)
