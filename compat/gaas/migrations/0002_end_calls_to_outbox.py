from typing import Any

from django.db import migrations
from django.utils import timezone


def move_to_outbox(apps: Any, schema_editor: Any) -> None:
    for game in apps.get_model("gaas.LobbyGame").objects.filter(end_call="due"):
        apps.get_model("outbound.Delivery").objects.create(
            channel="lobby",
            key=str(game.pk),
            receiver=str(game.pk),
            due_at=game.due_at or timezone.now(),
            attempts=game.attempts,
            last_error=game.last_error,
        )


class Migration(migrations.Migration):
    dependencies = [("gaas", "0001_initial"), ("outbound", "0001_initial")]

    operations = [
        migrations.RunPython(move_to_outbox),
        migrations.RemoveField("lobbygame", "due_at"),
    ]
