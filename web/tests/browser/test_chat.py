"""Chat on a game's page and a tournament's."""

from playwright.sync_api import expect

from config.tests.api import start_game
from config.tests.browser import Traffic, covered, press, screen
from config.tests.servers import eventually
from tournaments.tests.helpers import organise
from web.tests.browser.languages import words
from web.tests.browser.people import member, region

PHONE = {"width": 320, "height": 568}
# As Safari reports the Enter that picks a word. It gives whether the form would be sent.
COMPOSING_ENTER = """(input) => input.dispatchEvent(
  new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true, cancelable: true }))"""
NOTE_SOCKETS = """window.WebSocket = class extends WebSocket {
  constructor(url) { super(window.cut ? `${url}-refused` : url); window.socket = this; }
}"""

REMOVE_AND_MUTE = """
from accounts.models import User
from chat import models, reports
reports.remove(models.ReportedMessage.objects.get(text="once"))
User.objects.update(muted_until="2999-01-01T00:00Z")
"""


def lines(page):
    return page.locator("#chat [role=log] li")


def line_to_type(page):
    return page.locator("#chat input")


def say(page, text):
    line_to_type(page).fill(text)
    line_to_type(page).press("Enter")
    expect(line_to_type(page)).to_have_value("")


def bell(page):
    return page.locator(".bell")


def test_two_players_talk_during_a_game_and_after_it(browser, server):
    t = words("zh-TW")
    page, ana = member(browser, server.url)
    phone, ben = member(browser, server.url, "Ben", locale="zh-TW", viewport=PHONE)
    game = start_game("yahtzee", ana, ben)
    page.add_init_script(NOTE_SOCKETS)
    for each in (page, phone):
        each.goto(f"/games/{game}")
        expect(line_to_type(each)).to_be_visible()
    board = phone.locator("#board").bounding_box()

    # R rolls the dice, but not from the chat, and not just after a message is sent.
    press(page, "Good luck!")
    expect(lines(page)).to_have_text(["You Good luck!"])
    page.keyboard.press("r")
    line_to_type(page).press_sequentially("r <b>1</b> http://example.com")
    assert line_to_type(page).evaluate(COMPOSING_ENTER) is False
    press(page, "Send")
    expect(line_to_type(page)).to_have_value("")
    page.keyboard.press("r")
    expect(line_to_type(page)).to_have_value("r")

    expect(lines(phone)).to_have_text(
        [f"Ana {t('Good luck!')}", "Ana r <b>1</b> http://example.com"]
    )
    expect(lines(phone).locator("a")).to_have_count(0)
    expect(phone.locator(".to-chat")).to_have_text("2")
    expect(bell(phone)).to_have_text("1")
    assert phone.locator("#board").bounding_box() == board
    assert ana.game(game)["seq"] == 0
    phone.locator(".to-chat").click()
    expect(phone.locator(".to-chat")).to_have_text("")
    expect(bell(phone)).to_have_text("")
    eventually(lambda: ben.fetch(f"/games/{game}/chat/state")["unread"] == 0)
    say(phone, "你也是，加油！")
    expect(lines(page).last).to_have_text("Ben 你也是，加油！")
    for each in (page, phone):
        screen(each, "chat")

    ben.resign(game)
    expect(region(page, "Result")).to_be_visible()
    expect(line_to_type(page)).to_have_value("r")
    expect(line_to_type(page)).to_be_focused()
    press(phone, t("Well played!"))
    expect(lines(page).last).to_have_text("Ben Well played!")

    # With no socket the page polls, and with one again it misses and repeats nothing.
    page.evaluate("window.cut = true; socket.close()")
    say(phone, "one")
    expect(lines(page).last).to_have_text("Ben one")
    traffic = Traffic(page)
    page.evaluate("window.cut = false")
    eventually(lambda: page.evaluate("true") and any("chat_after" in each for each in traffic.sent))
    say(phone, "two")
    expect(lines(page)).to_contain_text(["luck", "http", "加油", "played", "one", "two"])
    expect(lines(page)).to_have_count(6)


