import re

import pytest
from playwright.sync_api import expect

from config.tests.api import Api, play_to_the_end, start_game
from config.tests.browser import play_out, press, screen, take_a_turn
from games.rules import registry
from games.tests.test_new_game import example  # noqa: F401 - a fixture
from web.tests.browser.home import choose_way
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import member, region, status


def findings(page, button=re.compile("Verify the (dice|deal)")):
    press(page, button)
    expect(page.locator(".findings li").first).to_be_visible()
    return [item.get_attribute("class") for item in page.locator(".findings li").all()]


def game_of(page):
    token = page.evaluate("JSON.parse(localStorage.getItem('parlour.session')).access")
    url, _, game = page.url.partition("/games/")
    return Api(url, token=token, checked=False).game(game)


@in_each_language
@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
def test_a_newcomer_plays_a_bot_to_the_end_and_verifies_the_dice(browser, server, kind, locale):
    t, name = words(locale), words(locale, kind)(registry.get(kind).name)
    page = browser.person(server.url, locale=locale)
    page.goto("/")
    choose_way(page, name, t("Play a bot"))
    page.wait_for_url("**/games/*")
    expect(status(page)).to_be_visible()
    for _ in range(9):
        take_a_turn(page)
    screen(page, f"{kind}-live")
    play_out(page)
    game = game_of(page)
    scores = [seat["score"] for seat in sorted(game["seats"], key=lambda seat: seat["rank"])]
    placed = region(page, t("Result")).locator("li > b").all_inner_texts()
    assert [int(re.search(r"\d+", text)[0]) for text in placed] == scores
    shown = page.locator(".pig .player .figure, .totals .figure, .jar b").all_inner_texts()
    assert [int(text.split("/")[0]) for text in shown] == [seat["score"] for seat in game["seats"]]
    drawn = t("deal" if kind == "cucumbers" else "dice")
    assert findings(page, t("Verify the {drawn}", drawn=drawn)) == ["passed"] * 4
    no_analysis = "no exact analysis" if locale == "en-GB" else "分析"
    expected = no_analysis if kind == "cucumbers" else "= "
    expect(region(page, t("Luck and skill"))).to_contain_text(expected, timeout=120_000)
    screen(page, f"{kind}-over")

    forward = page.get_by_role("button", name=t("Step forward"))
    place = forward.bounding_box()
    page.get_by_role("slider").fill("0")
    expect(page.locator(".hint")).to_have_text(t("The game begins."))
    assert forward.bounding_box() == place
    forward.click()
    expect(page.locator(".hint")).not_to_have_text(t("The game begins."))
    if kind == "yahtzee":
        expect(page.locator(".hint")).to_contain_text(t("You"))


def test_two_people_play_through_an_invite_link_and_have_a_rematch(browser, server):
    host, _ = member(browser, server.url, "<b>Ana</b>")
    host.goto("/")
    choose_way(host, "Pig", "Invite…")
    host.get_by_label("Winning score").fill("30")
    screen(host, "new-table")
    press(host, "Create")
    link = host.get_by_label("Invite link").input_value()
    screen(host, "invite-host")

    guest = browser.person(server.url)
    guest.goto(link)
    expect(guest.get_by_role("heading", level=1)).to_have_text("Pig at <b>Ana</b>'s table")
    guest.get_by_label("Your name").fill("Ben")
    screen(guest, "invite-guest")
    press(guest, "Take a seat")
    expect(host.locator(".player .name")).to_have_text(["You", "Ben"])
    expect(guest.locator(".player .name")).to_have_text(["<b>Ana</b>", "You"])
    assert sorted(page.title() for page in (host, guest)) == [
        "Pig · Parlour",
        "● Your turn · Pig · Parlour",
    ]
    expect(host.get_by_role("timer")).to_have_text("3 days left")
    play_out(host, guest)
    assert findings(host) == findings(guest) == ["passed"] * 4

    first = host.url
    press(host, "Rematch")
    host.wait_for_url("**/invites/*")
    expect(guest.locator("#notice p")).to_have_text("<b>Ana</b> wants a rematch.")
    expect(guest).to_have_title("(1) Pig · Parlour")
    screen(guest, "rematch")
    press(host, "Cancel")
    expect(guest.locator("#notice")).to_be_empty()
    host.wait_for_url(f"{server.url}/")
    host.goto(first)
    press(host, "Rematch")
    press(guest, "Accept the rematch")
    for page in (host, guest):
        page.wait_for_url(lambda url: "/games/" in url and url != first)
    assert host.url == guest.url


