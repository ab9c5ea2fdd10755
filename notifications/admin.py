from collections.abc import Iterable

from django.contrib import admin
from django.db.models import Q

from accounts.admin.conflicts import stake_in_user
from accounts.admin_search import PeopleSearch
from accounts.models import User
from core.staff.admin import Act, ReadOnly
from notifications import webhooks
from notifications.models import Webhook


@admin.register(Webhook)
class WebhookAdmin(ReadOnly, PeopleSearch[Webhook]):
    """Lists webhooks by host only, since the rest of a URL may hold a secret."""

    list_display = ("host", "user", "created_at", "failing_since", "disabled_reason")
    fields = ("host", "user", "events_sent", "created_at", "failing_since", "disabled_reason")
    list_select_related = ("user",)
    search_fields = ("user__username_key__holds",)
    ordering = ("-created_at",)
    acts = (
        Act(
            "revoke",
            "Revoke",
            "It is deleted, with all that waits for it. Its owner can make another.",
            "accounts.moderate_user",
            lambda webhook, **_: webhooks.remove(user=webhook.user, id=webhook.pk),
            concerns=lambda webhook: [webhook.user],
            conflict=lambda actor, webhook: stake_in_user(actor, webhook.user),
            bulk=True,
            removes=True,
        ),
    )

    def events_sent(self, webhook: Webhook) -> str:
        return ", ".join(webhook.types)

    def involving(self, users: Iterable[User]) -> Q:
        return Q(user__in=users)
