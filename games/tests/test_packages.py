"""Games as packages: what `new_game` writes, the example, and what a board may rely on."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

ROOT = Path(__file__).parents[2]
BOARDS = [
    folder
    for pattern in ("games/catalog/*", "games/starter/*", "examples/*/*")
    for folder in sorted(ROOT.glob(f"{pattern}/static"))
]


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        (["My Game"], "my_game", "My Game"),
        (["my", "game"], "my_game", "My Game"),
        (["my-game"], "my_game", "My Game"),
        ([" my_game "], "my_game", "My Game"),
        (["Liar's Dice"], "liars_dice", "Liar's Dice"),
        (["Écarté"], "ecarte", "Écarté"),
        (["7 Starters"], "7_starters", "7 Starters"),
    ],
)
def test_names_work_as_people_type_them(here, typed, kind, name):
    call_command("new_game", *typed)
    project = tomllib.loads((here / kind / "pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"parlour.games": {kind: f"parlour_{kind}"}}
    assert project["dependencies"] == []
    package, rules = here / kind / f"parlour_{kind}", {"__name__": __name__}
    exec((package / "rules.py").read_text(), rules)
    assert (rules["GAME"].kind, rules["GAME"].name) == (kind, name)
    assert f".board-{kind} " in (package / "static/board.css").read_text()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "needs a letter"),
        ("將棋", "needs a letter"),
        ("../up", "cannot contain '.'"),
        ('Say "go"', "cannot contain '\"'"),
        ("x" * 300, "at most"),
        ("PIG", "taken by Pig"),
        ("five-cucumbers", "taken by Five Cucumbers"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(here, typed, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("new_game", typed)
    assert list(here.iterdir()) == []


def test_it_ends_with_the_command_for_the_workshop(here, capsys):
    call_command("new_game", "My Game")
    assert capsys.readouterr().out.endswith("\n  parlour dev ./my_game\n")


def test_nothing_is_overwritten(here):
    (here / "mine").mkdir()
    (here / "mine/pyproject.toml").write_text("kept")
    with pytest.raises(CommandError, match="already exists"):
        call_command("new_game", "Mine")
    assert [file.read_text() for file in (here / "mine").iterdir()] == ["kept"]


@pytest.mark.slow
def test_a_new_game_passes_its_own_test(here):
    call_command("new_game", "My Game")
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run = [sys.executable, "-m", "pytest", "-q"]
    assert "3 passed" in subprocess.check_output(run, cwd=here / "my_game", env=env, text=True)


@pytest.mark.parametrize("folder", BOARDS, ids=lambda folder: folder.parent.name)
def test_a_board_uses_only_the_kit_and_its_own_files(folder):
    text = "".join(file.read_text() for file in folder.iterdir() if file.suffix in (".js", ".css"))
    used = set(re.findall(r'(?:from "|import\(?\s*"|url\("?)([^")]+)', text))
    own = {f"./{file.name.replace('.d.ts', '.js')}" for file in folder.iterdir()}
    assert used - own == {"../../../static/client/kit.js"}
    lesson = (folder.parent / "how-to-play.md").read_text()
    pictures = set(re.findall(r"\]\((.*?)\)", lesson))
    assert pictures <= {f"static/{file.name}" for file in folder.iterdir()}
