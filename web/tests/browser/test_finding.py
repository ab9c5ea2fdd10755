from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import start_game
from config.tests.browser import press, screen
from web.tests.browser.home import choose_way
from web.tests.browser.people import member, region, status


def test_finding_games_and_people(browser, server):
    page, ana = member(browser, server.url)
    ben, cleo = (member(browser, server.url, name)[1] for name in ("Ben", "Cleopatra"))
    for _ in range(21):
        last = ben.resign(start_game("pig", ana, ben))["id"]
    three = start_game("yahtzee", ana, ben, cleo, public=True)
    ana.resign(three)
    page.goto(f"/games/{three}")
    expect(status(page)).to_contain_text("You are out")

    page.goto("/history")
    rows = page.locator(".rows li")
    expect(rows).to_have_count(20)
    expect(rows.first.locator(".tag")).to_have_text("Out")
    page.route("**/api/v1/games?*cursor*", lambda route: route.abort(), times=1)
    press(page, "Show more")
    expect(page.get_by_text("This list could not be loaded")).to_be_visible()
    press(page, "Try again")
    expect(rows).to_have_count(22)
    page.get_by_role("link", name="Yahtzee", exact=True).click()
    expect(rows).to_have_count(1)

    page.goto(f"/players/{ben.name}?kind=yahtzee")
    expect(page.get_by_text("against Ben: 21 won, 0 lost, 0 tied")).to_be_visible()
    expect(region(page, "Games")).to_contain_text("Yahtzee with Ana and Cleopatra")
    screen(page, "player-games")

    # The first answer to Create is lost.
    page.goto("/")
    choose_way(page, "Yahtzee", "Invite…")
    press(page, f"Ben {ben.name}")
    page.get_by_label("Invite by name").press_sequentially("cleop")
    expect(page.get_by_text("Recent:")).to_be_hidden()
    screen(page, "names")
    press(page, f"Cleopatra {cleo.name}")
    page.get_by_label("Seats by link").fill("1")
    page.route("**/api/v1/invites", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Create")
    expect(page.get_by_text("The server could not be reached.")).to_be_visible()
    press(page, "Create")
    page.wait_for_url("**/invites/*")
    [table] = ana.everything("/invites", status="pending")

    visitor = browser.person(server.url)
    visitor.goto("/watch")
    expect(visitor.locator(".rows li")).to_contain_text(["Yahtzee with Ana, Ben, and Cleopatra"])
    visitor.goto(f"/invites/{table['id']}")
    seats = region(visitor, "Seats").locator(".tag")
    expect(seats).to_have_text(["Seated", "Invited", "Invited", "Free"])
    ana.send_json("/blocks", 201, username=ben.name)
    expect(seats).to_have_text(["Seated", "Free", "Invited", "Free"])
    page.goto(f"/players/{ben.name}")
    expect(page.get_by_text("Blocked", exact=True)).to_be_visible()
    press(page, "Unblock")
    expect(page.get_by_role("button", name="Block", exact=True)).to_be_visible()

    assert ben.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    page.goto(f"/games/{last}")
    expect(region(page, "Result")).to_contain_text("Deleted player")
    expect(page.get_by_role("button", name="Rematch")).to_have_count(0)
    expect(page.get_by_text("Report or block")).to_have_count(0)


def test_a_player_who_falls_between_pages_of_a_board_is_listed_once(browser, server):
    def rows(*names):
        users = [{"id": name, "username": name, "display_name": name} for name in names]
        return [{"rank": 1, "value": 1, "user": user} for user in users]

    pages = [
        {"results": rows("a", "b"), "next": "/api/v1/leaderboards/pig?cursor=x", "me": None},
        {"results": rows("c", "a"), "next": None, "me": None},
    ]
    page = browser.person(server.url)
    page.route("**/api/v1/leaderboards/*", lambda route: route.fulfill(json=pages.pop(0)))
    page.goto("/leaderboards")
    press(page, "Show more")
    expect(page.locator("tbody th")).to_have_text(["b", "c", "a"])
