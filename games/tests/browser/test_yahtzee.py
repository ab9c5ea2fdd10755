from playwright.sync_api import expect

from .people import member, rolls_left


def test_a_turn_by_keys_with_a_confirmed_zero_shows_one_turn_of_the_bot(browser, server):
    page, ana = member(browser, server.url, viewport={"width": 360, "height": 640})
    game = ana.send_json("/games", 201, kind="yahtzee", bots=["easy"])["id"]
    page.goto(f"/games/{game}")
    expect(rolls_left(page, 3)).to_be_in_viewport(ratio=1)
    place = rolls_left(page, 3).bounding_box()
    for key, left in [("r", 2), ("2", 2), ("5", 2), ("r", 1)]:
        page.keyboard.press(key)
        assert rolls_left(page, left).bounding_box() == place
    expect(page.locator(".keeper[aria-pressed=true] kbd")).to_have_text(["2", "5"])

    page.locator(".offer.zero").first.press("Enter")
    expect(page.locator(".advice")).to_contain_text("with 1 roll left? Press the box again")
    expect(page.locator(".filled")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(rolls_left(page, 3)).to_be_focused()
    expect(page.locator(".filled")).to_have_count(2)
    expect(page.locator(".log li", has_text="Easy bot scored")).to_have_count(1)
