"""A user's page, and what staff can do to a user."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from accounts import names, passwords, removal, reserved, services, tokens
from accounts.admin.conflicts import (
    opposes,
    stake_in_ban,
    stake_in_mute,
    stake_in_reset,
    stake_in_user,
)
from accounts.admin_search import UserSearch
from accounts.forms import PasswordForm, UserForm
from accounts.models import User
from accounts.signals import email_changed
from core.staff.admin import Act, ReasonForm, page_of
from core.staff.date_filter import date_filter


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


def ban(user: User, days: int | None, **_: object) -> None:
    removal.ban(user=user, until=timezone.now() + timedelta(days=days) if days else None)


def mute(user: User, days: int | None = None, **_: object) -> None:
    """With no `days`, it ends the mute."""
    until = timezone.now() + timedelta(days=days) if days else None
    User.objects.filter(pk=user.pk).update(muted_until=until)


def is_muted(user: User) -> bool:
    return user.muted_until is not None and user.muted_until > timezone.now()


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
