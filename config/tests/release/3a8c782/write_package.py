"""Wrote the `package-` files in this folder: a game's package, and a database with its live games.

It runs only on the release, in the same two ways as `write_data.py`. The package is what that
release's `new_game` wrote, and is kept with the answers.
"""

import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
import time_machine

KEPT, CENTURY = Path(__file__).parent, timedelta(days=36500)
data = tempfile.TemporaryDirectory()
Path(data.name, "secret_key").write_bytes((KEPT.parent / "secret_key").read_bytes())
os.environ.update(PARLOUR_DATA_DIR=data.name, PARLOUR_ENV_FILE="", PARLOUR_THROTTLE="off")
manage = [sys.executable, Path("manage.py").resolve()]
subprocess.run([*manage, "new_game", "Race"], cwd=data.name, check=True)
package = Path(data.name, "race")
files = {str(f.relative_to(package)): f.read_text() for f in package.rglob("*") if f.is_file()}
sys.path.append(str(package))
os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PARLOUR_GAMES="parlour_race")
django.setup()
time_machine.travel(datetime(2024, 3, 1, 12, tzinfo=UTC)).start()

from config.ops import migrating
from django.db import connection

from accounts import tokens
from config.tests.api import Api, expect, on_turn, play_to_the_end, start_game
from config.tests.postgres import PROGRAMS
from games.services import clocks
from invites.models import Invite
from tournaments.tests.helpers import organise

tokens.AccessToken.lifetime = CENTURY
migrating.migrate()
ana, ben, cleo = people = [Api.new_user(name) for name in ("ana", "ben", "cleo")]
short, long = {"kind": "race", "options": {"top": 10}}, {"kind": "race", "options": {"top": 100}}

finished, live = (start_game("race", ana, ben, options={"top": 20}) for _ in range(2))
play_to_the_end(finished, ana, ben)
for action in ("leap", "climb", "leap"):
    expect(200, on_turn(live, ana, ben)[0].move(live, action))
kept = {
    "files": files,
    "access": {person.name: person.token for person in people},
    "finished": finished,
    "live": live,
    "with_bots": ana.send_json("/games", 201, bots=["easy", "expert"], **short)["id"],
    "running": organise(ana, *people, ranked=True, public=True, **short),
    "open": [organise(ana, *people, start=False, **terms) for terms in (short, long)],
    "invites": [ana.send_json("/invites", 201, to=["ben"], **t)["id"] for t in (short, long)],
}
Invite.objects.update(expires_at=datetime.now(UTC) + CENTURY)
clocks.beat()

if connection.vendor == "sqlite":
    dump = "\n".join(connection.connection.iterdump())
else:
    command = [PROGRAMS / "pg_dump", "--inserts", "-O", "-x", os.environ["DATABASE_URL"]]
    dump = re.sub(r"(?m)^(--$|-- |\\|SET ).*\n", "", subprocess.check_output(command, text=True))
for suffix, text in {"sql": dump, "json": json.dumps(kept)}.items():
    (KEPT / f"package-{connection.vendor}.{suffix}.xz").write_bytes(lzma.compress(text.encode()))
