from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from accounts import names, passwords, programs, removal, reports, reserved, services, tokens
from accounts.admin import join_links  # noqa: F401 (it registers its pages)
from accounts.admin_search import PeopleSearch, UserSearch
from accounts.forms import PasswordForm, UserForm
from accounts.models import PersonalToken, Report, User
from accounts.signals import email_changed
from core.staff.admin import MAX_ROWS, Act, ReadOnly, ReasonForm, Refused, page_of
from core.staff.date_filter import date_filter

IS_OPPONENT = "You are playing a ranked game against them."


class BanForm(ReasonForm):
    days = forms.IntegerField(
        required=False, min_value=1, max_value=3650, help_text="Empty: for good."
    )


class MuteForm(ReasonForm):
    days = forms.IntegerField(min_value=1, max_value=3650)


class RenameForm(ReasonForm):
    username = forms.CharField(validators=[names.validate_username, reserved.validate])

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.former = user.username
        self.cleared = f", display name was {user.display_name}" if user.display_name else ""

    def details(self) -> str:
        return f" (from {self.former} to {self.cleaned_data['username']}{self.cleared})"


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


def ban(user: User, days: int | None, **_: object) -> None:
    removal.ban(user=user, until=timezone.now() + timedelta(days=days) if days else None)


def mute(user: User, days: int | None = None, **_: object) -> None:
    """With no `days`, it ends the mute."""
    until = timezone.now() + timedelta(days=days) if days else None
    User.objects.filter(pk=user.pk).update(muted_until=until)


def is_muted(user: User) -> bool:
    return user.muted_until is not None and user.muted_until > timezone.now()


def opposes(actor: Any, user: User) -> bool:
    """Whether the two are playing a ranked game against each other."""
    shared = user.seats.filter(live=True, game__ranked=True, game__seats__user=actor)
    return actor != user and shared.exists()


def gains_by_banning(actor: User, user: User) -> bool:
    """Whether the ban is the actor's own, or would win them a ranked game."""
    return actor == user or opposes(actor, user)


def stake_in_ban(actor: User, user: User) -> str:
    if not gains_by_banning(actor, user):
        return ""
    return "You cannot ban yourself." if actor == user else IS_OPPONENT


def stake_in_user(actor: User, user: User) -> str:
    return IS_OPPONENT if opposes(actor, user) else ""


def stake_in_mute(actor: User, user: User) -> str:
    return "It is about you." if actor == user else stake_in_user(actor, user)


def stake_in_report(actor: User, report: Report) -> str:
    return "It is about you." if report.user == actor else ""


def stake_in_reset(actor: User, user: User) -> str:
    return stake_in_user(actor, user) if actor.is_superuser else "Only a superuser may do this."


def show_reset_link(user: User, request: HttpRequest, **_: object) -> TemplateResponse:
    # Only the superuser sees this page, so the address that they came by can be trusted.
    site = settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    context = admin.site.each_context(request) | {
        "title": f"Reset link: {user}",
        "owner": user,
        "link": site + passwords.reset_path(user),
        "back": page_of(user),
    }
    return TemplateResponse(request, "admin/accounts/user/reset_link.html", context)


def is_banned(user: User) -> bool:
    return not user.is_active and not user.deleted_at


def user_act(name: str, label: str, consequence: str, run: Any, **options: Any) -> Act:
    return Act(
        name, label, consequence, "accounts.moderate_user", run, lambda user: [user], **options
    )


