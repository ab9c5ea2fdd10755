"""`parlour connect`, as a process of its own, against real servers."""

import http.server
import re
import shlex
import signal
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.core.management import get_commands

from config.tests.api import Api, play_to_the_end
from config.tests.servers import eventually
from config.tests.walks import ROOT, program_in

RANDOM = program_in("docs/write-a-bot.md")
# The game's target tells it how to go wrong.
FAULTY = """import os, random, sys
def choose(game):
    match game["options"]["winning_score"]:
        case 1: return game["score"]
        case 2:
            while True: pass
        case 3: sys.exit()
        case 4: return {"type": "end"}
        case 5: return
        case 6: raise ValueError(os.environ.get("PARLOUR_TOKEN"))
    return random.choice(game["you"]["legal_actions"])
"""
PATIENT = """import os, time
def choose(game):
    print("Thinking")
    while not os.path.exists("go"):
        time.sleep(0.02)
    return {"type": "roll"}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A pupil's folder, with a `.env` that would stop a server."""
    (folder := tmp_path / "pupil").mkdir()
    (folder / "bot.py").write_text(RANDOM)
    (folder / ".env").write_text("PORT=eighty\n")
    monkeypatch.chdir(folder)
    return folder


def newcomer(url):
    return Api.register(url, uuid.uuid4().hex[:8], checked=False)


def connect(site, token, *arguments, **env):
    env |= {"DATABASE_URL": "nonsense", "DJANGO_SETTINGS_MODULE": "another.project"}
    return site.spawn("connect", *arguments, PARLOUR_TOKEN=token, PARLOUR_DATA_DIR="data", **env)


def error_of(site, token, *arguments, **env):
    process = connect(site, token, *arguments, **env)
    assert process.process.wait(60) == 1
    [line] = process.output.splitlines()
    return line.removeprefix("CommandError: ")


def printed(process, text):
    def lines():
        assert process.process.poll() is None, process.output
        return [line for line in process.output.splitlines() if text in line]

    return eventually(lines, 60)


def game_with(host, guest, kind, **options):
    invite = host.send_json("/invites", 201, kind=kind, to=[guest.name], options=options)
    return eventually(lambda: host.fetch(f"/invites/{invite['id']}")["game"], 60)


@contextmanager
def other_server(status, **headers):
    """Gives its address, and the headers of the requests that it gets."""
    heard = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"<h1>Hello</h1>")

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", heard
        finally:
            server.shutdown()


def test_games_go_on_across_kills_of_the_server_and_of_the_bot(site, folder):
    only_there = {"PARLOUR_GAMES": "parlour_shut_the_box"}
    only_there["PYTHONPATH"] = str(ROOT / "examples/shut_the_box")
    server = site.serve(**only_there)
    url, port = server.url, server.port
    ana, owner = newcomer(url), newcomer(url)
    token = owner.program("play").token
    first = connect(site, token, "./bot.py", f"127.0.0.1:{port}/api/v1/")
    box = game_with(ana, owner, "shut_the_box")
    printed(first, "Playing shut_the_box")

    server.kill()
    printed(first, "Lost the server")
    assert site.serve(PORT=port, **only_there).url == url
    yahtzee = game_with(ana, owner, "yahtzee")
    eventually(lambda: owner.game(yahtzee)["you"]["moves"])
    first.process.kill()
    # A job in the background ignores Ctrl+C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    second = connect(site, token, "bot.py", url)
    pig = game_with(ana, owner, "pig", winning_score=10)

    for game in (box, pig):
        assert play_to_the_end(game, ana)["end_reason"] == "completed"
    # In Yahtzee nobody waits, so the bot fills its card by itself.
    eventually(lambda: not owner.game(yahtzee)["you"]["legal_actions"], 60)
    [result] = printed(second, f"shut_the_box against {ana.name}, ")
    won, rival_won = (player.game(box) for player in (owner, ana))
    own, rival = (seen["seats"][seen["you"]["seat"]] for seen in (won, rival_won))
    outcome = "Lost" if not own["won"] else "Tied" if rival["won"] else "Won"
    assert result == (
        f"{outcome} shut_the_box against {ana.name}, {own['score']} to {rival['score']}: "
        f"{url}/games/{box}"
    )
    second.process.send_signal(signal.SIGINT)
    assert second.process.wait(60) == 0
    assert not re.search("Traceback|forfeits|parlour_", first.output + second.output)
    assert sorted(file.name for file in folder.iterdir()) == [".env", "bot.py"]


def test_a_bot_that_goes_wrong_loses_only_that_game(server, site, folder):
    (folder / "bot.py").write_text(FAULTY)
    ana, owner = newcomer(server.url), newcomer(server.url)
    program = owner.program("play")
    bot = connect(site, program.token, "bot.py", server.url, "--seconds", "2")
    sound = game_with(ana, owner, "pig", winning_score=30)
    reasons = [
        r"It raised KeyError: 'score' \(line 4\)",
        r"It took more than 2 s for a move \(line 6\)",
        r"It raised SystemExit \(line 7\)",
        r"It returned \{'type': 'end'\}\. .+",
        r"It returned None, and an action is a dict",
        r"It raised ValueError: None \(line 10\)",
    ]
    games = [game_with(ana, owner, "pig", winning_score=n + 1) for n in range(len(reasons))]
    for game in games:
        if ana.game(game)["you"]["legal_actions"]:
            ana.move(game, "hold")

    for game, reason in zip(games, reasons, strict=True):
        line = f"bot.py forfeits pig against {ana.name}\\. {reason}: {server.url}/games/{game}"
        assert re.fullmatch(line, eventually(lambda g=game: printed(bot, g)[1:], 60)[0])
        seen = ana.game(game)
        assert (seen["end_reason"], seen["seats"][seen["you"]["seat"]]["won"]) == ("resigned", True)
    assert play_to_the_end(sound, ana)["end_reason"] == "completed"

    owner.delete(f"/me/tokens/{program.token_id}")
    assert bot.process.wait(60) == 1
    assert bot.output.endswith("does not accept PARLOUR_TOKEN. It is wrong, expired or revoked.\n")


