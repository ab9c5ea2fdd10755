from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0002_rate_ties_again"),
    ]

    operations = [
        migrations.AddField(
            model_name="result",
            name="lost",
            field=models.BooleanField(
                default=False, help_text="The whole table lost, whatever the rank."
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="side",
            field=models.IntegerField(help_text="In a game with sides.", null=True),
        ),
    ]
