"""However clumsily a player taps, nothing is played that they did not see and choose."""

import json

import pytest
from playwright.sync_api import expect

from config.tests.api import start_game
from config.tests.browser import press
from web.tests.browser.people import member, rolls_left, solo, status

PHONE = {"viewport": {"width": 390, "height": 720}, "hurry": False}
# In one task, so that every tap after the first comes before the server's answer.
TAP = """(labels) => labels.forEach((label) => [...document.querySelectorAll("#board button")]
  .find((button) => button.textContent.startsWith(label)).click())"""


def played(player, game):
    return [e["action"]["type"] for e in player.everything(f"/games/{game}/log") if e["action"]]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pig(browser, url, **options):
    """It is Ana's turn, and only two sixes bust."""
    page, ana = member(browser, url, **PHONE)
    game = start_game("pig", ana, member(browser, url)[1], options={"casual": True, **options})
    page.goto(f"/games/{game}")
    expect(page.get_by_role("button", name="Roll", disabled=False)).to_be_visible()
    return page, ana, game


def has_bust(player, game):
    return player.everything(f"/games/{game}/log")[-1]["events"][-1]["type"] == "busted"


def test_a_yahtzee_roll_is_played_once_for_each_look_at_the_dice(browser, server):
    page, ana, game = solo(browser, server.url, **PHONE)
    rolls_left(page, 3).dblclick(delay=250)
    expect(rolls_left(page, 2)).to_be_visible()
    assert played(ana, game) == ["roll"]

    spot = centre(rolls_left(page, 2))
    page.context.set_offline(True)
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    for _ in range(3):
        page.mouse.click(*spot)
        page.keyboard.press("r")
    expect(page.locator(".hint")).to_contain_text("Not played")
    page.context.set_offline(False)
    expect(rolls_left(page, 1)).to_be_visible()
    assert played(ana, game) == ["roll", "roll"]


def test_an_invite_that_arrives_in_mid_tap_moves_nothing_and_takes_no_tap(browser, server):
    page, ana, game = solo(browser, server.url, **PHONE)
    ben = member(browser, server.url, "Ben")[1]
    rolls_left(page, 3).click()
    box = page.locator(".offer").last
    box.scroll_into_view_if_needed()
    dice = page.locator(".dice").bounding_box()
    # The card comes up over where this finger is already on its way down.
    page.evaluate("""() => {
      window.hit = new Promise((resolve) => new MutationObserver(() => {
        const accept = document.querySelector("#notice button");
        if (!accept) return;
        queueMicrotask(() => {
          const { x, y, width, height } = accept.getBoundingClientRect();
          resolve(document.elementFromPoint(x + width / 2, y + height / 2).closest("button"));
        });
      }).observe(document.body, { childList: true, subtree: true }));
    }""")
    ben.send_json("/invites", 201, kind="pig", to=[ana.name])
    assert page.evaluate("hit") is None
    assert page.locator(".dice").bounding_box() == dice
    assert played(ana, game) == ["roll"]
    press(page.locator("#notice"), "Accept")
    expect(page.get_by_role("heading", level=1)).to_have_text("Pig")


def test_a_double_click_on_resign_does_not_also_confirm(browser, server):
    page, ana, game = solo(browser, server.url, **PHONE)
    page.get_by_role("button", name="Resign").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(1)
    press(page, "Go back")
    assert ana.game(game)["status"] == "active"


def test_pigs_roll_may_wait_for_the_one_before(browser, server):
    page, ana, game = pig(browser, server.url, winning_score=1000)
    page.evaluate(TAP, ["Roll"])
    page.evaluate(TAP, ["Roll", "Roll"])
    expect(page.locator(".hint")).not_to_contain_text("wait")
    page.wait_for_function("""() => document.querySelector("#status").textContent.startsWith("Wait")
      || document.querySelector("#board [aria-disabled=false]")""")
    moves = played(ana, game)
    assert moves == ["roll"] * (len(moves) if has_bust(ana, game) else 3)


@pytest.mark.parametrize("trouble", ["a winning score", "a stall", "an outage", "a tap on Hold"])
def test_pigs_roll_does_not_wait_through(browser, server, trouble):
    winning = trouble == "a winning score"
    page, ana, game = pig(browser, server.url, winning_score=2 if winning else 1000)
    held = []

    def hold_back_the_first_move(socket):
        upstream = socket.connect_to_server()
        socket.on_message(
            lambda text: (
                held.append((socket, upstream, text))
                if json.loads(text)["type"] == "move" and not held
                else upstream.send(text)
            )
        )

    page.route_web_socket("**/socket", hold_back_the_first_move)
    page.reload()
    expect(status(page)).to_have_text("Your turn")
    page.evaluate(TAP, ["Roll"])
    page.evaluate(TAP, ["Roll", "Roll"])
    expect(page.locator(".hint")).to_have_text("2 more taps wait for this move.")
    socket, upstream, text = held[0]
    if trouble == "a stall":
        page.wait_for_timeout(2100)
    if trouble == "a tap on Hold":
        page.evaluate(TAP, ["Hold"])
    socket.close() if trouble == "an outage" else upstream.send(text)
    expect(page.locator(".hint")).to_have_text("Not played: 2 taps came too early.")
    expect(page.locator(".log")).to_contain_text("You rolled")
    assert played(ana, game) == ["roll"]
