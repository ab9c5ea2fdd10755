"""Wrote the databases in this folder, and the answers beside them. It runs only on the release.

From a checkout of commit ef34506, once as it stands and once with DATABASE_URL set to an empty
PostgreSQL database:

    PYTHONPATH=. python <this folder>/write_data.py

The clock is set back to 2024, so the tests always meet a long outage. Tokens, the invite and the
reset link get a century to live, so that no date makes the tests fail. No worker runs, which
leaves the mail and the lobby's call waiting.
"""

import json
import lzma
import os
import random
import re
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import django
import time_machine

KEPT, CENTURY = Path(__file__).parent, timedelta(days=36500)
data = tempfile.TemporaryDirectory()
Path(data.name, "secret_key").write_bytes((KEPT.parent / "secret_key").read_bytes())
os.environ.update(PARLOUR_DATA_DIR=data.name, PARLOUR_ENV_FILE="", PARLOUR_THROTTLE="off")
os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PUBLIC_URL="http://localhost")
django.setup()
clock = time_machine.travel(datetime(2024, 3, 1, 12, tzinfo=UTC)).start()

from django.core import mail
from django.db import connection
from django.test import override_settings

from accounts import tokens
from config import migrating, worker
from config.compat import tokens as long_tokens
from config.compat.gaas import services as lobby_services
from config.compat.gaas.tests.lobby import Lobby
from config.tests.api import Api, expect, on_turn, play_to_the_end, start_game
from config.tests.postgres import PROGRAMS
from games.services import clocks
from invites.models import Invite

tokens.AccessToken.lifetime = tokens.RefreshToken.lifetime = lobby_services.TOKEN_LIFETIME = CENTURY
long_tokens.issue = lambda user, _, issue=long_tokens.issue: issue(user, CENTURY)
lobby, queues, anyone = Lobby(), worker.queues(), Api()
override_settings(
    EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend", **lobby.settings
).enable()
migrating.migrate()
kept = {"password": "a phrase from the release", "access": {}, "refresh": {}, "live": {}}
people = {}


def seat(name, token):
    people[name], kept["access"][name] = Api(token=token), token
    people[name].name = name
    return people[name]


def register(name):
    body = anyone.send_json("/auth/register", 201, username=name, password=kept["password"])
    kept["refresh"][name] = body["refresh"]
    client = seat(name, body["access"])
    details = {"email": f"{name}@example.org", "display_name": f"{name.title()} Ü'名"}
    expect(200, client.patch("/me", json=details | {"password": kept["password"]}))
    return client


def play(game, players, moves):
    """Stops with a person on turn, so that nothing changes until the tests move."""
    while (seen := (mover := on_turn(game, *players)[0]).game(game))["status"] == "active":
        if not seen["you"]["legal_actions"]:
            clock.shift(1)
            queues["bots"].drain()
        elif (moves := moves - 1) < 0:
            break
        else:
            expect(200, mover.move(game, random.choice(seen["you"]["legal_actions"])))
    return game


def leave_live(name, game, *players):
    kept["live"][name] = {"id": play(game, players, 3), "players": [p.name for p in players]}


def lobby_game(room, *names):
    held = {name: lobby.token(name, exp=4_900_000_000) for name in names}
    started = lobby.start(anyone, room, {name: name for name in names}, held[names[0]])
    game = expect(201, started)["url"].rpartition("/")[2]
    for name in names:
        token = Api(token=held[name]).send_json(f"http://localhost/gaas/games/{game}/token")
        seat(name, token["access"])
    kept.setdefault("held", {})[room] = list(held.values())
    return game, *(people[name] for name in names)


ana, ben, cleo, dora, emil, finn = map(register, ["ana", "ben", "cleo", "dora", "emil", "finn"])
for kind, players in {
    "pig": [ana, ben],
    "yahtzee": [ana, ben],
    "cucumbers": [ana, ben, cleo],
}.items():
    play_to_the_end(start_game(kind, *players), *players)
    leave_live(kind, start_game(kind, *players), *players)
ben.resign(play(start_game("yahtzee", ben, ana, public=True), [ana, ben], 2))
against_bot = {"kind": "pig", "bots": ["easy"]}
short = ana.send_json("/games", 201, options={"winning_score": 20}, **against_bot)
play(short["id"], [ana], 1000)
leave_live("bot", ana.send_json("/games", 201, **against_bot)["id"], ana)
play_to_the_end(*lobby_game("ended", "gus", "hana"))
leave_live("lobby", *lobby_game("playing", "ines", "jon"))

kept["invite"] = ana.send_json("/invites", 201, kind="pig", to=["cleo"], nonce="kept")["id"]
Invite.objects.filter(pk=kept["invite"]).update(expires_at=datetime.now(UTC) + CENTURY)
ana.send_json("/blocks", 201, username="finn")
ana.send_json("/reports", 201, username="finn", reason="Rude.")

login = {"username": "ana", "password": kept["password"]}
dice = seat("dice", anyone.send_json("http://localhost/api/auth/login", **login)["token"])
table = {"player1Username": "ana", "player2Username": "ben", "winningScore": 30}
kept["dice"] = f"/api/games/{dice.send_json('http://localhost/api/games', 201, **table)['id']}"
dice.send_json(f"http://localhost{kept['dice']}/roll")

finn.send_json("/auth/logout", 204, everywhere=True)
anyone.send_json("/auth/password-reset", 204, email="dora@example.org")
later = datetime.now(UTC).replace(tzinfo=None) + CENTURY
with patch("django.contrib.auth.tokens.default_token_generator._now", lambda: later):
    queues["mail"].drain()
kept["reset"] = re.search(r"#token=(\S+)", mail.outbox[0].body)[1]
anyone.send_json("/auth/password-reset", 204, email="emil@example.org")

reads = [("dice", path) for path in ("/api/auth/me", "/api/games/my-games", kept["dice"])]
reads += [("ines", f"/api/v1/games/{kept['live']['lobby']['id']}")]
for name in ("ana", "ben", "cleo"):
    paths = ["me", "me/export", "games", "invites", "blocks", f"users/{name}/stats"]
    paths += [
        f"leaderboards/{kind}?by={by}"
        for kind in ("pig", "yahtzee", "cucumbers")
        for by in ("rating", "wins")
    ]
    paths += ["leaderboards/pig?by=high_score", "leaderboards/yahtzee?by=high_score"]
    for game in people[name].everything("/games"):
        parts = ["", "/log", "/record"] if game["status"] == "finished" else ["", "/log"]
        paths += [f"games/{game['id']}{part}" for part in parts]
    reads += [(name, f"/api/v1/{path}") for path in paths]
kept["answers"] = [[who, path, people[who].fetch(f"http://localhost{path}")] for who, path in reads]
clocks.beat()
lobby.stop()

if connection.vendor == "sqlite":
    dump = "\n".join(connection.connection.iterdump())
else:
    command = [PROGRAMS / "pg_dump", "--inserts", "-O", "-x", os.environ["DATABASE_URL"]]
    # What is left is plain SQL, which needs neither psql nor one version of PostgreSQL.
    dump = re.sub(r"(?m)^(--|\\|SET ).*\n", "", subprocess.check_output(command, text=True))
(KEPT / f"{connection.vendor}.sql.xz").write_bytes(lzma.compress(dump.encode()))
(KEPT / f"{connection.vendor}.json.xz").write_bytes(lzma.compress(json.dumps(kept).encode()))
