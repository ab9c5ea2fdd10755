"""Invites and open tables, on the home page and on their own."""

import uuid

from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, start_game
from config.tests.browser import Traffic, press, screen
from web.tests.browser.home import choose_way
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import member, region

LONGEST_NAME = "W" * 64


def somebody(server, display_name):
    """An API client for a new member, who needs no page."""
    player = Api.register(server.url, uuid.uuid4().hex[:8])
    assert player.request("PATCH", "/me", json={"display_name": display_name}).status_code == 200
    return player


@in_each_language
def test_an_invite_goes_from_the_home_page_to_its_game(browser, server, locale):
    say, pig = words(locale), words(locale, "pig")("Pig")
    host, ana = member(browser, server.url, locale=locale)
    invitee, ben = member(browser, server.url, "Ben", locale=locale)
    host.goto("/")
    expect(region(host, say("Open tables"))).to_be_visible()
    screen(host, "home")
    press(host, say("Play {game}", game=pig))
    screen(host, "ways")
    press(host, say("Invite…"))
    host.get_by_label(say("Invite by name")).fill(ben.name)
    expect(host.get_by_label(say("Seats by link"))).to_have_value("0")
    host.get_by_label(say("Time for a move")).select_option("600")
    expect(host.get_by_role("dialog")).to_contain_text(say("Ranked."))
    screen(host, "new-table")
    press(host, say("Create"))
    expect(region(host, say("Seats")).locator(".tag")).to_have_text([say("Seated"), say("Invited")])
    screen(host, "invite-waiting")

    clock = "10 minutes" if locale == "en-GB" else "10 分鐘"
    invitee.goto("/")
    row = region(invitee, say("Invites")).get_by_role("link")
    expect(row.locator("small")).to_have_text(
        f"{say('{time} a move', time=clock)} · {say('Ranked')}"
    )
    screen(invitee, "home-invited")
    row.click()
    expect(invitee.get_by_text(say("The clock allows {time} a move.", time=clock))).to_be_visible()
    screen(invitee, "invite-asked")
    press(invitee, say("Take a seat"))
    for page in (host, invitee):
        page.wait_for_url("**/games/*")
    [game] = ana.everything("/games")
    assert host.url == invitee.url == f"{server.url}/games/{game['id']}"


def test_an_invite_that_arrives_during_a_press_does_not_take_it(browser, server):
    page, ana = member(browser, server.url)
    ben, cleo = somebody(server, "Ben"), somebody(server, "Cleo")
    pressed = ben.send_json("/invites", 201, kind="pig", to=[ana.name])["id"]
    page.goto("/")
    invites = region(page, "Invites")
    invites.get_by_role("button", name="Accept").hover()
    page.mouse.down()
    cleo.send_json("/invites", 201, kind="yahtzee", to=[ana.name])
    expect(invites.get_by_role("link")).to_contain_text(["Pig from Ben", "Yahtzee from Cleo"])
    page.mouse.up()
    page.wait_for_url("**/games/*")
    assert [game["invite"] for game in ana.everything("/games")] == [pressed]


def test_a_visitor_who_is_refused_a_seat_is_not_made_a_guest(browser, server):
    strict, fickle = somebody(server, "Strict"), somebody(server, "Fickle")
    table = {"kind": "pig", "open_seats": 1, "public": True}
    strict.send_json("/invites", 201, ranked=True, **table)
    cancelled = fickle.send_json("/invites", 201, **table)["id"]
    page = browser.person(server.url)
    traffic = Traffic(page)
    page.goto("/")
    rows = region(page, "Open tables").get_by_role("listitem")
    ranked_only = rows.filter(has_text="Strict")
    expect(ranked_only).to_contain_text("Ranked only")
    expect(ranked_only.get_by_role("link", name="Sign in to join")).to_be_visible()
    expect(ranked_only.get_by_role("button")).to_have_count(0)
    screen(page, "open-tables")
    fickle.request("DELETE", f"/invites/{cancelled}")
    press(rows.filter(has_text="Fickle"), "Join")
    expect(page.get_by_text("This table is no longer open.")).to_be_visible()
    assert "POST /auth/guest" not in traffic.requests


