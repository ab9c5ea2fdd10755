"""The boards, on small screens and by their keys."""

import pytest
from playwright.sync_api import expect

from config.tests.api import play_to_the_end, start_game
from web.tests.browser.people import member, status

PHONES = [(640, 360), (390, 844), (360, 640)]
NARROWEST = {"width": 320, "height": 568}
LONG_NAME = "Wilhelmina" * 5
CUT_SHORT = "(nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length"
STAMP_MEETS_A_DIE = """(stamp) => {
  stamp.replaceWith((stamp = stamp.cloneNode(true)));
  const [animation] = stamp.getAnimations();
  const dice = [...document.querySelectorAll(".pig .die")];
  for (const die of dice) for (const tumble of die.getAnimations()) tumble.finish();
  const bottom = Math.max(...dice.map((die) => die.getBoundingClientRect().bottom));
  return [0, 50, 150, 500, 1000].filter((time) => {
    animation.currentTime = time;
    return stamp.getBoundingClientRect().top < bottom;
  });
}"""
HEIGHTS_IN_REPLAY = """async (slider) => {
  const heights = new Set();
  for (let moment = 0; moment <= slider.max; moment++) {
    slider.value = moment;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    heights.add(document.querySelector("#board").offsetHeight);
  }
  return [...heights];
}"""


def assert_within_reach(page, controls):
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.locator("#page").evaluate("(page) => page.scrollTo(0, 0)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for box in (control.bounding_box() for control in controls.all()):
            assert min(box["width"], box["height"]) >= 44
            assert box["y"] + box["height"] <= height


def test_pig_says_when_holding_wins(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, LONG_NAME)[1]
    game = start_game("pig", ana, ben, options={"casual": True, "winning_score": 1})
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    buttons = page.locator(".pig button")
    assert_within_reach(page, buttons)
    before = [button.bounding_box() for button in buttons.all()]
    while not ana.game(game)["state"].get("hold_wins"):
        if ben.game(game)["you"]["legal_actions"]:
            ben.move(game, "hold")
        ana.move(game, "roll")
    expect(page.get_by_role("button", name="Hold to win")).to_be_enabled()
    assert [button.bounding_box() for button in buttons.all()] == before
    page.keyboard.press("h")
    expect(status(page)).to_have_text("You win!")


def test_two_ones_say_that_the_bank_is_gone_and_the_stamp_covers_no_die(browser, server):
    page, ana = member(browser, server.url, viewport=NARROWEST)
    ben = member(browser, server.url, "Ben")[1]
    options = {"bust": "any_one", "winning_score": 10_000, "casual": True}
    game = start_game("pig", ana, ben, options=options)
    state, had = ana.game(game)["state"], 0
    while not (had and state["dice"] == [1, 1]):
        had = state["scores"][state["turn"]]
        action = "hold" if state["round_score"] and not had else "roll"
        state = (ana, ben)[state["turn"]].move(game, action).json()["game"]["state"]
    page.goto(f"/games/{game}")
    expect(page.locator(".pig .last")).to_contain_text("bank is gone")
    assert page.locator(".stamp").evaluate(STAMP_MEETS_A_DIE) == []


@pytest.mark.parametrize(("kind", "options"), [("pig", {"winning_score": 30}), ("yahtzee", {})])
def test_two_sams_are_told_apart_and_a_replay_keeps_its_height(browser, server, kind, options):
    players = [member(browser, server.url, "Samantha Wilhelmina")[1] for _ in range(2)]
    game = start_game(kind, *players, options=options, public=True)
    play_to_the_end(game, *players)
    page = browser.person(server.url, viewport=NARROWEST)
    page.goto(f"/games/{game}")
    names = page.locator(".player .name, .totals .name")
    expect(names).to_have_text(["Samantha Wilhelmina (1)", "Samantha Wilhelmina (2)"])
    assert names.evaluate_all(CUT_SHORT) == 0
    if kind == "yahtzee":
        expect(page.locator(".sheet .mark")).to_have_text(["S1", "S2"] * 3)
    (height,) = page.get_by_role("slider").evaluate(HEIGHTS_IN_REPLAY)
    if kind == "pig":
        page.locator(".mistakes a").first.dispatch_event("click")
        expect(page.locator("#board .better")).to_be_visible()
        assert page.locator("#board").evaluate("(board) => board.offsetHeight") == height


def test_six_seats_fit_a_phone_and_a_key_plays_a_card_without_moving_the_rest(browser, server):
    page, ana = member(browser, server.url)
    game = ana.send_json("/games", 201, kind="cucumbers", bots=["easy"] * 5)["id"]
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    cards = page.locator(".held")
    assert_within_reach(page, cards)
    before = [card.bounding_box() for card in cards.all()]
    hand = ana.game(game)["state"]["hand"]
    page.keyboard.press("1")
    expect(cards.locator("b")).to_have_text(list(map(str, hand[1:])))
    expect(page.locator(".why")).to_contain_text("took trick 1 with")
    assert [card.bounding_box() for card in cards.all()] == before[1:]


def test_a_tap_on_a_card_that_cannot_be_played_says_why(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    game = start_game("cucumbers", ana, ben)
    while not (reason := ana.game(game)["state"]["restriction"]):
        if ana.game(game)["status"] == "finished":
            game = start_game("cucumbers", ana, ben)
            continue
        mover = ana if ana.game(game)["you"]["legal_actions"] else ben
        mover.move(game, mover.game(game)["you"]["legal_actions"][-1 if mover is ben else 0])
    page.goto(f"/games/{game}")
    expect(page.locator(".prompt")).to_have_text(reason)
    page.locator(".held[aria-disabled=true]").first.click(force=True)
    expect(page.locator(".prompt")).to_have_text(f"Not that one. {reason}")
