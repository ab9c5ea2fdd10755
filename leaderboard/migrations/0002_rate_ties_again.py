from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F


def ask_for_a_replay(apps: Apps, schema_editor: object) -> None:
    """The worker replays a kind whose ledger is behind, as it does after a game is voided."""
    apps.get_model("leaderboard", "Ledger").objects.update(voided=F("voided") + 1)


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0001_initial")]

    operations = [migrations.RunPython(ask_for_a_replay, migrations.RunPython.noop)]
