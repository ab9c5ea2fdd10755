import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from config.tests.api import play_to_the_end
from config.tests.browser import press
from games.tests.browser.people import member, region, status

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
RUN = """async () => (await axe.run()).violations.flatMap(
  ({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`))"""


def test_axe_finds_nothing_on_any_page_in_light_or_dark(browser, server):
    if not AXE.exists():
        (pytest.fail if os.environ.get("PARLOUR_NEED_BROWSER") else pytest.skip)("needs axe-core")
    phone = {"viewport": {"width": 390, "height": 844}, "reduced_motion": "reduce"}
    page, ana = member(browser, server.url, **phone)
    found = []

    def check(page, name):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text())
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            found.extend(f"{name}, {scheme}: {fault}" for fault in page.evaluate(RUN))

    def visit(page, path):
        page.goto(path)
        expect(page.locator("main h1")).to_be_visible()
        check(page, path)

    for kind in ("pig", "yahtzee", "cucumbers"):
        game = ana.send_json("/games", 201, kind=kind, bots=["easy"], public=True)["id"]
        if kind == "yahtzee":
            ana.move(game, "roll")
        page.goto(f"/games/{game}")
        expect(status(page)).to_have_text("Your turn")
        check(page, kind)
        press(page, "How to play")
        check(page, f"how to play {kind}")
    visit(page, "/watch")
    over = play_to_the_end(ana.send_json("/games", 201, kind="yahtzee")["id"], ana)["id"]
    page.goto(f"/games/{over}")
    expect(region(page, "Luck and skill")).to_contain_text("Mistakes", timeout=120_000)
    check(page, "a finished game")

    invite = ana.send_json("/invites", 201, kind="pig", open_seats=1)["id"]
    for path in ("/history", "/leaderboards", f"/players/{ana.name}", "/account"):
        visit(page, path)
    visit(page, f"/invites/{invite}")
    visit(page, "/")
    for opener in ("Bot options…", "Invite…"):
        press(region(page, "Pig"), opener)
        check(page, opener)
        page.keyboard.press("Escape")
    visitor = browser.person(server.url, **phone)
    for path in ("/account", f"/invites/{invite}", "/no-such-page"):
        visit(visitor, path)
    assert not found, "\n".join(found)
