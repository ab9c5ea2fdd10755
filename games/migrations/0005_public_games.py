from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_reasons_of_older_games")]

    operations = [
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("public", True)),
                fields=["status", "created_at", "id"],
                name="public_games",
            ),
        ),
    ]
