import atexit
import os
import shutil
import sys
import tempfile

from django.conf import settings
from django.core.management import execute_from_command_line

from config import __version__
from config.environment import SettingError


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"Parlour {__version__}")
        return
    # Not setdefault: a shell that was set up for another Django project must not redirect us.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # The bots' arrays are small, and a team of threads only takes cores from the players.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["serve"]:
        # Where this server's processes pool their metrics. It must be set before any is defined.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder = tempfile.mkdtemp(
            prefix="parlour-metrics-"
        )
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, whose errors we shorten
        execute_from_command_line(sys.argv)
    except SettingError as error:
        sys.exit(f"Error: {error}")
