from typing import Any

from django.db import migrations, models


def fill(apps: Any, schema_editor: Any) -> None:
    """A table's row names its first game and its current one, but none in between."""
    games, tables = apps.get_model("games", "Game").objects, apps.get_model("dice", "Table").objects
    # Only this API seated a second person at Pig without an invite.
    games.filter(kind="pig", invite_key=None, seats__index=1, seats__bot="").update(origin="dice")
    games.filter(pk__in=tables.values("pk")).update(table_key=models.F("pk"))
    own = tables.filter(game=models.OuterRef("pk")).values("pk")
    games.filter(pk__in=tables.values("game")).update(table_key=models.Subquery(own))


class Migration(migrations.Migration):
    dependencies = [("dice", "0001_initial"), ("games", "0009_origins_of_older_games")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
