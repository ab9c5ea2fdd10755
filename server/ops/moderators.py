"""The ready-made group. It may look and act, but has no right to edit a user or a group."""

from django.apps import AppConfig
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.models.signals import post_migrate, pre_migrate
from django.dispatch import receiver

VIEWS = (
    "user",
    "personaltoken",
    "report",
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
ACTS = (
    "moderate_user",
    "resolve_report",
    "moderate_game",
    "see_live_hands",
    "cancel_invite",
    "moderate_tournament",
)


_known: set[str] = set()
"""The permissions that existed before this run of `migrate`."""


def _is_time(app_config: AppConfig) -> bool:
    # By auth's turn, every app above it has its permissions.
    tables = connection.introspection.table_names
    return app_config.label == "auth" and Group._meta.db_table in tables()


@receiver(pre_migrate)
def note_permissions(app_config: AppConfig, **_: object) -> None:
    if _is_time(app_config):
        _known.update(Permission.objects.values_list("codename", flat=True))


@receiver(post_migrate)
def make_group(app_config: AppConfig, **_: object) -> None:
    """An upgrade adds only permissions that are new, so that an operator's own changes last."""
    if _is_time(app_config):
        group, made = Group.objects.get_or_create(name="Moderators")
        names = {*(f"view_{model}" for model in VIEWS), *ACTS} - (set() if made else _known)
        group.permissions.add(*Permission.objects.filter(codename__in=names))
        _known.update(names)
