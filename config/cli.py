import argparse
import atexit
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from fnmatch import fnmatch
from importlib import import_module

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, load_command_class
from django.db import DatabaseError

from config import __version__
from config.environment import SettingError
from core.db.sqlite.copies import drop_foreign_wal

# `serve`, `worker`, `restore` and `seed_demo` migrate for themselves. `backup` only copies.
NEED_TABLES = (
    "axes_*",
    "changepassword",
    "cleanup",
    "clearsessions",
    "createsuperuser",
    "join_link",
    "rebuild_leaderboard",
)
# Django's own, which take the tables as they find them.
USE_TABLES = ("dumpdata", "flush", "loaddata", "migrate", "remove_stale_contenttypes")


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"Parlour {__version__}")
        return
    # The bots' arrays are small, and a team of threads only takes cores from the players.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["connect"]:
        _connect(sys.argv[2:])
        return
    # Not setdefault: a shell that was set up for another Django project must not redirect us.
    no_data = sys.argv[1:2] in (["dev"], ["arena"])
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.workshop" if no_data else "config.settings"
    if sys.argv[1:2] == ["serve"]:
        _prepare_to_serve(sys.argv[2:])
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, whose errors we shorten
        _prepare_database(*sys.argv[1:])
        execute_from_command_line(sys.argv)
    except (SettingError, ImproperlyConfigured, CommandError) as error:
        sys.exit(f"Error: {error}")


def _connect(arguments: list[str]) -> None:
    """A client needs no settings, so none are loaded, and none can stop it."""
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
    load_command_class("games", "connect").run_from_argv(["parlour", "connect", *arguments])


def _prepare_to_serve(arguments: list[str]) -> None:
    """Sets the variables that must be in place before the settings and the apps load."""
    parser = argparse.ArgumentParser("parlour serve", add_help=False)
    parser.add_argument("--host", dest="HOST")
    parser.add_argument("--port", dest="PORT")
    given = vars(parser.parse_known_args(arguments)[0])
    os.environ.update({name: value for name, value in given.items() if value is not None})
    # The server's processes pool their metrics in this folder.
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder = tempfile.mkdtemp(prefix="parlour-metrics-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _prepare_database(command: str = "", *arguments: str) -> None:
    if command in ("dev", "arena") or {"-h", "--help"} & {*arguments}:
        return
    database = settings.DATABASES["default"]
    if database["ENGINE"] == "core.db.sqlite":
        drop_foreign_wal(str(database["NAME"]))
    if any(fnmatch(command, name) for name in NEED_TABLES):
        django.setup()
        import_module("server.ops.database").migrate_if_behind()
    elif command in USE_TABLES:
        django.setup()
        with suppress(DatabaseError):  # The command meets it too.
            import_module("server.ops.database").refuse_if_newer()
