"""Pages that follow the socket, and a tournament's news on other pages."""

from playwright.sync_api import expect

from config.tests.browser import Traffic, press, screen
from tournaments.tests.helpers import organise
from web.tests.browser.people import member, region
from web.tests.browser.test_link import until

PHONE = {"width": 390, "height": 844}
NO_SOCKET = "window.WebSocket = undefined"


def test_a_visitors_table_polls_only_without_a_socket(browser, server):
    _, ana = member(browser, server.url)
    _, ben = member(browser, server.url, "Ben")
    path = f"/invites/{ana.send_json('/invites', 201, kind='yahtzee', open_seats=2)['id']}"
    page, polling = (browser.person(server.url) for _ in range(2))
    polling.add_init_script(NO_SOCKET)
    traffic, polls = Traffic(page), Traffic(polling)
    page.goto(path)
    # It reads as it loads, and again once its watch has begun.
    until(page, lambda: traffic.requests.count(f"GET {path}") == 2)
    polling.goto(path)
    until(polling, lambda: polls.requests.count(f"GET {path}") == 4)
    assert traffic.requests.count(f"GET {path}") == 2

    ben.send_json(f"{path}/accept")
    for each in (page, polling):
        expect(region(each, "Seats").locator(".tag")).to_have_text(["Seated", "Seated", "Free"])


def test_a_tournaments_latest_news_gets_one_card(browser, server):
    _, ana = member(browser, server.url)
    page, ben = member(browser, server.url, "Ben", viewport=PHONE)
    path = organise(ana, ben, start=False)
    page.goto("/leaderboards")
    card = page.locator("#notice")
    ana.send_json(f"{path}/leave", username=ben.name)
    expect(card).to_contain_text("The organiser removed you from Club night.")
    screen(page, "tournament-removed-card")

    ana.send_json(f"{path}/readmit", username=ben.name)
    ben.send_json(f"{path}/join")
    ana.delete(path)
    expect(card).to_contain_text("The organiser cancelled Club night.")
    expect(page.locator(".bell")).to_have_accessible_name("Waiting for you: 1")
    press(card, "Open")
    page.wait_for_url(f"**{path}")
    # The server repeats both notices to this page, and neither is news.
    traffic = Traffic(page)
    page.reload()
    until(page, lambda: sum(message["type"] == "notice" for message in traffic.received) >= 2)
    expect(page.locator(".bell")).to_have_accessible_name("Waiting for you: 0")