def test_a_refusal_keeps_the_text_and_a_lost_answer_sends_nothing_twice(browser, site):
    server = site.serve(PARLOUR_THROTTLE="on")
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    path = f"/games/{start_game('pig', ana, ben, options={'casual': True})}"
    page.goto(path)
    refusal = region(page, "Chat").get_by_role("alert")

    expect(line_to_type(page)).to_be_visible()
    page.route("**/chat", lambda route: (route.fetch(), route.abort()), times=1)
    say(page, "once")
    assert [each["text"] for each in ben.everything(f"{path}/chat")] == ["once"]

    line_to_type(page).fill("x" * 502)
    press(page, "Send")
    expect(refusal).to_have_text("This message is 2 characters too long.")
    expect(line_to_type(page)).to_have_value("x" * 502)

    for _ in range(19):
        ana.send_json(f"{path}/chat", 201, phrase="oops")
    line_to_type(page).fill("too fast")
    press(page, "Send")
    expect(refusal).to_contain_text("too fast. Try again in")
    expect(lines(page).last).to_be_in_viewport()
    page.reload()
    expect(line_to_type(page)).to_have_value("too fast")

    ben.send_json("/reports", 201, username=ana.name, reason="Spam", game=path.split("/")[-1])
    expect(lines(page)).to_have_count(20)
    site.run("shell", "-c", REMOVE_AND_MUTE).check_returncode()
    expect(lines(page)).to_have_text(["You Oops!"] * 19)
    press(page, "Send")
    expect(refusal).to_contain_text("The staff have muted you until")
    expect(line_to_type(page)).to_have_value("too fast")
    page.set_viewport_size({"width": 568, "height": 320})
    assert covered(page) == []


def test_a_strangers_text_is_allowed_reported_and_blocked(browser, server):
    page, ana = member(browser, server.url)
    other, ben = member(browser, server.url, "Ben")
    ana.send_json("/invites/quick", kind="pig")
    path = f"/games/{ben.send_json('/invites/quick', kind='pig')['game']}"
    for each in (page, other):
        each.goto(path)
    press(page, "Hello!")
    expect(lines(other)).to_have_text(["Ana Hello!"])
    say(other, "rude")
    expect(lines(page).last).to_have_text("Ben A typed message is hidden.")
    screen(page, "chat-stranger")
    press(page, "Show messages")
    expect(lines(page).last).to_have_text("Ben rude")
    say(other, "ruder")
    expect(lines(page).last).to_have_text("Ben ruder")

    page.get_by_text("Report this chat").click()
    press(region(page, "Chat"), "Report")
    page.get_by_label("What happened?").fill("He is rude.")
    with page.expect_response("**/reports") as filed:
        press(page.get_by_role("dialog"), "Report")
    assert (filed.value.status, filed.value.request.post_data_json["chat"]) == (201, True)
    press(region(page, "Chat"), "Block")
    press(page.get_by_role("dialog"), "Block")
    expect(lines(page)).to_have_text(["You Hello!"])
    other.reload()
    expect(lines(other)).to_have_text(["You rude", "You ruder"])


def test_a_tournaments_chat_is_for_its_people_and_calls_them_by_the_bell(browser, server):
    page, ana = member(browser, server.url)
    other, ben = member(browser, server.url, "Ben")
    path = organise(ana, start=False)
    page.goto(path)
    say(page, "We start at eight.")
    page.goto("/")

    scripts = []
    other.on("request", lambda request: scripts.append(request.url))
    other.goto(path)
    expect(other.get_by_role("button", name="Join", exact=True)).to_be_visible()
    assert [url for url in scripts if "/chat/" in url] == []
    press(other, "Join")
    expect(lines(other)).to_have_text(["Ana We start at eight."])
    say(other, "I will be there.")
    screen(other, "chat-tournament")

    expect(region(page, "My tournaments")).to_contain_text("New message")
    bell(page).click()
    expect(page.get_by_role("dialog")).to_contain_text("Ben wrote in the chat of Club night.")
    press(page, "Read")
    expect(lines(page).last).to_be_in_viewport()
    eventually(lambda: ana.everything("/me/chats") == [])
    ben.send_json(f"{path}/chat", 201, phrase="thanks")
    expect(lines(page).last).to_have_text("Ben Thanks!")

    page.goto("/account")
    page.get_by_label("What you read and write").select_option("phrases")
    press(page, "Save chat choice")
    expect(page.locator("#toast")).to_have_text("Your choice of chat is saved.")
    page.goto(path)
    expect(lines(page).last).to_have_text("Ben Thanks!")
    expect(region(page, "Chat")).not_to_contain_text("I will be there.")
    expect(line_to_type(page)).to_have_count(0)
