from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_seats_by_age"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="origin",
            field=models.CharField(
                choices=[
                    ("api", "API"),
                    ("invite", "Invite"),
                    ("quick", "Quick match"),
                    ("dice", "Dice"),
                    ("yahtzee", "Yahtzee"),
                    ("lobby", "Lobby"),
                ],
                db_default="api",
                default="api",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="table_key",
            field=models.UUIDField(
                help_text="Shared by games that replace one another.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["origin", "created_at", "id"], name="game_by_origin"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("table_key__isnull", False)),
                fields=["table_key", "created_at"],
                name="game_by_table",
            ),
        ),
    ]
