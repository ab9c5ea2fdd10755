from playwright.sync_api import expect

from config.tests.api import start_game
from config.tests.browser import covered, press

from .people import member, region, rolls_left

# A finger's two taps are two single clicks.
DOUBLE_TAP = """async (box) => {
  box.click();
  await new Promise((done) => setTimeout(done, 100));
  box.click();
}"""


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
    # By the page's own hurried clock. Any sooner would be a double tap, which confirms nothing.
    page.evaluate("new Promise((done) => setTimeout(done, 400))")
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
    expect(page.locator(".tray .caption")).to_contain_text("Ben")
    expect(page.locator(".filled")).to_have_count(1)


def test_no_slip_of_the_hand_confirms_a_zero(browser, server):
    page, ana = member(browser, server.url, hurry=False)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    ana.move(game, "roll")
    page.goto(f"/games/{game}")

    def hold(box, key):
        box.focus()
        for _ in range(5):
            page.keyboard.down(key)
        page.keyboard.up(key)

    slips = [
        lambda box: box.dblclick(),
        lambda box: box.evaluate(DOUBLE_TAP),
        lambda box: hold(box, "Enter"),
        lambda box: hold(box, "Space"),
    ]
    # Any five dice leave at least two boxes worth 0, and choosing one withdraws the other.
    for index, slip in enumerate(slips):
        box = page.locator(".offer.zero").nth(index % 2)
        slip(box)
        expect(box).to_have_text("0?")
        expect(rolls_left(page, 2)).to_be_visible()
    assert ana.game(game)["you"]["moves"] == 1


def test_on_a_phone_the_dice_stay_in_sight_of_every_box_and_of_a_hint(browser, server):
    page, ana = member(browser, server.url, viewport={"width": 390, "height": 720})
    game = ana.send_json("/games", 201, kind="yahtzee", bots=["easy"] * 2)["id"]
    for _ in range(3):
        ana.move(game, "roll")
    page.goto(f"/games/{game}")
    expect(page.locator(".offer")).to_have_count(13)
    for box in page.locator(".offer").all():
        box.evaluate("(box) => box.scrollIntoView({ block: 'nearest' })")
        expect(box).to_be_in_viewport(ratio=1)
        expect(page.locator(".tray .dice")).to_be_in_viewport(ratio=1)
    assert covered(page) == []

    press(page, "Hint")
    expect(page.locator(".hinted")).to_be_in_viewport(ratio=1, timeout=120_000)
    marked = page.locator("tr:has(.hinted)").get_attribute("data-box")
    assert marked == ana.get(f"/games/{game}/hint").json()["action"]["box"]
