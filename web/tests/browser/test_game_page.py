"""What the game's page does for every board."""

from playwright.sync_api import expect

from config.tests.api import start_game
from config.tests.browser import press
from web.tests.browser.home import choose_way
from web.tests.browser.people import member, rolls_left, solo, status

PHONE = {"width": 360, "height": 640}


def test_a_first_game_teaches_once_and_uses_the_boards_first_choice(browser, server):
    page = browser.person(server.url, taught=False)
    page.goto("/")
    choose_way(page, "Yahtzee")
    expect(page.get_by_role("dialog", name="How to play Yahtzee")).to_be_visible()
    press(page, "Got it")
    expect(status(page)).to_have_text("Your turn")
    page.reload()
    expect(status(page)).to_have_text("Your turn")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.goto("/")
    with page.expect_request("**/api/v1/games") as start:
        choose_way(page, "Pig")
    assert start.value.post_data_json["options"] == {"bust": "any_one"}


def test_the_board_stays_put_while_the_status_tells_what_was_missed_and_who_won(browser, server):
    page, ana = member(browser, server.url, viewport=PHONE, hurry=False)
    ben = member(browser, server.url, "Wolfeschlegelsteinhausen " * 2)[1]
    game = start_game("pig", ana, ben, options={"casual": True, "winning_score": 1000})
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    place = page.locator("#board").bounding_box()["y"]

    press(page, "Hold")
    expect(status(page)).to_contain_text("Waiting for")
    words, room = (page.locator(part).bounding_box() for part in (".words", ".status"))
    assert words["height"] <= room["height"]

    page.goto("/health")
    ben.move(game, "hold")
    page.goto(f"/games/{game}")
    expect(page.locator(".hint")).to_contain_text("Since you were last here: Wolf")
    expect(page.locator(".log .missed")).to_have_count(1)
    expect(page.locator(".log li").last).to_have_text("The game begins.")
    ben.resign(game)
    expect(status(page)).to_have_text("You win!")
    expect(page.locator(".confetti")).to_be_attached()
    assert page.locator("#board").bounding_box()["y"] == place

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Share")
    expect(page.locator("#toast")).to_contain_text("copied")
    assert "🥇 Ana" in page.evaluate("navigator.clipboard.readText()")


def test_kept_dice_survive_a_reload_and_a_500_is_called_one(browser, server):
    page, _, _ = solo(browser, server.url)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()
    page.locator(".keeper").first.click()
    page.reload()
    expect(page.locator(".keeper").first).to_have_attribute("aria-pressed", "true")
    page.route("**/hint", lambda route: route.fulfill(status=500, body="<h1>Oops</h1>"))
    press(page, "Hint")
    refusal = page.locator("#toast p")
    expect(refusal).to_have_text("Something went wrong on the server (error 500).")


def test_a_redraw_keeps_a_shut_panel_shut_and_an_open_one_open(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    game = start_game("pig", ana, ben, options={"casual": True})
    page.goto(f"/games/{game}")
    for title in ("Rules", "Report or block"):
        page.locator("summary", has_text=title).click()
    press(page, "Report")
    page.get_by_label("What happened?").fill("Half a sen")
    ana.move(game, "hold")
    ben.resign(game)
    expect(status(page)).to_have_text("You win!")
    expect(page.locator("details[open] > summary")).to_have_text(["Report or block"])
    expect(page.get_by_label("What happened?")).to_have_value("Half a sen")


def test_how_to_play_scrolls_by_keyboard(browser, server):
    page, _, _ = solo(browser, server.url, viewport={"width": 320, "height": 480})
    press(page, "How to play")
    page.keyboard.press("PageDown")
    page.wait_for_function("() => document.querySelector('.lesson').scrollTop > 0")
