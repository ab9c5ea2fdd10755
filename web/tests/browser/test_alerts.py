"""Nobody loses a game that they were never told about."""

import re

from playwright.sync_api import expect

from config.tests.api import refusal, start_game
from config.tests.browser import Traffic, press, screen
from web.tests.browser.people import member, region, status
from web.tests.browser.test_link import HIDE, until

PHONE = {"width": 390, "height": 844}
CASUAL = {"options": {"casual": True}}  # The host starts.
COUNT_NOTES = """{
  const start = OscillatorNode.prototype.start;
  window.notes = 0;
  OscillatorNode.prototype.start = function (when) { notes += 1; start.call(this, when); };
}"""


def test_a_search_follows_you_into_a_bot_game_and_calls_you_to_its_match(browser, server):
    ana, ben = (member(browser, server.url, name, viewport=PHONE)[0] for name in ("Ana", "Ben"))
    ana.add_init_script(COUNT_NOTES)
    for cancel in (True, False):
        ana.goto("/")
        press(region(ana, "Pig"), "Quick match")
        ana.wait_for_url("**/invites/*")
        ana.goto("/")
        expect(ana.locator("#bar")).to_contain_text("Looking for an opponent")
        if cancel:
            press(ana.locator("#bar"), "Cancel")
            expect(ana.locator("#bar")).to_be_empty()
    press(region(ana, "Yahtzee"), "Play a bot")
    expect(status(ana)).to_have_text("Your turn")
    expect(ana.locator("#bar")).to_contain_text("Looking for an opponent")
    board = ana.locator(".felt").first.bounding_box()

    ben.goto("/")
    press(region(ben, "Pig"), "Quick match")
    ben.wait_for_url("**/games/*")
    expect(status(ben)).to_have_text(re.compile("Your turn|Waiting for Ana"))
    if status(ben).inner_text() == "Your turn":  # Chance picks who starts.
        press(ben, "Hold")
    expect(ana.locator("#notice")).to_contain_text("Your turn in Pig with Ben.")
    expect(ana.locator("#bar")).to_be_empty()
    assert ana.locator(".felt").first.bounding_box() == board
    ana.wait_for_function("() => notes > 0")
    screen(ana, "called")
    press(ana.locator("#notice"), "Play")
    expect(ana.get_by_role("timer")).to_have_class("clock own")
    press(ana, "Hold")
    expect(status(ben)).to_have_text("Your turn")
    expect(ana.get_by_role("button", name="Next game")).to_be_visible()
    screen(ana, "next-game")
    press(ana, "Next game")
    expect(ana.get_by_role("heading", level=1)).to_have_text("Yahtzee")

    press(ben, "Resign")
    press(ben.get_by_role("dialog"), "Resign")
    expect(ben.locator(".outcome")).to_contain_text("You resigned. Your rating: ")
    expect(ben.locator(".outcome")).to_be_in_viewport(ratio=1)
    screen(ben, "outcome")


def test_an_invite_and_a_turn_reach_any_page_and_a_hidden_tab(browser, server):
    page, ana = member(browser, server.url)
    other, ben = member(browser, server.url, "Ben")
    page.add_init_script(COUNT_NOTES)
    traffic = Traffic(page)
    page.goto("/leaderboards")
    press(page, "Waiting for you: 0")
    page.get_by_label("Sound").uncheck()
    press(page, "Close")
    invite = ben.send_json("/invites", 201, kind="pig", to=[ana.name], turn_seconds=600, **CASUAL)
    other.goto(f"/invites/{invite['id']}")
    for place in ("#notice", "#announcer"):
        expect(page.locator(place)).to_contain_text("Ben invites you to Pig, at 10:00 a move.")
    expect(page.locator("#bell")).to_have_text("1")
    assert page.title().startswith("(1) ")
    assert ">1<" in page.evaluate("decodeURIComponent(document.querySelector('[rel=icon]').href)")
    assert page.evaluate("notes") == 0
    screen(page, "invited")
    press(page, "Accept")
    expect(status(page)).to_have_text("Waiting for Ben")

    page.evaluate(HIDE, True)
    until(page, lambda: traffic.sent[-1]["type"] == "unwatch")
    press(other, "Hold")
    expect(page).to_have_title("(1) Pig · Parlour")
    expect(status(page)).to_have_text("Waiting for Ben")
    page.evaluate(HIDE, False)
    expect(page).to_have_title("● Your turn · Pig · Parlour")


def test_a_clock_warns_and_leaving_the_site_ends_a_search(browser, server):
    """One story, so that its waits overlap."""
    gone, cy = member(browser, server.url, "Cy")
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    tables = []
    for tab, player, kind in [(page, ana, "cucumbers"), (gone, cy, "yahtzee")]:
        tables.append(player.send_json("/invites/quick", kind=kind)["id"])
        tab.goto("/leaderboards")
        expect(tab.locator("#bar")).to_contain_text("Looking for an opponent")
    gone.close()
    page.goto(f"/games/{start_game('pig', ana, ben, turn_seconds=12, **CASUAL)}")
    expect(page.get_by_role("timer")).to_have_class("clock own low")
    expect(page.locator("#announcer")).to_contain_text("left for your move in Pig.")
    screen(page, "low-clock")
    expect(page.locator(".outcome")).to_contain_text("You ran out of time.")
    until(page, lambda: cy.fetch(f"/invites/{tables[1]}")["status"] == "expired")
    assert ana.fetch(f"/invites/{tables[0]}")["status"] == "pending"


def test_a_short_rematch_offer_lapses_when_its_host_leaves(browser, server):
    page, ana = member(browser, server.url)
    other, ben = member(browser, server.url, "Ben")
    game = start_game("pig", ana, ben, turn_seconds=60)
    ana.resign(game)
    for tab in (page, other):
        tab.goto(f"/games/{game}")
    press(page, "Rematch")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(other.locator("#notice")).to_contain_text("Ana wants a rematch, at 1:00 a move.")
    offer = page.url.rpartition("/")[2]
    page.close()
    expect(other.locator("#notice")).to_be_empty()
    assert refusal(ben.post(f"/invites/{offer}/accept")) == (409, "invite_closed")
