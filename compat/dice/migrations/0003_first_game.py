from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("dice", "0002_origins")]

    operations = [
        migrations.AddField(
            "table",
            "first_game",
            models.ForeignObject("games.game", models.DO_NOTHING, ["id"], ["id"], related_name="+"),
        )
    ]
