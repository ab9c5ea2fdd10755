"""`parlour new_version`, and the `EARLIER` that it writes."""

import shutil
import sys
from importlib import invalidate_caches
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from games.rules import registry
from games.rules.testing import Table
from games.source_edits import with_earlier, with_version

STARTER = Path(__file__).parents[1] / "starter/parlour_starter/rules.py"
RULES = STARTER.read_text().replace('"starter"', '"race"')


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for game in registry.versions_of("race"):
        registry.unregister(game)
    for name in [name for name in sys.modules if name.startswith("race")]:
        del sys.modules[name]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def climbs():
    """How far a climb goes in each version, the newest first."""
    invalidate_caches()
    registry.register_module("race")
    tables = [Table(game, seats=2) for game in registry.versions_of("race")]
    return [
        table.play(table.awaited[0], {"type": "climb"}) and max(table.state.rungs)
        for table in tables
    ]


@pytest.mark.parametrize(
    ("imports", "step"),
    [
        ("from .parts.sizes import STEP", "STEP"),
        ("from race.parts import sizes", "sizes.STEP"),
        ("import race.parts.sizes", "race.parts.sizes.STEP"),
        ("from importlib.resources import files", 'int((files("race") / "step").read_text())'),
    ],
)
def test_a_frozen_package_shares_no_later_edit(here, imports, step):
    rules = RULES.replace("(die or 2)", f"(die or {step})")
    write(
        here / "race",
        {
            "__init__.py": "from race.rules import GAME",
            "rules.py": rules.replace("from msgspec", f"{imports}\nfrom msgspec"),
            "parts/__init__.py": "",
            "parts/sizes.py": "STEP = 2",
            "step": "2",
        },
    )
    for size in (3, 4):
        call_command("new_version", "race")
        write(here / "race", {"parts/sizes.py": f"STEP = {size}", "step": str(size)})
    assert climbs() == [4, 3, 2]
    assert not (here / "race/v2/v1").exists()


def test_one_file_is_frozen_beside_itself(here):
    write(here, {"race.py": RULES})
    for size in (3, 4):
        call_command("new_version", "race.py")
        edit(here / "race.py", f"(die or {size - 1})", f"(die or {size})")
    assert climbs() == [4, 3, 2]
    assert [module.__name__ for module in registry.modules_of("race")] == [
        "race",
        "race_v2",
        "race_v1",
    ]


@pytest.mark.parametrize(("climb", "warned"), [("2", False), ("3", True), ("1 / 0", True)])
def test_rules_that_were_edited_first_get_a_warning(here, capsys, climb, warned):
    write(here, {"race.py": RULES.replace("(die or 2)", f"(die or {climb})")})
    call_command("new_version", "race.py")
    assert ("take that edit out of race_v1.py" in capsys.readouterr().err) == warned


def test_the_oldest_version_can_be_dropped(here):
    write(here / "race", {"__init__.py": "from .rules import GAME", "rules.py": RULES})
    for _ in range(2):
        call_command("new_version", "race")
    shutil.rmtree(here / "race/v1")
    edit(here / "race/__init__.py", "from . import v1\n", "")
    edit(here / "race/__init__.py", "v1.GAME, ", "")
    assert climbs() == [2, 2]


def test_a_game_that_a_function_makes_gets_a_version_too(here, capsys):
    write(
        here, {"race_kit.py": RULES, "race.py": "import race_kit\nGAME = (lambda: race_kit.GAME)()"}
    )
    call_command("new_version", "race.py")
    assert climbs() == [2, 2]
    assert "both versions import race_kit.py" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"race/rules.py": RULES + "\ndef ("}, "cannot be loaded: SyntaxError"),
        ({"race/notes.py": "def ("}, "notes.py has an error"),
        ({"race/v1/mine.txt": "kept"}, "v1 is in the way"),
        ({"race/__init__.py": "from .rules import GAME\nassert __name__ == 'race'"}, "Assertion"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(here, files, cause):
    write(here, {"race/__init__.py": "from .rules import GAME", "race/rules.py": RULES} | files)
    before = contents(here)
    with pytest.raises(CommandError, match=cause):
        call_command("new_version", "race")
    assert contents(here) == before


def test_an_installed_copy_and_an_unknown_kind_are_refused(here):
    write(here, {"site-packages/race.py": RULES})
    with pytest.raises(CommandError, match="is an installed copy"):
        call_command("new_version", "site-packages/race.py")
    with pytest.raises(CommandError, match="no folder, file or kind"):
        call_command("new_version", "chess")


@pytest.mark.parametrize(
    ("written", "raised"),
    [
        ('GAME = Game(name="骰", kind="a")', 'GAME = Game(name="骰", kind="a", version=2)'),
        ("GAME: G = Game[A, B](version=ONE)  # Mine", "GAME: G = Game[A, B](version=2)  # Mine"),
        ('GAME = Game(\n  kind="a",\n)', 'GAME = Game(\n  kind="a",\n  version=2,\n)'),
    ],
)
def test_the_version_is_raised_in_the_authors_own_layout(written, raised):
    assert with_version(written.encode(), 2).decode() == raised


def test_earlier_versions_that_were_listed_by_hand_are_kept():
    code = b'"""A game."""\nfrom .old import ALL\nEARLIER = ALL[1:]\n'
    assert with_earlier(code, "v3", relative=True).decode().splitlines()[2:] == [
        "from . import v3",
        "EARLIER = [*(ALL[1:]), v3.GAME]",
    ]


@pytest.mark.parametrize(
    ("earlier", "cause"),
    [
        ("GAME", "must be a list of games"),
        ("[replace(GAME, kind='other', version=0)]", "of the kind other"),
        ("[replace(GAME)]", "GAME needs a higher `version`"),
        ("[replace(GAME, version=0), replace(GAME, version=0)]", "Version 0 of race is already"),
    ],
)
def test_a_wrong_earlier_is_refused_whole(here, earlier, cause):
    write(here, {"race.py": f"{RULES}\nfrom dataclasses import replace\nEARLIER = {earlier}"})
    with pytest.raises(ValueError, match=cause):
        registry.register_module("race")
    assert not registry.has("race")
