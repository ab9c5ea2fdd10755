"""The ready-made group. It may look and act, but has no right to edit a user or a group."""

from django.apps import AppConfig
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.models.signals import post_migrate
from django.dispatch import receiver

VIEWS = (
    "user",
    "report",
    "game",
    "seat",
    "invite",
    "inviteseat",
    "standing",
    "result",
    "lobbygame",
    "delivery",
    "logentry",
)
ACTS = ("moderate_user", "resolve_report", "moderate_game", "see_live_hands", "cancel_invite")


@receiver(post_migrate)
def make_group(app_config: AppConfig, **_: object) -> None:
    """Made once, so that an operator's own changes to it last."""
    # By auth's turn, every app above it has its permissions.
    if (
        app_config.label != "auth"
        or Group._meta.db_table not in connection.introspection.table_names()
    ):
        return
    group, made = Group.objects.get_or_create(name="Moderators")
    if made:
        names = [*(f"view_{model}" for model in VIEWS), *ACTS]
        group.permissions.set(Permission.objects.filter(codename__in=names))
