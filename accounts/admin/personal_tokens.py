"""The list of personal tokens, which staff can revoke."""

from collections.abc import Iterable

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts import programs
from accounts.admin.conflicts import stake_in_user
from accounts.admin_search import PeopleSearch
from accounts.models import PersonalToken, User
from core.staff.admin import Act, ReadOnly
from core.staff.date_filter import date_filter


@admin.register(PersonalToken)
class PersonalTokenAdmin(ReadOnly, PeopleSearch[PersonalToken]):
    """No page, search or filter reads a token's hash."""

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
