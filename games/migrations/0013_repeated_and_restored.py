from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0012_tournaments")]

    operations = [
        migrations.AlterField(
            model_name="game",
            name="unranked_reason",
            field=models.CharField(
                choices=[
                    ("friendly", "It is a friendly game."),
                    ("alone", "There is only one player."),
                    ("cooperative", "The players are all on one side."),
                    ("bot", "A bot has a seat."),
                    ("options", "Games with these options are never ranked."),
                    ("unasked", "A player was seated without being asked."),
                    ("guest", "A player is a guest, with no account."),
                    (
                        "repeated",
                        "Two of the players have had ten ranked games together in 24 hours.",
                    ),
                    (
                        "restored",
                        "The server was restored from a backup, so its dice may be known.",
                    ),
                    ("no_show", "A player ran out of time without ever opening the game."),
                    ("unrecorded", "It was started before reasons were kept."),
                ],
                max_length=16,
                null=True,
            ),
        ),
    ]