def test_quick_match_is_ranked_and_says_that_it_sent_no_nonce(browser, server):
    pages = [member(browser, server.url, name)[0] for name in ("Ana", "Ben")]
    for page in pages:
        page.goto("/")
        choose_way(page, "Yahtzee", "Quick match")
        page.wait_for_url(re.compile("/invites/|/games/"))
    ana, ben = pages
    press(ben, "Resign")
    screen(ben, "resign")
    press(ben.get_by_role("dialog"), "Resign")
    expect(status(ana)).to_have_text("You win!")
    expect(region(ana, "Result")).to_contain_text("Ben resigned.")
    expect(region(ana, "Result")).to_contain_text("rating 1138 (+138)")
    assert findings(ana) == ["passed", "passed", "unknown", "passed"]
    expect(ana.locator(".findings")).to_contain_text("Quick match")

    region(ana, "Result").get_by_role("link", name="You").click()
    expect(ana.get_by_role("img", name=re.compile("from 1000 to 1138"))).to_be_visible()
    screen(ana, "player")
    ana.get_by_role("link", name="Leaderboards").click()
    ana.get_by_role("link", name="Yahtzee").click()
    expect(ana.locator("tr.own td")).to_have_text(["1", "1138"])
    screen(ana, "leaderboards")


def test_yahtzee_by_keyboard_with_a_hint_and_announcements(browser, server):
    page, ana = member(browser, server.url)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page.goto(f"/games/{game}")
    page.get_by_role("button", name="Roll (3 left)", disabled=False).press("Enter")
    expect(page.locator("#announcer")).to_contain_text("You rolled")
    expect(page.get_by_role("button", name="Roll (2 left)", disabled=False)).to_be_focused()
    for key in ("Shift+Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Roll (1 left)")).to_be_visible()
    assert ana.everything(f"/games/{game}/log")[-1]["action"] == {"type": "roll", "keep": [4]}
    press(page, "Hint")
    expect(page.locator(".hint")).to_contain_text("You can expect", timeout=120_000)


def test_only_playable_cards_are_marked(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url)[1]
    game = start_game("cucumbers", ana, ben)
    while not (ana.game(game)["you"]["legal_actions"] and ana.game(game)["state"]["trick"]):
        for player in (ana, ben):
            if actions := player.game(game)["you"]["legal_actions"]:
                player.move(game, actions[-1 if player is ben else 0])
                break
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    seen = ana.game(game)
    expect(page.locator(".hand b")).to_have_text(list(map(str, seen["state"]["hand"])))
    marked = page.locator(".held[aria-disabled=false] b").all_inner_texts()
    assert set(map(int, marked)) == {action["card"] for action in seen["you"]["legal_actions"]}


def test_dice_that_do_not_follow_from_the_secret_are_caught(browser, server):
    page, ana = member(browser, server.url)
    game = play_to_the_end(ana.send_json("/games", 201, kind="yahtzee")["id"], ana)["id"]

    def load_one_die(text):
        if '"entry":{"seq":1,' not in text:
            return text
        return re.sub(r'"dice":\[(\d)', lambda die: f'"dice":[{int(die[1]) % 6 + 1}', text, count=1)

    def tamper(socket):
        socket.connect_to_server().on_message(lambda text: socket.send(load_one_die(text)))

    page.route_web_socket("**/socket", tamper)
    page.goto(f"/games/{game}")
    assert findings(page) == ["passed", "unknown", "failed"]
    expect(page.locator(".failed")).to_contain_text("Move 1 showed")


def test_a_game_with_no_board_is_playable(browser, site, example):  # noqa: F811
    page = browser.person(site.serve(**example).url)
    page.goto("/")
    choose_way(page, "Ladder")
    expect(page.get_by_role("button", name="Climb")).to_be_visible()
    screen(page, "plain")
    play_out(page)
    assert game_of(page)["end_reason"] == "completed"


def test_on_a_phone_the_dice_never_hide_the_focused_box(browser, server):
    page, ana = member(browser, server.url, viewport={"width": 360, "height": 600})
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    ana.move(game, "roll")
    page.goto(f"/games/{game}")
    page.locator(".offer").last.focus()
    for _ in range(12):
        page.keyboard.press("Shift+Tab")
        box, tray = (page.locator(part).bounding_box() for part in (".offer:focus", ".tray"))
        assert box["y"] >= tray["y"] + tray["height"]


def test_keeping_all_five_dice_cannot_waste_a_roll(browser, server):
    page, ana = member(browser, server.url)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    ana.move(game, "roll")
    page.goto(f"/games/{game}")
    for position in range(5):
        expect(page.get_by_role("button", name="Roll (2 left)")).to_be_enabled()
        page.locator(".keeper").nth(position).click()
    expect(page.get_by_role("button", name="Roll (2 left)")).to_be_disabled()


def test_a_player_who_is_out_can_skip_to_the_result(browser, server):
    page, ana = member(browser, server.url, "Ana " * 15, hurry=False)
    game = ana.send_json("/games", 201, kind="cucumbers", bots=["easy"] * 5)["id"]
    page.goto(f"/games/{game}")
    expect(page.locator(".hand .card")).to_have_count(7)
    screen(page, "six-seats")
    ana.resign(game)
    press(page, "Skip ahead")
    expect(region(page, "Result")).to_contain_text("resigned.")


def test_a_mistake_is_named_above_its_board(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    game = start_game("pig", ana, ben, options={"casual": True})
    ana.move(game, "hold")
    ana.resign(game)
    page.goto(f"/games/{game}")
    page.get_by_role("link", name="Better: roll at 0").click(timeout=120_000)
    expect(page.locator(".hint")).to_have_text("You chose: Hold at 0. Better: roll at 0.")
    screen(page, "mistake")
