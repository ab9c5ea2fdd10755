"""Real server processes."""

import json
import re
import socket
import stat
from functools import partial

import pytest
from django.db import connection

from config.tests.api import Api, at_once, expect, play_to_the_end, refusal, start_game

JSON = {"Content-Type": "application/json"}


def test_a_first_start_needs_no_configuration(site):
    server = site.spawn("serve")
    Api.register(server.url, "ana")
    data = site.folder / "data"
    assert str(data) in server.output
    assert stat.S_IMODE((data / "secret_key").stat().st_mode) == 0o600
    assert not any(file.stat().st_mode & 0o007 for file in data.glob("parlour.sqlite3"))
    script = "print(*User.objects.values_list('password', flat=True), settings.DEBUG)"
    shown = site.run("shell", "-v0", "-c", f"from django.conf import settings; {script}").stdout
    assert re.fullmatch(r"argon2\$argon2id\S+ False\n", shown)


def test_an_answered_move_and_its_token_survive_kill_9(site):
    server = site.serve()
    ana = Api.register(server.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    answered = expect(200, ana.move(game, "roll"))
    server.kill()
    assert ana.at(site.serve().url).game(game) == answered["game"]


def test_four_servers_start_together_and_share_30_games(site):
    urls = [server.url for server in [site.spawn("serve") for _ in range(4)]]
    ana, ben = Api.register(urls[0], "ana"), Api.register(urls[1], "ben")

    def play(number):
        players = ana.at(urls[number % 4]), ben.at(urls[(number + 1) % 4])
        game = start_game("pig", *players, options={"winning_score": 20})
        return play_to_the_end(game, *players, seed=number)["end_reason"]

    assert at_once(*(partial(play, number) for number in range(30))) == ["completed"] * 30

    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    ana.move(game, "roll")
    rivals = zip(urls, ["ones", "twos", "threes", "fours"], strict=True)
    moves = [
        partial(ana.at(url).move, game, {"type": "score", "box": box}, move=1)
        for url, box in rivals
    ]
    assert sorted(answer.status_code for answer in at_once(*moves)) == [200, 409, 409, 409]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="these settings are SQLite's")
def test_the_live_pragmas_read_back_as_set(db):
    pragmas = ("journal_mode", "synchronous", "busy_timeout", "foreign_keys")
    values = [connection.cursor().execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas]
    assert values == ["wal", 2, 15_000, 1]


@pytest.mark.parametrize("path", ["/health", "/metrics", "/api/v1/rules"])
def test_a_client_of_http_1_0_gets_no_chunks(server, path):
    with socket.create_connection(("127.0.0.1", int(server.port)), 30) as line:
        line.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        body = line.makefile("rb").read().partition(b"\r\n\r\n")[2]
    assert json.loads(body).get("code") == ("not_found" if path == "/metrics" else None)


def test_a_chunked_body_is_read_and_limited(server):
    client = Api(server.url)
    parts = [b'{"display_name"', b': "Ana"}']
    made = expect(201, client.post("/auth/guest", content=iter(parts), headers=JSON))
    assert made["user"]["display_name"] == "Ana"
    huge = client.post("/auth/guest", content=iter([b" " * 10_000] * 10), headers=JSON)
    assert refusal(huge) == (413, "too_large")


@pytest.mark.parametrize("parameter", ["charset=hex", "charset=idna", "name*=bogus''%41"])
def test_an_odd_encoding_in_the_content_type_is_ignored(server, parameter):
    client, headers = Api(server.url), {"Content-Type": f"application/json; {parameter}"}
    made = client.post("/auth/guest", json={"display_name": "Özge"}, headers=headers)
    assert expect(201, made)["user"]["display_name"] == "Özge"
    expect(200, client.get("/games/live", params={"kind": "pig"}, headers=headers))


def test_a_form_in_parts_is_read(server):
    page, browser = f"{server.url}/admin/login/", Api(server.url, checked=False)
    form = {"csrfmiddlewaretoken": browser.get(page).cookies["csrftoken"], "username": "Özge"}
    assert 'value="Özge"' in browser.post(page, data=form, files={"part": b""}).text


def test_the_api_docs_and_the_admin_need_no_other_host(server):
    client = Api(server.url)
    for page in ("/api/docs", "/admin/login/"):
        links = re.findall(
            r'<(?:script|link)[^>]* (?:src|href)="([^"]+)"', client.get(server.url + page).text
        )
        assert links
        assert all(
            link.startswith("/") and client.get(server.url + link).is_success for link in links
        )


def one_line(finished):
    assert (finished.returncode, finished.stderr.count("\n")) == (1, 1), finished.stderr
    return finished.stderr


def test_a_taken_port_gets_one_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is already in use" in one_line(site.run("serve", PORT=port))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("PORT", "70000"),
        ("ALLOWED_HOSTS", "http://a.lan"),
        ("PUBLIC_URL", "play.example.org"),
        ("DATABASE_URL", "mysql://user:hunter2@localhost/db"),
        ("PARLOUR_THROTTLE", "maybe"),
        ("PARLOUR_RATE_USER", "fast"),
        ("PARLOUR_DATA_DIR", "/dev/null/data"),
        ("PARLOUR_GAMES", "no_such_module"),
    ],
)
def test_a_wrong_setting_gets_one_line(site, name, value):
    line = one_line(site.run("serve", **{name: value}))
    assert name in line
    assert "hunter2" not in line


def test_a_file_that_is_no_database_gets_one_line_and_is_kept(site):
    notes = site.folder / "notes.txt"
    notes.write_text("shopping list " * 100)
    assert "not a database" in one_line(site.run("serve", DATABASE_URL="", DB_PATH=str(notes)))
    assert notes.read_text() == "shopping list " * 100


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_untidy_env_file_is_read(site, encoding):
    lines = [
        "METRICS_TOKEN='$a#b c' # mine",
        "",
        "  export NUM_PROXIES = 2  # two",
        "PORT=1",
        "HOST= # none",
    ]
    file = site.folder / "settings.env"
    file.write_text("\n".join(lines), encoding, newline="\r\n")
    script = "import config.settings as s; print([s.METRICS_TOKEN, s.NUM_PROXIES, s.PORT, s.HOST])"
    shown = site.run("shell", "-v0", "-c", script, PARLOUR_ENV_FILE=str(file))
    assert shown.stdout == "['$a#b c', 2, 0, '127.0.0.1']\n"
