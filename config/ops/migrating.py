from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from games.models import Game
from games.rules import registry

ADVISORY_LOCK = 0x7061726C


def migrate() -> None:
    """Brings the database up to date. Servers that start together take turns."""
    try:
        with _alone():
            call_command("migrate", interactive=False, verbosity=0)
            _require_rules_for_stored_games()
    except DatabaseError as error:
        problem = " ".join(str(error).split())
        raise CommandError(f"Cannot use {database_name()}: {problem}") from None


def database_name() -> str:
    config = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(config["NAME"])
    return f"the PostgreSQL database {config['NAME']} on {config['HOST'] or 'this machine'}"


def _require_rules_for_stored_games() -> None:
    known = {(game.kind, game.version) for game in registry.every_version()}
    for kind, version in set(Game.objects.values_list("kind", "rules_version").distinct()) - known:
        raise CommandError(
            f"The database holds games of {kind}, version {version}, but those rules are gone. "
            "Put their file back in games/rules, or name it in PARLOUR_GAMES."
        )


@contextmanager
def _alone() -> Iterator[None]:
    try:
        if connection.vendor == "sqlite":
            with FileLock(f"{connection.settings_dict['NAME']}.migrate-lock"):
                yield
        else:
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
    finally:
        # Closing also lets go of the advisory lock.
        connection.close()
