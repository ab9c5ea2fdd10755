from collections.abc import Iterable
from uuid import UUID

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.admin_search import PeopleSearch
from accounts.models import User
from core.staff.admin import Act, ReadOnly
from games.admin.filters import KindFilter
from invites import services
from invites.models import Invite, InviteSeat


class SeatInline(ReadOnly, admin.TabularInline[InviteSeat, Invite]):
    model = InviteSeat
    fields = ("index", "user", "bot", "status")

    def get_queryset(self, request: HttpRequest) -> QuerySet[InviteSeat]:
        return super().get_queryset(request).select_related("user")


@admin.register(Invite)
class InviteAdmin(ReadOnly, PeopleSearch[Invite]):
    list_display = ("__str__", "host", "status", "game", "created_at")
    list_filter = ("status", KindFilter, "public")
    list_select_related = ("host", "game")
    search_fields = ("id",)  # Any field brings up the box.
    ordering = ("-created_at",)
    inlines = (SeatInline,)
    exclude = ("secret", "rules_version")
    readonly_fields = ("version",)
    acts = (
        Act(
            "cancel",
            "Cancel the invite",
            "Its game will not start.",
            "invites.cancel_invite",
            lambda invite, **_: services.leave(invite_id=invite.pk, user=invite.host),
            concerns=lambda invite: [invite.host],
            applies=lambda invite: invite.current_status == Invite.Status.PENDING,
            moot="It is no longer pending.",
            bulk=True,
        ),
    )

    @admin.display(description="rules version")
    def version(self, invite: Invite) -> int:
        return invite.current_version

    def involving(self, users: Iterable[User]) -> Q:
        return Q(pk__in=InviteSeat.objects.filter(user__in=users).values("invite"))

    def identified_by(self, key: UUID) -> Q:
        return Q(pk=key) | Q(game=key) | super().identified_by(key)
