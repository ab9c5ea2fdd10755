from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0011_missing_rules"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="tournament_key",
            field=models.UUIDField(blank=True, null=True, verbose_name="tournament"),
        ),
        migrations.AlterField(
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
                    ("tournament", "Tournament"),
                ],
                db_default="api",
                default="api",
                max_length=10,
            ),
        ),
    ]