def test_a_game_that_ends_while_the_bot_thinks_is_no_forfeit(server, site, folder):
    (folder / "bot.py").write_text(PATIENT)
    ana, owner = newcomer(server.url), newcomer(server.url)
    bot = connect(site, owner.program("play").token, "bot.py", server.url, "--seconds", "60")
    game = game_with(ana, owner, "yahtzee")
    printed(bot, "Thinking")
    ana.resign(game)
    (folder / "go").touch()
    assert printed(bot, "Won") == [
        f"Won yahtzee against {ana.name} (resigned): {server.url}/games/{game}"
    ]
    assert "forfeits" not in bot.output


def test_the_contest_page_reaches_the_standings(site, folder):
    page = (ROOT / "docs/contest.md").read_text()

    def shown(command):
        return shlex.split(re.search(f"^parlour ({command} .*)", page, re.M)[1])

    (folder / ".env").unlink()
    (folder / "bot.py").write_text(program_in("docs/contest.md"))
    tried = site.run(*shown("arena"), "--games", "4")
    assert (tried.returncode, "forfeit" in tried.stdout) == (0, False), tried.stderr

    url = site.serve(PARLOUR_MEMBERS_ONLY="on").url
    code = re.search(r"#join=(\S+)", site.run(*shown("join_link")).stdout)[1]

    def member(name):
        body = {"username": name, "password": "a long phrase", "join_code": code}
        made = Api(url, checked=False).send_json("/auth/register", 201, **body)
        client = Api(url, token=made["access"], checked=False)
        client.name = name
        return client

    teacher, bots = member("teacher"), {}
    terms = {"kind": "pig", "format": "round_robin", "games": 3, "turn_seconds": 60}
    options = {"bust": "any_one", "winning_score": 20}
    cup = teacher.send_json("/tournaments", 201, name="Cup", options=options, **terms)["id"]
    typed = (word.replace("http://192.168.1.20:8000", url) for word in shown("connect")[1:])
    arguments = [word.replace("…", cup) for word in typed]
    for name in ("ada", "bob", "cy"):
        pupil = member(name)
        pupil.send_json("/me/bot", password="a long phrase")
        bots[name] = connect(site, pupil.program("play").token, *arguments)
    for bot in bots.values():
        printed(bot, "Joined Cup")
    teacher.send_json(f"/tournaments/{cup}/start")

    last = {name: printed(bot, "Finished Cup") for name, bot in bots.items()}
    assert last == {
        row["user"]["username"]: [f"Finished Cup at rank {row['rank']}: {url}/tournaments/{cup}"]
        for row in teacher.everything(f"/tournaments/{cup}/standings")
    }
    for bot in bots.values():
        eventually(lambda b=bot: len(re.findall(r"^(Won|Lost) pig .* to ", b.output, re.M)) == 6)


def test_a_token_or_a_tournament_that_will_not_do_gets_one_line(server, site, folder):
    url, owner, unknown = server.url, newcomer(server.url), uuid.uuid4()
    token = owner.program("play").token
    closed = owner.send_json("/tournaments", 201, name="Cup", kind="pig", format="swiss")
    owner.delete(f"/tournaments/{closed['id']}")
    cases = {
        ("", url): "Set PARLOUR_TOKEN to a token from the bot's account page.",
        (token[:-4], url): f"{url} does not accept PARLOUR_TOKEN. It is wrong, expired or revoked.",
        (owner.program("read").token, url): (
            "PARLOUR_TOKEN may only read. Make a token that may play."
        ),
        ("", url, f"--token={token}"): "Give the token in PARLOUR_TOKEN, and not as an argument.",
        (token, url, "--join", "Cup"): "Cup is neither a tournament's link nor its id.",
        (token, url, "--join", str(unknown)): f"{url} has no tournament {unknown}.",
        (token, url, "--join", closed["url"]): (
            f"Cannot join the tournament {closed['id']}. This tournament was cancelled."
        ),
    }
    assert {case: error_of(site, case[0], "bot.py", *case[1:]) for case in cases} == cases


@pytest.mark.parametrize(
    ("source", "error"),
    [
        (None, r"There is no file mine\.py\."),
        ("def chose(game): ...", r"mine\.py has no function choose\(game\)\."),
        ("\ndef choose(game)", r"mine\.py could not be loaded: SyntaxError.*line 2.*"),
    ],
)
def test_a_file_that_cannot_play_gets_one_line(site, folder, source, error):
    if source:
        Path("mine.py").write_text(source)
    with other_server(200) as (url, _):
        assert re.fullmatch(error, error_of(site, "parlour_x", "mine.py", url))


def test_another_server_gets_no_token_and_no_redirect_or_proxy_is_used(site, folder):
    with other_server(200) as (url, heard), other_server(307, Location=url) as (moved, _):
        redirected = error_of(site, "parlour_x", "bot.py", moved, http_proxy=url, no_proxy="")
        assert redirected == f"{moved} redirects to {url}/. Give the server's own address."
        assert heard == []
        assert error_of(site, "parlour_x", "bot.py", url) == f"{url} is not a Parlour server."
        assert [headers["Authorization"] for headers in heard] == [None]
    assert error_of(site, "parlour_x", "bot.py", url).startswith(f"Cannot reach {url}: ")


def test_it_is_in_the_list_of_commands():
    assert get_commands()["connect"] == "games"
