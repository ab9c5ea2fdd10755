"""`parlour arena`, and its worker processes."""

import json
import re
import shlex
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from config.tests.servers import Site
from games.arena import runs
from games.arena.plan import CannotPlay, Plan
from games.rules import sources
from games.tests.rules import buggy

MANUAL = (Path(__file__).parents[3] / "docs/arena.md").read_text()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "config.workshop")
    with closing(Site(tmp_path, postgres="")) as site:
        yield site


@pytest.mark.slow
def test_the_manuals_bot_gets_the_manuals_report_with_no_data_folder(site):
    Path("bold.py").write_text(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1])
    command, shown = re.search(r"\$ parlour (.*?)\n(.*?)```", MANUAL, re.DOTALL).groups()
    ran = site.run(*command.split(), DATABASE_URL="nonsense")

    def words(report):
        return re.sub(r"[\d.]+ ms|─", "", report).split()

    assert (words(ran.stdout), ran.stderr, ran.returncode) == (words(shown), "", 0)
    assert not Path("data").exists()


@pytest.mark.slow
def test_a_forfeit_comes_with_a_command_that_repeats_it_and_prints_stay_out_of_json(site):
    Path("[b]ot.py").write_text("def choose(game):\n    print('Hm')\n    raise ValueError('[/x]')")
    report = site.run(
        "arena", "Pig", "./[b]ot.py", "Expert", "--games=4", "--option", "bust = any_one"
    )
    assert "[b]ot.py forfeited 4 games." in report.stdout
    assert "It raised ValueError: [/x] (line 3)." in report.stdout
    again = site.run(*shlex.split(re.search("again: parlour (.*)", report.stdout)[1]), "--json")
    answer = json.loads(again.stdout)
    assert [(p["name"], p["wins"]) for p in answer["players"]] == [("[b]ot.py", 0), ("expert", 1)]
    assert {"interval", "mean_score"} < answer["players"][0].keys()
    assert (answer["seats"], answer["first_mover"], again.stderr.count("Hm")) == ([], None, 2)


@pytest.mark.slow
def test_a_seed_repeats_on_any_number_of_cores(site):
    Path("bot.py").write_text(
        "import random\ncalls = []\ndef choose(game):\n    calls.append(random.randrange(9))\n"
        "    return game['you']['legal_actions'][sum(calls) % 2]"
    )
    plan = Plan(sources.find("pig"), ["bot.py", "random"], {"winning_score": 30}, 12, seed=5)
    one, two = (
        [
            (g.seed, g.players, g.scores, g.moves)
            for deal in runs.run(plan, cores).deals
            for g in deal
        ]
        for cores in (1, 2)
    )
    assert one == two
    assert len({tuple(scores) for _, _, scores, _ in one}) > 6


@pytest.mark.slow
def test_rules_that_loop_stop_the_run_with_their_line_and_the_seed(site):
    shutil.copy(buggy.__file__, "looping.py")
    plan = Plan(sources.find("looping.py"), ["random"], {"where": "apply"}, games=1, seed=7)
    with pytest.raises(CannotPlay, match=r"seed 7: Still running .* line \d+ of looping.py"):
        runs.run(plan)


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("pig", "Name one player for each seat"),
        ("hog easy easy", "hog is no folder, file or kind"),
        ("pig easy nobody.py", "There is no file nobody.py. A player is a file, or one of: random"),
        ("pig easy easy --games 0", "--games must be from 1 to 100,000."),
        ("pig easy easy --seconds nan", "--seconds must be above 0"),
        ("pig easy easy --option casual", "--option takes NAME=VALUE, and not 'casual'."),
        pytest.param("pig easy empty.py", "empty.py has no function", marks=pytest.mark.slow),
    ],
)
def test_bad_input_gets_one_line(site, arguments, line):
    Path("empty.py").touch()
    with pytest.raises(CommandError) as refusal:
        call_command("arena", *arguments.split())
    assert str(refusal.value).startswith(line)
    assert "\n" not in str(refusal.value)
