"""The boards of Pig and Five Cucumbers, on small screens and by their keys."""

from playwright.sync_api import expect

from config.tests.api import start_game
from web.tests.browser.people import member, status

PHONES = [(640, 360), (390, 844), (360, 640)]
LONG_NAME = "Wilhelmina" * 5


def assert_within_reach(page, controls):
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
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
