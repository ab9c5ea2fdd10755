"""Today's server on a database that a release wrote, with stand-ins for all that it calls."""

import json
import re
import sqlite3
import threading
from base64 import urlsafe_b64decode
from contextlib import closing
from datetime import UTC, datetime

import psycopg
from werkzeug import Request, Response
from werkzeug.serving import make_server

from config.tests.api import Api, play_to_the_end
from config.tests.release import releases
from config.tests.servers import Site
from notifications.tests.stand_ins import MailServer, PushService, Receiver


def load(site, dump):
    """Gives a new site the database and the key that a release left."""
    data = site.folder / "data"
    data.mkdir()
    (data / "secret_key").write_bytes((releases.HERE / "secret_key").read_bytes())
    if site.postgres:
        with psycopg.connect(site.env["DATABASE_URL"], client_encoding="utf8") as database:
            database.execute(dump)
    else:
        with closing(sqlite3.connect(data / "parlour.sqlite3")) as database:
            database.executescript(dump)


def verify(site, *records):
    files = [site.folder / f"record-{number}.json" for number in range(len(records))]
    for file, record in zip(files, records, strict=True):
        file.write_text(json.dumps(record))
    checked = site.run("verify_game", *map(str, files))
    return checked.returncode, checked.stderr


class Lobby:
    """Accepts every call. The keys that signed the held tokens are long gone."""

    def __init__(self):
        self.calls = []

        @Request.application
        def accept(request):
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            self.calls.append((f"{request.method} {request.path}", token))
            return Response(status=204)

        self._server = make_server("127.0.0.1", 0, accept, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class Upgrade:
    """All that it starts is stopped when the `ExitStack` closes."""

    def __init__(self, release, folder, stack):
        self.lobby, self.mail = Lobby(), MailServer()
        self.receiver, self.push = Receiver(), PushService()
        for stand_in in (self.lobby, self.mail, self.receiver, self.push):
            stack.callback(stand_in.stop)
        self.site = stack.enter_context(closing(Site(folder)))
        self._load(release)
        self.started = datetime.now(UTC)
        gaas = ("GAAS_API_URL", "GAAS_ISSUER", "GAAS_AUDIENCE", "GAAS_ORIGIN")
        self.url = self.site.serve(
            PUBLIC_URL="http://localhost",
            EMAIL_URL=f"smtp://127.0.0.1:{self.mail.port}",
            PARLOUR_OUTBOUND_HOSTS="127.0.0.1",
            **dict.fromkeys(gaas, self.lobby.url),
        ).url
        self.anyone = Api(self.url, checked=False)
        self.people = {name: self.client(token) for name, token in self.kept["access"].items()}
        # Read now, before any test has changed anything.
        self.answers = [
            (f"{who} {path}", old, self.people[who].get(self.url + path))
            for who, path, old in self.kept["answers"]
        ]
        # The lobby is called ten seconds after a game, and the other tests can run meanwhile.
        self.lobby_game, _ = self.finish("lobby")

    def _load(self, release):
        vendor = "postgresql" if self.site.postgres else "sqlite"
        answers = releases.text(release, f"{vendor}.json.xz")
        dump = releases.text(release, f"{vendor}.sql.xz")
        for old, new in self._redirections(json.loads(answers)):
            answers, dump = answers.replace(old, new), dump.replace(old, new)
        self.kept = json.loads(answers)
        load(self.site, dump)

    def _redirections(self, kept):
        """Pairs of texts that give the kept webhook and push subscription to our stand-ins."""
        if "webhook" in kept:
            yield kept["webhook"]["url"], self.receiver.url
        if "push" in kept:
            pair = kept["push"], self.push.subscription()
            yield [subscription["endpoint"] for subscription in pair]
            for key in ("p256dh", "auth"):
                old, new = (urlsafe_b64decode(f"{s['keys'][key]}==").hex() for s in pair)
                yield old, new  # As PostgreSQL dumps bytes.
                yield old.upper(), new.upper()  # As SQLite does.

    def client(self, token):
        return Api(self.url, token=token, checked=False)

    def name_of(self, token):
        return self.client(token).fetch("/me")["username"]

    def sign_in(self, name, password):
        return self.anyone.send_json("/auth/login", username=name, password=password)["access"]

    def reset(self, token):
        path, password = "/auth/password-reset/confirm", "a phrase from today"
        self.anyone.send_json(path, 204, token=token, new_password=password)
        return password

    def mailed_to(self, name, pattern):
        """What the pattern finds in this person's letters."""
        letters = [letter for letter in self.mail.letters if letter["To"] == f"{name}@example.org"]
        return [found for letter in letters for found in re.findall(pattern, letter.get_content())]

    def finish(self, name):
        live = self.kept["live"][name]
        players = [self.people[player] for player in live["players"]]
        return play_to_the_end(live["id"], *players), players[0]

    def verify(self, *records):
        return verify(self.site, *records)
