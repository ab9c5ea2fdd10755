from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0003_secrets_and_sides"),
    ]

    operations = [
        migrations.AddField(
            model_name="ledger",
            name="corrections",
            field=models.PositiveIntegerField(
                db_default=0,
                help_text="Rises whenever a void or a rebuild changes what was recorded.",
            ),
        ),
    ]
