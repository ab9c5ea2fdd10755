import json
import os
import re
import subprocess
import sys

import pytest

from config.tests.walks import ROOT, program_in, run_walk

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readme_makes_a_first_move(server):
    [answer] = run_walk("README.md", server.url)
    assert json.loads(answer)["game"]["state"]["cards"][0]["rolls"] == 1


def test_the_api_guide_reaches_the_leaderboard(server):
    lines = run_walk("docs/api.md", server.url)
    assert json.loads(lines[2])["boxes"]["chance"] >= 5
    assert lines[3:] == ['"resigned"', '[1,"one",1138]', '[2,"two",927]']


def test_the_tournament_guide_reaches_the_standings(server):
    assert run_walk("docs/tournaments.md", server.url)[-2:] == ['[1,"east",1]', '[2,"west",0]']


def test_the_api_guides_socket_client_plays_a_game(server):
    client = program_in("docs/api.md")
    command = [sys.executable, "-c", client.replace(":8000", f":{server.port}")]
    done = subprocess.run(
        command, env=os.environ | {"no_proxy": "*"}, capture_output=True, text=True, timeout=60
    )
    assert re.fullmatch(r"Scored \d+\n", done.stdout), done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_setting_is_in_the_example_file():
    source = "".join(file.read_text() for file in (ROOT / "config").glob("*.py"))
    read = set(
        re.findall(
            r'\b(?:text|items|host_names|number|switch|choice|rate|path|url)\(\s*"([A-Z_]+)"',
            source,
        )
    )
    assert read == set(re.findall(r"^# ([A-Z_]+)=", (ROOT / ".env.example").read_text(), re.M))
