"""Files that change under a running server."""

import os
import shutil
import sys

import pytest
import requests
from django.contrib.staticfiles import finders
from watchfiles import Change

from config.tests.servers import eventually
from games.management.commands.new_game import write_package
from games.rules import registry
from server.ops.reloader import Sources

BOARD = "/static/games/edited/board.js"


@pytest.fixture
def package(tmp_path, monkeypatch):
    write_package(tmp_path / "edited", "edited", "Edited")
    monkeypatch.syspath_prepend(tmp_path / "edited")
    yield tmp_path / "edited/parlour_edited"
    for name in [name for name in sys.modules if name.startswith("parlour_edited")]:
        del sys.modules[name]


@pytest.fixture
def static(package, client):
    """The game's folder of static files, which did not exist when the server started."""
    shutil.rmtree(package / "static")
    game = registry.register_module("parlour_edited")
    finders.get_finder.cache_clear()
    assert client.get("/static/client/main.js").status_code == 200
    (package / "static").mkdir()
    yield package / "static"
    registry.unregister(game)
    finders.get_finder.cache_clear()


def test_a_static_file_is_served_as_it_is_now(client, static):
    for text in ("added();", "changed(); andLonger();", "cut();"):
        (static / "board.js").write_text(text)
        answer = client.get(BOARD)
        assert (answer.getvalue(), answer["Content-Length"]) == (text.encode(), str(len(text)))
    (static / "board.js").unlink()
    assert client.get(BOARD).status_code == 404


def test_a_browser_gets_the_second_of_two_saves_in_one_second(client, static):
    def save(text, at):
        (static / "board.js").write_text(text)
        os.utime(static / "board.js", (at, at))

    save("one();", at=1000.1)
    kept = {"If-None-Match": client.get(BOARD)["ETag"]}
    assert client.get(BOARD, headers=kept).status_code == 304
    save("two();", at=1000.2)
    assert client.get(BOARD, headers=kept).getvalue() == b"two();"


@pytest.mark.parametrize(
    "path", ["", "/", "/../rules.py", "/%2e%2e/rules.py", "/%252e%252e/rules.py", "/" + "x" * 5000]
)
def test_only_a_games_static_files_are_served(client, static, path):
    assert client.get(f"/static/games/edited{path}").status_code == 404


@pytest.mark.parametrize(
    ("name", "restarts"),
    [
        ("rules.py", True),
        ("cards.json", True),
        ("static/board.js", False),
        (".rules.py.swp", False),
        ("__pycache__/rules.cpython-311.pyc", False),
        ("../notes.txt", False),
    ],
)
def test_reloading_follows_a_packages_code_and_data(package, settings, name, restarts):
    settings.PARLOUR_GAMES = ["parlour_edited"]
    assert Sources()(Change.modified, str((package / name).resolve())) is restarts


def test_reloading_picks_up_a_package_that_failed_to_load(site, package):
    installed = package.parent / "parlour_edited-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: parlour_edited\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[parlour.games]\nedited = parlour_edited\n")
    rules = (package / "rules.py").read_text()
    (package / "rules.py").write_text("def broken(")
    server = site.serve("--reload", PYTHONPATH=str(package.parent))
    eventually(lambda: server.url and "SyntaxError" in server.output)

    (package / "rules.py").write_text(rules)
    eventually(lambda: server.output.count("is running at") == 2)
    url = server.output.rpartition("is running at ")[2].split()[0]
    assert '"name":"Edited"' in requests.get(f"{url}/api/v1/rules", timeout=20).text
