from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    """An invite through the Yahtzee API left the same rows as any other."""
    games = apps.get_model("games", "Game").objects
    games.filter(invite_key__isnull=False).update(origin="invite")
    quick = apps.get_model("invites", "Invite").objects.filter(quick=True)
    games.filter(invite_key__in=quick.values("pk")).update(origin="quick")
    # Only the lobby set a clock without an invite.
    games.filter(invite_key=None, turn_seconds__isnull=False).update(origin="lobby")


class Migration(migrations.Migration):
    dependencies = [("games", "0008_origin"), ("invites", "0001_initial")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
