from playwright.sync_api import expect

from config.tests.api import start_game

from .people import member, region, rolls_left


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


def test_the_same_dice_hide_the_other_card_until_the_end_and_then_compare_it(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    game = start_game("yahtzee", ana, ben, options={"same_dice": True})
    page.goto(f"/games/{game}")
    expect(page.locator(".totals .progress")).to_have_text("0 of 13 boxes")
    for player, box in [(ana, "ones"), (ben, "chance")]:
        for action in ("roll", {"type": "roll", "keep": [0]}, {"type": "score", "box": box}):
            player.move(game, action)
    expect(page.locator(".totals .progress")).to_have_text("1 of 13 boxes")
    expect(page.locator(".why")).to_contain_text("hidden until the game ends")
    expect(page.locator(".filled")).to_have_count(1)

    ben.resign(game)
    parting = region(page, "Where the choices parted")
    expect(parting.locator("h3")).to_have_text(["Turn 1: parted after roll 2"])
    expect(page.locator(".filled")).to_have_count(2)
    page.get_by_role("button", name="Verify the dice").click()
    expect(page.locator(".findings")).to_contain_text("4 draws recomputed here, and all match")
    parting.locator(".parted").last.click()
    expect(page.locator(".tray .name")).to_contain_text("Ben")
    expect(page.locator(".filled")).to_have_count(1)
