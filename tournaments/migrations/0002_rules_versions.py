from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def from_their_latest_games(apps: Apps, schema_editor: object) -> None:
    later = apps.get_model("games", "Game").objects.exclude(rules_version=1)
    own = later.filter(tournament_key=OuterRef("pk")).order_by("-created_at")
    tournaments = apps.get_model("tournaments", "Tournament").objects
    tournaments.filter(pk__in=later.values("tournament_key")).update(
        rules_version=Subquery(own.values("rules_version")[:1])
    )


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_spared_no_shows"),
        ("tournaments", "0001_tournaments"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="rules_version",
            field=models.PositiveSmallIntegerField(db_default=1),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="end_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("completed", "Every round was played."),
                    ("no_pairing", "No pairing was left for another round."),
                    ("called_off", "It was called off."),
                    ("too_few_players", "Too few players had joined by the start."),
                    ("rules_changed", "Its options no longer fit the game's rules."),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(from_their_latest_games, migrations.RunPython.noop),
    ]
