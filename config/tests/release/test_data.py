"""Today's server takes over a database that the first release wrote.

The tests share one server, and each changes only what no other one looks at.
"""

import json
import re
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import psycopg
import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from config.tests.api import Api, expect, play_to_the_end
from config.tests.release import files
from config.tests.release.comparing import changes
from config.tests.servers import Site, eventually


@pytest.fixture(scope="module")
def lobby():
    """Accepts every call. The keys that signed the held tokens are long gone."""
    calls = []

    @Request.application
    def accept(request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        calls.append((f"{request.method} {request.path}", token))
        return Response(status=204)

    server = make_server("127.0.0.1", 0, accept, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield SimpleNamespace(url=f"http://127.0.0.1:{server.port}", calls=calls)
    server.shutdown()
    server.server_close()


class Upgraded:
    def __init__(self, site, lobby):
        vendor, data = "postgresql" if site.postgres else "sqlite", site.folder / "data"
        self.site, self.kept = site, files.document(f"{vendor}.json.xz")
        data.mkdir()
        (data / "secret_key").write_text(files.text("secret_key"))
        if site.postgres:
            with psycopg.connect(site.env["DATABASE_URL"], client_encoding="utf8") as database:
                database.execute(files.text("postgresql.sql.xz"))
        else:
            with closing(sqlite3.connect(data / "parlour.sqlite3")) as database:
                database.executescript(files.text("sqlite.sql.xz"))
        self.started = datetime.now(UTC)
        gaas = {f"GAAS_{name}": lobby.url for name in ("API_URL", "ISSUER", "AUDIENCE", "ORIGIN")}
        self.server = site.serve(PUBLIC_URL="http://localhost", **gaas)
        self.url = self.server.url
        self.anyone = Api(self.url, checked=False)
        self.people = {name: self.client(token) for name, token in self.kept["access"].items()}
        # Read now, before any test has changed anything.
        self.answers = [
            (f"{who} {path}", old, self.people[who].get(self.url + path))
            for who, path, old in self.kept["answers"]
        ]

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

    def links_mailed_to(self, name):
        return re.findall(rf"(?s)To: {name}@example.org.*?#token=(\S+)\n", self.server.output)

    def finish(self, name):
        live = self.kept["live"][name]
        players = [self.people[player] for player in live["players"]]
        return play_to_the_end(live["id"], *players), players[0]

    def verify(self, record):
        file = self.site.folder / f"{record['id']}.json"
        file.write_text(json.dumps(record))
        checked = self.site.run("verify_game", str(file))
        return checked.returncode, checked.stderr


@pytest.fixture(scope="module")
def old(tmp_path_factory, lobby):
    with closing(Site(tmp_path_factory.mktemp("release"))) as site:
        yield Upgraded(site, lobby)


def test_everything_reads_the_same(old):
    found = [c for at, was, now in old.answers for c in changes(was, expect(200, now), at)]
    assert found == []


def test_the_outage_counts_against_nobody(old):
    # The lobby's game has two minutes on its clock, and was left years ago.
    [game] = [now.json() for at, _, now in old.answers if at.startswith("ines ")]
    deadlines = [seat["deadline"] for seat in game["seats"] if seat["awaiting"]]
    assert min(map(datetime.fromisoformat, deadlines)) > old.started


def test_the_lobby_hears_once_of_each_end_with_a_token_that_was_held(old, lobby):
    assert [call for call, _ in eventually(lambda: lobby.calls)] == ["POST /rooms/ended:endGame"]
    assert old.finish("lobby")[0]["end_reason"] == "completed"
    # This call comes ten seconds after its game, which is time for the first one to be repeated.
    eventually(lambda: len(lobby.calls) > 1, 40)
    for (call, token), room in zip(lobby.calls, ["ended", "playing"], strict=True):
        assert call == f"POST /rooms/{room}:endGame"
        assert token in old.kept["held"][room]


def test_a_lobby_token_still_opens_only_its_own_game(old):
    assert old.people["ines"].get("/me").status_code == 401


def test_a_password_still_signs_in(old):
    assert old.name_of(old.sign_in("ben", old.kept["password"])) == "ben"


def test_a_refresh_token_still_works_once(old):
    refresh = old.kept["refresh"]["cleo"]
    assert old.name_of(old.anyone.send_json("/auth/refresh", refresh=refresh)["access"]) == "cleo"
    assert old.anyone.post("/auth/refresh", json={"refresh": refresh}).status_code == 401


def test_revoked_tokens_stay_revoked(old):
    assert old.people["finn"].get("/me").status_code == 401
    refused = old.anyone.post("/auth/refresh", json={"refresh": old.kept["refresh"]["finn"]})
    assert refused.status_code == 401


def test_a_reset_link_still_works(old):
    assert old.name_of(old.sign_in("dora", old.reset(old.kept["reset"]))) == "dora"


def test_the_queued_mail_is_sent_once(old):
    [link] = eventually(lambda: old.links_mailed_to("emil"))
    # By the time that a later mail is out, the queue has been gone through again.
    old.anyone.send_json("/auth/password-reset", 204, email="finn@example.org")
    eventually(lambda: old.links_mailed_to("finn"))
    assert old.links_mailed_to("emil") == [link]
    assert old.name_of(old.sign_in("emil", old.reset(link))) == "emil"


@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
def test_a_record_from_the_release_verifies(old, kind):
    records = [was for at, was, _ in old.answers if at.endswith("/record") and was["kind"] == kind]
    assert old.verify(max(records, key=lambda record: len(record["log"]))) == (0, "")


@pytest.mark.parametrize("name", ["pig", "yahtzee", "cucumbers", "bot"])
def test_a_live_game_plays_on_to_an_end_that_verifies(old, name):
    game, player = old.finish(name)
    assert game["end_reason"] == "completed"
    assert old.verify(player.fetch(f"/games/{game['id']}/record")) == (0, "")
    history = player.fetch("/users/ana/stats")["kinds"][game["kind"]]["history"]
    assert (game["id"] in [point["game"] for point in history]) == (name != "bot")


def test_the_dice_game_plays_on_to_its_end(old):
    table, players = old.url + old.kept["dice"], [old.people["dice"], old.people["ben"]]
    for _ in range(200):
        if (state := players[0].fetch(table))["status"] == "finished":
            break
        seat = int(state["currentPlayerId"] == state["player2"]["id"])
        action = "hold" if state[f"player{seat + 1}RoundScore"] else "roll"
        players[seat].send_json(f"{table}/{action}")
    assert max(state["player1Score"], state["player2Score"]) >= state["winningScore"]


def test_the_invite_starts_the_game_that_it_promised(old):
    cleo = old.people["cleo"]
    invite = cleo.send_json(f"/invites/{old.kept['invite']}/accept")
    fairness = cleo.game(invite["game"])["fairness"]
    assert (fairness["commitment"], fairness["nonces"][0]) == (invite["commitment"], "kept")


def test_moderators_gain_the_permissions_that_are_new(old):
    held = "Group.objects.get().permissions.filter(codename='view_delivery').count()"
    assert old.site.run("shell", "-v0", "-c", f"print({held})").stdout == "1\n"


def test_older_games_gain_their_origins(old):
    # Other tests start games from invites, so only the kinds of origin are stable.
    origins = (
        "sorted({(g.origin, bool(g.table_key)) for g in Game.objects.exclude(origin='quick')})"
    )
    expected = [("api", False), ("dice", True), ("invite", False), ("lobby", False)]
    assert old.site.run("shell", "-v0", "-c", f"print({origins})").stdout == f"{expected}\n"
