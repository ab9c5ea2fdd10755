from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_spared_no_shows"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="checked_with",
            field=models.CharField(
                db_default="",
                default="",
                help_text="A digest of the code that built its stored state, or that holds it.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="fingerprint",
            field=models.CharField(
                db_default="",
                default="",
                help_text="Of the rules that it is played by.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="held",
            field=models.CharField(
                choices=[
                    ("missing", "Its rules are not installed"),
                    ("log", "It no longer replays"),
                    ("fingerprint", "It replays, but its rules have changed"),
                ],
                db_default="",
                default="",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="stopped_at",
            field=models.FloatField(
                help_text="By `clock()`, when its rules went missing or their code changed.",
                null=True,
            ),
        ),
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
                    ("rules_changed", "The rules were changed while it was on."),
                    ("no_show", "A player ran out of time without ever opening the game."),
                    ("unrecorded", "It was started before reasons were kept."),
                ],
                max_length=16,
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("stopped_at__isnull", False)),
                fields=["held", "updated_at"],
                name="stopped_games",
            ),
        ),
    ]
