"""Nobody loses a game that they were never told about."""

import re

import pytest
from playwright.sync_api import expect

from config.tests.api import refusal, start_game
from config.tests.browser import Traffic, press, screen
from web.tests.browser.home import choose_way
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import member, status
from web.tests.browser.test_link import HIDE, until

PHONE = {"width": 390, "height": 844}
CASUAL = {"options": {"casual": True}}  # The host starts.
COUNT_NOTES = """{
  const start = OscillatorNode.prototype.start;
  window.notes = 0;
  OscillatorNode.prototype.start = function (when) { notes += 1; start.call(this, when); };
}"""


def bell(page):
    return page.locator(".bell")


def invite(host, guest, kind="pig", **terms):
    return host.send_json("/invites", 201, kind=kind, to=[guest.name], **terms)["id"]


def test_a_search_follows_you_into_a_bot_game_and_calls_you_to_its_match(browser, server):
    ana, ben = (member(browser, server.url, name, viewport=PHONE)[0] for name in ("Ana", "Ben"))
    ana.add_init_script(COUNT_NOTES)
    for cancel in (True, False):
        ana.goto("/")
        choose_way(ana, "Pig", "Quick match")
        ana.wait_for_url("**/invites/*")
        ana.goto("/")
        expect(ana.locator("#bar")).to_contain_text("Looking for an opponent")
        if cancel:
            press(ana.locator("#bar"), "Cancel")
            expect(ana.locator("#bar")).to_be_empty()
            expect(bell(ana)).to_have_text("")
    choose_way(ana, "Yahtzee")
    expect(status(ana)).to_have_text("Your turn")
    expect(ana.locator("#bar")).to_contain_text("Looking for an opponent")
    board = ana.locator(".felt").first.bounding_box()

    ben.goto("/")
    choose_way(ben, "Pig", "Quick match")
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
    other.goto(f"/invites/{invite(ben, ana, turn_seconds=600, **CASUAL)}")
    for place in ("#notice", "#announcer"):
        expect(page.locator(place)).to_contain_text("Ben invites you to Pig.")
        expect(page.locator(place)).to_contain_text("Unranked, 10 minutes a move.")
    expect(bell(page)).to_have_text("1")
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
    expect(other.locator("#notice p")).to_have_text("Ana wants a rematch.")
    expect(other.locator("#notice small")).to_have_text("Ranked, 1 minute a move.")
    offer = page.url.rpartition("/")[2]
    page.close()
    expect(other.locator("#notice")).to_be_empty()
    assert refusal(ben.post(f"/invites/{offer}/accept")) == (409, "invite_closed")


@pytest.mark.parametrize("place", ["#notice", "dialog"])
def test_the_invite_that_you_pressed_is_the_one_accepted(browser, server, place):
    page, ana = member(browser, server.url, viewport=PHONE)
    ben, cy, di = (member(browser, server.url, name)[1] for name in ("Ben", "Cy", "Di"))
    page.goto("/leaderboards")
    bell(page).click()
    expect(page.get_by_role("dialog")).to_contain_text("Nothing needs you now.")
    if place == "#notice":
        press(page, "Close")
    first = invite(ben, ana)
    accept = page.locator(f"{place} .strip", has_text="Ben").get_by_role("button", name="Accept")
    accept.hover()
    before = accept.bounding_box()
    page.mouse.down()
    later = [invite(cy, ana), invite(di, ana, turn_seconds=60)]
    expect(bell(page)).to_have_text("3")
    assert accept.bounding_box() == before
    expect(page.locator(place)).to_contain_text("Di invites you to Pig.")
    page.mouse.up()
    page.wait_for_url("**/games/*")
    statuses = [ana.fetch(f"/invites/{key}")["status"] for key in (first, *later)]
    assert statuses == ["started", "pending", "pending"]


@in_each_language
def test_what_ends_while_you_are_elsewhere_is_kept_until_seen(browser, server, locale):
    say = words(locale)
    pig, yahtzee = words(locale, "pig")("Pig"), words(locale, "yahtzee")("Yahtzee")
    page, ana = member(browser, server.url, locale=locale)
    ben = member(browser, server.url, "Ben")[1]
    game, declined = start_game("pig", ana, ben, **CASUAL), invite(ana, ben)
    cancelled = ben.send_json("/invites", 201, kind="yahtzee", open_seats=2)["id"]
    ana.send_json(f"/invites/{cancelled}/accept")
    page.goto("/leaderboards")
    expect(page.locator("#bar .strip")).to_have_count(2)
    ben.resign(game)
    ended = say("{game} with {names} has ended.", game=pig, names="Ben")
    expect(page.locator("#notice p")).to_have_text(ended)

    page.goto("/health")  # The tables end while no page of ours is open.
    for table in (declined, cancelled):
        ben.delete(f"/invites/{table}")
    page.goto("/leaderboards")
    said = say("{names} declined, so your game of {game} will not start.", game=pig, names="Ben")
    expect(page.locator("#notice p")).to_have_text(said)
    invite(ben, ana, turn_seconds=600)
    expect(page.locator("#notice .strip")).to_have_count(2)
    screen(page, "cards")

    tab = page.context.new_page()
    tab.goto("/leaderboards")
    bell(tab).click()
    rows = tab.get_by_role("dialog").locator(".strip p")
    invited = say("{name} invites you to {game}.", name="Ben", game=pig)
    expect(rows).to_have_text(
        [invited, ended, said, say("Your table for {game} was cancelled.", game=yahtzee)]
    )
    screen(tab, "bell")
    press(tab.get_by_role("dialog"), say("Result"))
    expect(bell(page)).to_have_text("3")
    bell(page).click()
    press(page, say("Close"))
    expect(bell(tab)).to_have_text("1")
    expect(page.locator("#notice p")).to_have_text([invited])


def test_the_last_twenty_endings_are_kept_for_a_week(browser, server):
    page = member(browser, server.url)[0]
    kept = page.evaluate("""async () => {
      const { endings, noteGame, settle } = await import("/static/client/alerts/endings.js");
      for (let id = 0; id < 25; id += 1) noteGame({ id, kind: "pig", seats: [] });
      const now = Date.now();
      await settle("games", new Map(), now);
      return [6, 8].map((days) => {
        Date.now = () => now + days * 86_400_000;
        return endings().map(({ id }) => id);
      });
    }""")
    assert kept == [list(range(5, 25)), []]
