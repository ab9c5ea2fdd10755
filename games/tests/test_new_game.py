"""Runs the very code that docs/new-game.md shows."""

import re
from pathlib import Path

import pytest

from config.tests.api import Api, play_to_the_end, start_game
from games.rules import record, registry

MANUAL = (Path(__file__).parents[2] / "docs/new-game.md").read_text()
EXAMPLE, ITS_TESTS, *_ = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def example(tmp_path, monkeypatch):
    (tmp_path / "ladder.py").write_text(EXAMPLE)
    monkeypatch.syspath_prepend(tmp_path)
    game = registry.register_module("ladder")
    yield {"PYTHONPATH": str(tmp_path), "PARLOUR_GAMES": "ladder"}
    registry.unregister(game)


def test_the_example_conforms(site, example):
    checked = site.run("check_game", "ladder", **example)
    assert (checked.stdout, checked.stderr) == ("ladder, version 1: conforms\n", "")


def test_a_file_is_checked_and_not_the_installed_copy_of_it(site, example, tmp_path):
    (draft := tmp_path / "draft").mkdir()
    (draft / "ladder.py").write_text(EXAMPLE.replace('kind="ladder"', 'kind="ladder", version=2'))
    checked = site.run("check_game", str(draft), "ladder", **example)
    assert checked.stdout == "ladder, version 1: conforms\nladder, version 2: conforms\n"


def test_the_examples_scenario_passes(example):
    tests = {}
    exec(ITS_TESTS, tests)
    tests["test_a_leap_of_one_falls_to_half_the_height"]()


def test_the_example_is_played_ranked_and_documented(site, example):
    url = site.serve(**example).url
    players = [Api.register(url, name, checked=False) for name in ("ana", "ben", "cleo")]
    game = play_to_the_end(start_game("ladder", *players, options={"top": 10}), *players)
    ana = players[0]
    assert record.verify(ana.fetch(f"/games/{game['id']}/record")).end_reason == "completed"
    assert len(ana.everything("/leaderboards/ladder")) == 3
    against_bot = ana.send_json("/games", 201, kind="ladder", bots=["easy"])["id"]
    assert play_to_the_end(against_bot, ana)["end_reason"] == "completed"
    short = ana.send_json("/games", 201, kind="ladder", bots=["expert"], options={"top": 5})["id"]
    assert play_to_the_end(short, ana)["end_reason"] == "completed"
    assert "LadderClimbAction" in ana.get(f"{url}/api/schema").text
    without = site.serve()
    assert Api(without.url, token=ana.token, checked=False).game(against_bot)["available"] is False
    assert "games of ladder, version 1" in without.output
