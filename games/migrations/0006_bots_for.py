from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_public_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="bots_for",
            field=models.UUIDField(help_text="A person who is waiting for that bot.", null=True),
        ),
    ]
