from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef


def give_reasons(apps: Apps, schema_editor: object) -> None:
    """From what the seats still show. A guest may have signed up since."""
    games = apps.get_model("games", "Game").objects.filter(ranked=False, unranked_reason=None)
    seats = apps.get_model("games", "Seat").objects
    # With NOT IN, PostgreSQL reads all the seats for each game once they outgrow its work_mem.
    second_seat = seats.filter(game=OuterRef("pk"), index=1)
    games.filter(~Exists(second_seat)).update(unranked_reason="alone")
    for reason, found in [
        ("bot", seats.exclude(bot="")),
        ("unasked", seats.filter(chose=False)),
        ("guest", seats.filter(user__kind="guest")),
    ]:
        games.filter(pk__in=found.values("game")).update(unranked_reason=reason)
    games.update(unranked_reason="unrecorded")


class Migration(migrations.Migration):
    dependencies = [("games", "0003_fair_results")]

    operations = [migrations.RunPython(give_reasons, migrations.RunPython.noop)]
