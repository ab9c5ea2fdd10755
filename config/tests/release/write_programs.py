"""Writes down a release's API, commands, environment variables and example game.

From a checkout of the release:

    PYTHONPATH=. python <this folder>/write_programs.py <the release's folder>
"""

import json
import lzma
import os
import re
import sys
import tempfile
from pathlib import Path

import django
from comparing import arguments_of
from django.core.management import get_commands
from django.test import Client

folder, data = Path(sys.argv[1]), tempfile.TemporaryDirectory()
os.environ.update(PARLOUR_DATA_DIR=data.name, PARLOUR_ENV_FILE="")
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

own = sorted(name for name, app in get_commands().items() if Path(*app.split(".")).is_dir())
commands = {name: arguments_of(name) for name in own}
(folder / "commands.json").write_text(json.dumps(commands, indent=1) + "\n")
variables = re.findall(r"(?m)^# ([A-Z_]+)=", Path(".env.example").read_text())
(folder / "variables.txt").write_text(" ".join(variables) + "\n")
example = re.search(r"(?s)```python\n(.*?)```", Path("docs/new-game.md").read_text())[1]
(folder / "ladder.txt").write_text(example)
schema = Client().get("/api/schema?format=json", HTTP_HOST="localhost").content
(folder / "openapi.json.xz").write_bytes(lzma.compress(schema))
