"""Clients, scripts, settings and games that were written for a release still work."""

import re
from pathlib import Path

import pytest

from config.tests.api import Api
from config.tests.release.comparing import OpenApi, arguments_of
from config.tests.release.releases import RELEASES, document, text

ROOT = Path(__file__).parents[3]
COMMANDS = [(release, name) for release in RELEASES for name in document(release, "commands.json")]


@pytest.mark.parametrize("release", RELEASES)
def test_the_api_keeps_all_that_it_documented(server, release):
    today = Api(server.url, checked=False).fetch(f"{server.url}/api/schema", format="json")
    assert list(OpenApi(document(release, "openapi.json.xz"), today).losses()) == []


@pytest.mark.parametrize(("release", "command"), COMMANDS)
def test_a_command_takes_the_same_arguments(release, command):
    old, new = document(release, "commands.json")[command], arguments_of(command)
    old.pop("--attached", None)  # Only `serve` passed it, and no manual showed it.
    assert set(old) - set(new) == set()
    for key, argument in new.items():
        assert not argument["required"] or old.get(key, {}).get("required"), key
    for key, argument in old.items():
        wider = {None: ("?", "+", "*"), "?": ("*",), "+": ("*",)}.get(argument["nargs"], ())
        assert new[key]["nargs"] in (argument["nargs"], *wider), key


@pytest.mark.parametrize("release", RELEASES)
def test_every_environment_variable_is_still_listed(release):
    listed = re.findall(r"(?m)^# ?([A-Z_]+)=", (ROOT / ".env.example").read_text())
    assert set(text(release, "variables.txt").split()) - set(listed) == set()


@pytest.mark.parametrize("release", RELEASES)
def test_the_example_game_still_conforms(site, tmp_path, release):
    (tmp_path / "ladder.py").write_text(text(release, "ladder.txt"))
    checked = site.run("check_game", "ladder", PYTHONPATH=str(tmp_path), PARLOUR_GAMES="ladder")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "ladder, version 1: conforms" in checked.stdout