@admin.register(User)
class UserAdmin(UserSearch, DjangoUserAdmin[Any]):
    list_display = ("name", "display_name", "kind", "standing", "is_staff", "joined_at")
    list_filter = (date_filter("joined_at"), "kind", "is_bot", "is_active", "is_staff")
    search_fields = ("username_key__holds", "display_key__holds", "email")
    ordering = ("-joined_at",)
    form, change_password_form = UserForm, PasswordForm
    readonly_fields = ("id", "kind", "is_bot", "standing", "joined_at", "last_login")
    acts = (
        user_act(
            "ban",
            "Ban",
            "This ends their tokens and invites, withdraws them from their games, and takes them "
            "off the boards.",
            ban,
            form=BanForm,
            applies=lambda user: user.is_active,
            conflict=stake_in_ban,
            moot="They are already banned, or their account is deleted.",
            bulk=True,
        ),
        user_act(
            "change-ban",
            "Change the ban",
            "The ban will end this many days from now.",
            ban,
            form=BanForm,
            applies=is_banned,
            moot="They are not banned.",
        ),
        user_act(
            "unban",
            "Unban",
            "They can sign in again and return to the boards. Games that they lost stay lost.",
            lambda user, **_: removal.unban(user=user),
            applies=is_banned,
            moot="They are not banned.",
            bulk=True,
        ),
        user_act(
            "mute",
            "Mute",
            "They can play and read, but cannot chat until this many days from now.",
            mute,
            form=MuteForm,
            applies=lambda user: not user.deleted_at,
            conflict=stake_in_mute,
            moot="Their account is deleted.",
            bulk=True,
        ),
        user_act(
            "unmute",
            "Unmute",
            "They can chat again.",
            mute,
            applies=is_muted,
            conflict=stake_in_mute,
            moot="They are not muted.",
        ),
        user_act(
            "rename",
            "Rename",
            "They will sign in by the new name. Their display name is cleared.",
            lambda user, username, **_: services.rename(user=user, username=username),
            form=RenameForm,
            conflict=stake_in_user,
        ),
        user_act(
            "sign-out",
            "Sign out everywhere",
            "Every token of theirs stops working, and their webhooks are switched off.",
            lambda user, **_: tokens.revoke_all(user),
            conflict=stake_in_user,
            bulk=True,
        ),
        user_act(
            "reset-link",
            "Make a reset link",
            "Whoever has the link can choose their password, so be sure who is asking. Nothing "
            "changes until it is used.",
            show_reset_link,
            applies=lambda user: user.is_active and user.kind == User.Kind.FULL,
            conflict=stake_in_reset,
            moot="Only a full account that is not banned or deleted has a password to reset.",
        ),
    )

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj is None:
            return self.add_fieldsets
        facts = [
            "id",
            "username",
            "display_name",
            "email",
            "kind",
            "is_bot",
            "standing",
            "joined_at",
            "last_login",
        ]
        rights = ("Rights", {"fields": ("password", "is_staff", "is_superuser", "groups")})
        return [
            (None, {"fields": facts}),
            *([rights] if self.has_change_permission(request, obj) else []),
        ]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # A new name or password would shut an opponent out while their clock runs.
        return super().has_change_permission(request) and not (obj and opposes(request.user, obj))

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Opponents' games refer to the row.
        return False

    @admin.display(description="username", ordering="username")
    def name(self, user: User) -> str:
        return f"[Bot] {user.username}" if user.is_bot else user.username

    def standing(self, user: User) -> str:
        if user.is_active and is_muted(user):
            return f"Muted until {user.muted_until:%Y-%m-%d %H:%M}"
        if user.is_active or user.deleted_at:
            return "Active" if user.is_active else "Deleted"
        return f"Banned until {user.banned_until:%Y-%m-%d %H:%M}" if user.banned_until else "Banned"

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except IntegrityError:
            # Somebody took the name after the form checked it. A second try shows the message.
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Only what was edited, so that a sign-out or a ban made in the meantime is not undone.
        edited = [name for name in form.changed_data if name != "groups"]
        obj.save(update_fields=edited if change else None)
        if change and "email" in edited:
            email_changed.send(User, user=obj)

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        if request.POST.get("usable_password") != "false":
            return super().user_change_password(request, id, form_url)
        # Turning the password off needs no slow hash, so the superusers' rows can stay locked.
        with transaction.atomic():
            response = super().user_change_password(request, id, form_url)
            if response.status_code == 302:
                tokens.revoke_all(User.objects.get(pk=id))
        return response

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        message = super().construct_change_message(request, form, formsets, add)
        if not add and "username" in form.changed_data:
            renamed = f"Username (from {form.initial['username']} to {form.instance.username})"
            fields = message[0]["changed"]["fields"]
            fields[form.changed_data.index("username")] = renamed
        return message


@admin.register(PersonalToken)
class PersonalTokenAdmin(ReadOnly, PeopleSearch[PersonalToken]):
    """Lists personal tokens. No page, search or filter reads a token's hash."""

    list_display = fields = ("name", "user", "scope", "created_at", "last_used_at", "expires_at")
    list_filter = (date_filter("created_at"),)
    search_fields = ("user__username_key__holds",)
    ordering = ("-created_at",)
    acts = (
        Act(
            "revoke",
            "Revoke",
            "A program that uses the token stops working at once. Its owner can make another.",
            "accounts.moderate_user",
            lambda token, **_: programs.revoke_token(user=token.user, id=token.pk),
            concerns=lambda token: [token.user],
            conflict=lambda actor, token: stake_in_user(actor, token.user),
            bulk=True,
            removes=True,
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[PersonalToken]:
        return super().get_queryset(request).select_related("user")

    def involving(self, users: Iterable[User]) -> Q:
        return Q(user__in=users)

    def scope(self, token: PersonalToken) -> str:
        return ", ".join(token.scopes)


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
