import os
import re
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from config.tests.api import Api, play_to_the_end
from config.tests.browser import press
from web.tests.browser.home import choose_way
from web.tests.browser.people import member, region, status

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
RUN = """async () => (await axe.run()).violations.flatMap(
  ({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`))"""

# The shared server lets no webhook point at this machine, so the page is given a made-up one.
DEAD_WEBHOOK = {
    "id": "dead",
    "url": "https://bots.example.org/parlour/a-long-path-that-has-to-wrap-on-a-phone",
    "events": ["invite", "your_turn"],
    "enabled": False,
    "disabled_reason": "Every call failed for three days.",
}
FAILED = {"type": "invite", "created_at": "2027-01-02T10:00:00Z", "status": "failed"}


def answer(body, route, _request=None):
    route.fulfill(json=body)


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
        expect(page.locator("h1")).to_be_visible()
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
    for path, row in [
        (r"/me/webhooks\?", DEAD_WEBHOOK),
        ("/dead/deliveries", FAILED | {"attempts": 9, "last_error": "HTTP 500"}),
    ]:
        page.route(re.compile(path), partial(answer, {"results": [row], "next": None}))
    page.get_by_text("For programmers").click()
    press(page, "Deliveries")
    expect(region(page, "Webhooks")).to_contain_text("Switched off. Every call failed for three")
    expect(region(page, "Webhooks")).to_contain_text("Failed after 9 tries: HTTP 500.")
    check(page, "for programmers")
    region(page, "Personal tokens").get_by_label("Name").fill("script")
    press(page, "Make a token")
    expect(page.get_by_role("button", name="Revoke script")).to_be_visible()
    check(page, "a new token")
    press(page, "Make this a bot account…")
    check(page, "becoming a bot")
    terms = {"name": "Cup", "kind": "pig", "format": "round_robin", "public": True}
    cup = f"/tournaments/{ana.send_json('/tournaments', 201, **terms)['id']}"
    rival = Api.register(server.url, "rival")
    rival.send_json(f"{cup}/join")
    visit(page, cup)
    page.goto("/health")  # The tournament's page would go to the game by itself.
    ana.send_json(f"{cup}/join")
    game = ana.send_json(f"{cup}/start")["you"]["game"]
    visit(page, f"/games/{game}")
    visit(page, cup)
    rival.resign(game)
    press(page, "Verify the tournament")
    expect(region(page, "Fair dice")).to_contain_text("1 game checked")
    check(page, "a podium")
    visit(page, "/tournaments")
    press(page, "New tournament")
    expect(page.get_by_role("dialog")).to_be_visible()
    check(page, "a new tournament")
    visit(page, f"/invites/{invite}")
    visit(page, "/")
    for opener in ("Bot options…", "Invite…"):
        choose_way(page, "Pig", opener)
        check(page, opener)
        page.keyboard.press("Escape")
    visitor = browser.person(server.url, **phone)
    for path in ("/account", f"/invites/{invite}", "/no-such-page"):
        visit(visitor, path)
    assert not found, "\n".join(found)
