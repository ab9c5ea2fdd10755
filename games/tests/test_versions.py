"""A game of an earlier version keeps that version's bots, board, words and place in the schema."""

import shutil
import sys
from importlib import invalidate_caches
from pathlib import Path

import pytest
from django.core.management import call_command
from drf_spectacular.generators import SchemaGenerator

from config.tests.api import expect, refusal
from config.tests.contract import Validator
from games.bots import roster
from games.models import Game
from games.rules import registry, wire
from games.services import bots
from server.site.schema.generators import for_generators
from web.finders import BoardFinder

PIG = Path(__file__).parents[1] / "catalog/pig"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def restart():
    for game in registry.versions_of("hog"):
        registry.unregister(game)
    for name in [name for name in sys.modules if name.startswith("parlour_hog")]:
        del sys.modules[name]
    invalidate_caches()


@pytest.fixture
def hog(tmp_path, monkeypatch):
    """A copy of Pig, as a package that is not yet loaded."""
    package = tmp_path / "parlour_hog"
    shutil.copytree(PIG, package, ignore=shutil.ignore_patterns("__pycache__"))
    edit(package / "rules.py", 'kind="pig"', 'kind="hog"')
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield package
    restart()


@pytest.fixture
def old_game(hog, ana):
    """A game against a bot, after which its package got a second version with nothing in common."""
    ana.event_hooks = {}  # The schema was made without this game.
    registry.register_module("parlour_hog")
    game = ana.send_json("/games", 201, kind="hog", bots=["easy"])["id"]
    call_command("new_version", str(hog))
    starter = (PIG.parents[1] / "starter/parlour_starter/rules.py").read_text()
    (hog / "rules.py").write_text(starter.replace('"starter"', '"hog", version=2'))
    edit(hog / "__init__.py", "from .bots import BOTS\n", "")
    for name in ("bots.py", "staff.py", "static/board.css"):
        (hog / name).unlink()
    (hog / "how-to-play.md").write_text("Climb.")
    restart()
    registry.register_module("parlour_hog")
    return game


def test_an_old_game_keeps_its_bots_and_its_words_in_the_admin(old_game, ana, staff, monkeypatch):
    monkeypatch.setattr(roster, "at_random", None)
    while ana.game(old_game)["you"]["legal_actions"]:
        expect(200, ana.move(old_game, "roll"))
    Game.objects.update(bot_due=Game.objects.get().created_at)
    assert bots.move(Game.objects.get().pk)
    page = staff.get(f"/admin/games/game/{old_game}/change/").text
    assert ("version 1" in page, "This round" in page, " started." in page) == (True, True, True)
    assert [roster.has_own_expert("hog", version) for version in (1, 2)] == [True, False]


def test_each_version_has_its_own_board_and_lesson(old_game, ana, hog):
    first, second = (ana.fetch(f"/rules/hog/{version}") for version in (1, 2))
    assert second in ana.fetch("/rules")["results"]
    assert (first["open"], first["styles"]) == (False, "/static/games/hog.v1/board.css")
    assert (second["open"], second["styles"]) == (True, None)
    assert '"/static/games/hog.v1/hold.svg"' in first["how_to_play"]
    assert second["how_to_play"] == "<p>Climb.</p>\n"
    assert BoardFinder().find("games/hog.v1/board.js") == str(hog / "v1/static/board.js")
    assert refusal(ana.get("/rules/hog/3")) == (404, "not_found")


def test_the_schemas_describe_games_of_both_versions(old_game, ana):
    games = [old_game, ana.send_json("/games", 201, kind="hog", bots=["easy"])["id"]]
    full = SchemaGenerator().get_schema(public=True)
    for document in (full, for_generators(full)):
        for game in games:
            entry = ana.everything(f"/games/{game}/log")[0]
            for name, value in {"Game": ana.game(game), "Entry": entry}.items():
                schema = {"$ref": f"#/components/schemas/{name}"}
                Validator(schema | {"components": document["components"]}).validate(value)


def test_a_solved_table_belongs_to_one_version(hog):
    call_command("new_version", str(hog))
    options = wire.parse_options(registry.register_module("parlour_hog"), {})
    first, second = (str(roster.recipe_for("hog", options, version)) for version in (1, 2))
    assert (first.partition("-")[0], second.partition("-")[0]) == ("hog", "hog.v2")


def test_a_version_installed_by_itself_keeps_the_older_ones_bots_and_board(hog):
    later = "from dataclasses import replace\nimport parlour_hog\n"
    (hog.parent / "parlour_hog_2.py").write_text(
        f"{later}GAME = replace(parlour_hog.GAME, version=2)"
    )
    for module in ("parlour_hog", "parlour_hog_2"):
        registry.register_module(module)
    assert roster.bots_of("hog", 2) is roster.bots_of("hog", 1)
    assert BoardFinder().find("games/hog/board.js") == str(hog / "static/board.js")
