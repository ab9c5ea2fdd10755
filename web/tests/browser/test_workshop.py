"""The workshop's page, as an author uses it. `web/tests/workshop` tests what its server answers."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from config.tests.browser import press
from config.tests.servers import eventually
from games.management.commands.new_game import write_package
from web.tests.browser.people import region

GAMES = Path(__file__).parents[3] / "games"


@pytest.fixture
def workshop(browser, site):
    def open_on(folder):
        server = site.spawn("dev", str(folder))
        url = eventually(lambda: re.search(r"http://\S+", server.output), 60)[0]
        page = browser.person(url, hurry=False, viewport={"width": 1280, "height": 800})
        page.goto(url)
        return page

    return open_on


def board(page, viewer):
    return region(page, viewer).frame_locator("iframe").locator("#board")


def edit(file, old, new):
    """Gives the number of the line that it changed."""
    text = file.read_text()
    file.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def expect_moves(page, count):
    expect(region(page, "Moves").get_by_role("status")).to_have_text(count)
    expect(page.get_by_role("main")).to_have_attribute("aria-busy", "false")


def test_an_author_plays_edits_and_keeps_the_position(workshop, tmp_path):
    write_package(tmp_path / "race", "race", "Race")
    package = tmp_path / "race/parlour_race"
    rules, script = package / "rules.py", package / "static/board.js"
    edit(rules, 'chance.draw("first").below(seats)', "0")
    page = workshop(tmp_path / "race")
    alert, rungs = page.get_by_role("alert"), board(page, "Spectator").locator(".figure")

    # A move on each board, one with a chosen die.
    press(page, "Add a 5")
    press(board(page, "Seat 0"), "Leap")
    expect_moves(page, "1 of 1")
    press(board(page, "Seat 1"), "Climb")
    expect(rungs).to_have_text(["5 / 20", "2 / 20"])

    # Playing on from an earlier move drops the later one, which can be had back.
    press(page, "Back")
    expect(rungs).to_have_text(["5 / 20", "0 / 20"])
    press(region(page, "Seat 1"), "Resign")
    expect(region(page, "Seat 0").get_by_text("1st")).to_be_visible()
    press(page, re.compile("Bring back"))
    expect_moves(page, "1 of 2")
    press(page, "To the end")
    expect_moves(page, "2 of 2")

    line = edit(rules, "(die or 2)", "(die or 3")
    expect(alert).to_contain_text(re.compile(rf"SyntaxError.*rules.py:{line}"))
    expect(rungs).to_have_text(["5 / 20", "2 / 20"])
    page.reload()
    expect_moves(page, "2 of 2")
    edit(rules, "(die or 3", "(die or 3)")
    expect(alert).to_contain_text("Move 2 is the first that now differs")
    expect(rungs).to_have_text(["5 / 20", "3 / 20"])
    press(page, "Accept the change")
    expect(alert).to_have_count(0)

    # A board that does not parse, then one that throws, then one that is sound.
    line = edit(script, "${rung} / ${top}", "${rung +} of ${top}")
    expect(alert).to_contain_text(re.compile(rf"SyntaxError.*static/board.js:{line}"))
    edit(script, "rung +", "rang")
    expect(alert).to_contain_text(re.compile(rf"rang is not defined.*static/board.js:{line}"))
    edit(script, "${rang}", "${rung}")
    expect(rungs).to_have_text(["5 of 20", "3 of 20"])
    expect(alert).to_have_count(0)

    press(page, "How to play")
    edit(package / "how-to-play.md", "two rungs", "three rungs")
    expect(region(page, "How to play")).to_contain_text("You go up three rungs.")

    page.locator("input[type=file]").set_input_files(GAMES / "tests/records/pig.json")
    expect(page.get_by_text("This is a record of pig")).to_be_visible()
    press(page, "Save as a test…")
    page.get_by_label("What does it show?").fill("a climb is three rungs")
    press(page, "Save")
    expect(page.get_by_text("Saved as")).to_be_visible()
    [saved] = tmp_path.glob("race/**/test_a_climb_is_three_rungs.py")
    assert "assert view.rungs == (5, 3)" in saved.read_text()


def test_each_viewer_is_shown_its_own_hand_and_a_leak_is_named(workshop, tmp_path):
    folder = shutil.copytree(GAMES / "catalog/cucumbers", tmp_path / "gherkins")
    page = workshop(folder)
    for viewer, cards in {"Seat 0": 7, "Seat 1": 7, "Spectator": 0}.items():
        expect(board(page, viewer).locator(".felt")).to_be_visible()
        expect(board(page, viewer).locator("button.held")).to_have_count(cards)
        expect(region(page, viewer).locator(".data .secret")).to_have_count(1 if cards else 0)

    # The form can send what no board would, and the rules say why not.
    press(page, "Actions")
    mover = page.locator(".viewer.awaited")
    idle = page.locator(".viewer:not(.awaited)").first
    idle.get_by_label("card").fill("3")
    press(idle, "Play")
    expect(idle.get_by_role("alert")).to_contain_text("has no move to make")
    expect_moves(page, "0 of 0")
    mover.get_by_label("Who plays").select_option("easy")
    expect_moves(page, "1 of 1")

    press(page, "View")
    edit(folder / "rules.py", "played=state.played,\n        restr", "played=state.hands[0], restr")
    expect(page.get_by_role("alert")).to_contain_text("The view shows a secret in played.")
    for viewer, leaks in {"Seat 0": 0, "Seat 1": 1, "Spectator": 1}.items():
        expect(region(page, viewer).locator(".leaked")).to_have_count(leaks)


def test_the_balance_follows_the_rules_while_the_author_plays(workshop, tmp_path):
    write_package(tmp_path / "race", "race", "Race")
    rules = tmp_path / "race/parlour_race/rules.py"
    edit(rules, 'chance.draw("first").below(seats)', "0")
    page = workshop(tmp_path / "race")
    press(page, "Balance")
    panel = region(page, "Balance")
    press(board(page, "Seat 0"), "Climb")
    expect_moves(page, "1 of 1")
    expect(panel).to_contain_text("200 games played", timeout=60_000)
    seat_0, _, first, _ = region(page, "Wins").get_by_role("listitem").all_inner_texts()
    assert seat_0.removeprefix("Seat 0") == first.removeprefix("First to move")

    line = edit(rules, "(die or 2)", "(die or 2) // 0")
    failure = re.compile(rf"seed 0: ZeroDivisionError.* line {line} of rules.py")
    expect(panel.get_by_role("alert")).to_have_text(failure, timeout=60_000)
