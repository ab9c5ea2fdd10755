from pathlib import Path

import pytest

from games.rules import sources
from games.rules.sources import NotFound, Source

ROOT = Path(__file__).resolve().parents[3]
GAME = 'GAME = Game(kind="ladder", broken'
PACKAGE = {"__init__.py": "from .rules import GAME", "rules.py": GAME}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(folder, texts):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (tmp_path / folder / name).write_text(text)

    return files


@pytest.mark.parametrize("target", [".", "my_ladder", "my_ladder/rules.py", "ladder"])
def test_a_package_is_found_without_being_imported(write, tmp_path, target):
    write("my_ladder", PACKAGE)

    assert sources.find(target) == Source("my_ladder", tmp_path)


def test_a_project_says_which_package_is_its_game(write, tmp_path):
    write(".", {"pyproject.toml": '[project.entry-points."parlour.games"]\nladder = "two"'})
    write("src/one", PACKAGE)
    write("src/two", PACKAGE)

    assert sources.find(".") == Source("two", tmp_path / "src")


@pytest.mark.parametrize("target", [".", "climb.py", "ladder"])
def test_one_file_is_found_beside_its_tests_and_earlier_versions(write, tmp_path, target):
    write(".", {"climb.py": GAME, "climb_v1.py": GAME, "test_climb.py": GAME, "notes.py": ""})

    assert sources.find(target) == Source("climb", tmp_path)


def test_an_installed_kind_is_found_even_beside_a_folder_of_its_name(write):
    write("pig", {})

    assert sources.find("pig") == Source("games.catalog.pig", ROOT)


def test_a_kind_is_found_among_the_modules_of_the_settings(write):
    found = sources.find("spades", ["no_such_module", "parlour_spades"])

    assert found == Source("parlour_spades", ROOT / "examples/spades")


@pytest.mark.parametrize(
    ("names", "target", "message"),
    [
        ([], ".", "There is no game in"),
        ([], "chess", "chess is no folder, file or kind. The installed kinds are: "),
        (["a.py", "b.py"], ".", "There is more than one game there"),
        (["rules.md"], "rules.md", "rules.md is not a Python file"),
        (["my-game.py"], "my-game.py", "Use only letters, digits and _"),
        (["random.py"], "random.py", "Python already has a module named `random`"),
        (["games.py"], "games.py", "Python already has a module named `games`"),
    ],
)
def test_what_cannot_be_used_is_explained(write, names, target, message):
    write(".", dict.fromkeys(names, GAME))

    with pytest.raises(NotFound, match=message):
        sources.find(target)