def test_a_refusal_outlasts_news_and_an_outage_until_the_table_ends(browser, server):
    page, ana = member(browser, server.url)
    ben, cleo = somebody(server, "Ben"), somebody(server, "Cleo")
    ben.send_json("/blocks", 201, username=ana.name)
    path = f"/invites/{ben.send_json('/invites', 201, kind='yahtzee', open_seats=2)['id']}"
    refusal = ana.post(f"{path}/accept").json()["detail"]
    page.goto(path)
    press(page, "Take a seat")
    seats = region(page, "Seats")
    expect(seats.get_by_role("alert")).to_have_text(refusal)

    page.route(f"**/api/v1{path}", lambda route: route.abort())
    cleo.send_json(f"{path}/accept")
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    page.unroute(f"**/api/v1{path}")
    expect(seats.locator(".tag")).to_have_text(["Seated", "Seated", "Free"])
    expect(page.locator("#connection")).to_be_empty()
    expect(seats.get_by_role("alert")).to_have_text(refusal)

    ben.request("DELETE", path)
    expect(seats.get_by_role("status")).to_have_text("The host cancelled this table.")


def test_a_named_invitee_who_is_signed_out_can_sign_in_for_their_own_seat(browser, server):
    host, ana = member(browser, server.url)
    ben = somebody(server, "Ben")
    table = ana.send_json("/invites", 201, kind="yahtzee", to=[ben.name], open_seats=1)
    page = browser.person(server.url)
    for each in (host, page):
        each.goto(f"/invites/{table['id']}")
    expect(page.get_by_label("Your name")).to_be_visible()
    screen(page, "invite-visitor")
    page.get_by_role("link", name="Invited by name?").click()
    form = region(page, "Sign in")
    form.get_by_label("Username").fill(ben.name)
    form.get_by_label("Password").fill(PASSWORD)
    press(form, "Sign in")
    press(region(page, "Seats"), "Decline")
    ending = region(host, "Seats").get_by_role("status")
    expect(ending).to_have_text("Ben declined, so this game will not start.")
    screen(host, "invite-declined")


def test_a_rematch_starts_when_both_players_ask_at_once(browser, server):
    page, ana = member(browser, server.url)
    ben = somebody(server, "Ben")
    first = ben.resign(start_game("pig", ana, ben))["id"]
    page.goto(f"/games/{first}")

    def ben_asks_first(route):
        ben.send_json("/invites", 201, rematch_of=first)
        route.continue_()

    page.route("**/api/v1/commitments", ben_asks_first)
    press(page, "Rematch")
    page.wait_for_url(lambda url: "/games/" in url and first not in url)
    [second] = ana.everything("/games", status="active")
    assert page.url.endswith(second["id"])
    notes = page.evaluate("JSON.parse(localStorage['parlour.notes'])")
    noted = notes[f"{second['invite']}/{ana.fetch('/me')['id']}"]
    fairness = second["fairness"]
    assert noted == {"commitment": fairness["commitment"], "nonce": fairness["nonces"][1]}


def test_long_names_fit_a_phone_and_namesakes_are_told_apart(browser, server):
    page, ana = member(browser, server.url, LONGEST_NAME, viewport={"width": 320, "height": 568})
    twin = somebody(server, LONGEST_NAME)
    for _ in range(2):
        ana.send_json("/games", 201, kind="yahtzee", bots=["easy"])
    twin.resign(start_game("pig", ana, twin, public=True))
    start_game("pig", twin, ana, public=True)
    twin.send_json("/invites", 201, kind="pig", open_seats=1, public=True)
    table = twin.send_json("/invites", 201, kind="yahtzee", to=[ana.name], bots=["easy"] * 2)

    page.goto(f"/invites/{table['id']}")
    names = region(page, "Seats").locator("bdi")
    numbered = [f"{name} ({n})" for name in (LONGEST_NAME, "Easy bot") for n in (1, 2)]
    expect(names).to_have_text(numbered)
    expect(region(page, "Seats").locator("small")).to_have_text([twin.name, f"You · {ana.name}"])
    screen(page, "long-invite")
    for path, name in [
        (f"/players/{twin.name}", "player"),
        ("/leaderboards?kind=pig", "leaderboard"),
        ("/history", "history"),
        ("/watch", "watch"),
        ("/", "home"),
    ]:
        page.goto(path)
        expect(page.locator("main :is(li, tr)", has_text="WWWW").first).to_be_visible()
        screen(page, f"long-{name}")

    against_the_bot = region(page, "My games").get_by_role("link", name="Yahtzee with Easy bot")
    assert len(set(against_the_bot.locator("small").all_inner_texts())) == 2
    choose_way(page, "Pig", "Invite…")
    expect(page.get_by_role("group", name="Suggested players")).to_contain_text(twin.name)
    screen(page, "long-names-field")
