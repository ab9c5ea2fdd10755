from typing import Any

from django.db import migrations, models
from django.db.models.functions import Now


def copy_from_games(apps: Any, schema_editor: Any) -> None:
    game = apps.get_model("games", "Game").objects.filter(pk=models.OuterRef("game"))
    apps.get_model("games", "Seat").objects.update(created_at=game.values("created_at"))


class Migration(migrations.Migration):
    dependencies = [("games", "0006_bots_for")]

    operations = [
        migrations.AddField(
            "seat",
            "created_at",
            models.DateTimeField(db_default=Now(), help_text="The game's, copied for the index."),
        ),
        migrations.AddIndex(
            "seat", models.Index(fields=["user", "created_at"], name="seats_by_age")
        ),
        migrations.AddIndex(
            "seat", models.Index(fields=["user"], name="live_seats", condition=models.Q(live=True))
        ),
        migrations.RemoveIndex("seat", "seats_of_user"),
        migrations.AddField(
            "seat",
            "leaving",
            models.CharField(
                max_length=12,
                db_default="",
                help_text="Why the worker has yet to withdraw it, if it has to.",
            ),
        ),
        migrations.AddIndex(
            "seat",
            models.Index(fields=["id"], name="leaving_seats", condition=models.Q(leaving__gt="")),
        ),
        migrations.RunPython(copy_from_games, migrations.RunPython.noop),
    ]
