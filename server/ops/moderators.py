"""The Moderators group. It may view and moderate, but not edit a user or a group."""

from django.apps import AppConfig
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.models.signals import post_migrate, pre_migrate
from django.dispatch import receiver

VIEWABLE_MODELS = (
    "user",
    "personaltoken",
    "report",
    "reportedmessage",
    "joinlink",
    "game",
    "seat",
    "invite",
    "inviteseat",
    "tournament",
    "standing",
    "result",
    "lobbygame",
    "delivery",
    "webhook",
    "logentry",
)
ACTION_PERMISSIONS = (
    "moderate_user",
    "resolve_report",
    "remove_message",
    "add_joinlink",
    "moderate_game",
    "see_live_hands",
    "cancel_invite",
    "moderate_tournament",
)


_existing_permissions: set[str] = set()
"""The permissions that existed before this run of `migrate`."""


def _permissions_are_ready(app_config: AppConfig) -> bool:
    # By auth's turn, every app above it has its permissions.
    tables = connection.introspection.table_names
    return app_config.label == "auth" and Group._meta.db_table in tables()


@receiver(pre_migrate)
def note_permissions(app_config: AppConfig, **_: object) -> None:
    if _permissions_are_ready(app_config):
        _existing_permissions.update(Permission.objects.values_list("codename", flat=True))


@receiver(post_migrate)
def make_group(app_config: AppConfig, **_: object) -> None:
    """Creates the group. An upgrade adds only new permissions, so an operator's changes last."""
    if _permissions_are_ready(app_config):
        group, made = Group.objects.get_or_create(name="Moderators")
        names = {*(f"view_{model}" for model in VIEWABLE_MODELS), *ACTION_PERMISSIONS} - (
            set() if made else _existing_permissions
        )
        group.permissions.add(*Permission.objects.filter(codename__in=names))
        _existing_permissions.update(names)
