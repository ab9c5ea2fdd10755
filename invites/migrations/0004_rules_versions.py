from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def from_their_games(apps: Apps, schema_editor: object) -> None:
    later = apps.get_model("games", "Game").objects.exclude(rules_version=1)
    apps.get_model("invites", "Invite").objects.filter(game__in=later).update(
        rules_version=Subquery(later.filter(pk=OuterRef("game")).values("rules_version"))
    )


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_spared_no_shows"),
        ("invites", "0003_seated_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="invite",
            name="end_reason",
            field=models.CharField(
                blank=True,
                choices=[("rules_changed", "Its options or seats no longer fit the game's rules.")],
                db_default="",
                help_text="If the server ended it.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="invite",
            name="rules_version",
            field=models.PositiveSmallIntegerField(db_default=1),
        ),
        migrations.RunPython(from_their_games, migrations.RunPython.noop),
    ]
