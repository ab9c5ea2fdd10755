"""Whole games inside the stand-in lobby's frames, with third-party cookies blocked."""

from functools import partial

import pytest
from playwright.sync_api import expect

from compat.gaas.tests.test_lobby import seated
from config.tests.api import Api
from config.tests.browser import CHROMIUM, Traffic, launched, screen
from config.tests.servers import eventually

PLAYERS = {"p1": "小明", "p2": "小明", "p3": "黃瓜大王"}


@pytest.fixture
def browser():
    strict = ("--test-third-party-cookie-phaseout", "--disable-local-storage")
    with launched(*strict, program=CHROMIUM) as running:
        yield running


def frame_of(page):
    expect(page.frame_locator("iframe").locator(".cucumbers")).to_be_attached()
    return page.frames[1]


def play(game, clients, pages, *, moves=200):
    """Plays the lowest cards. That leaves the highest for the seventh trick, and ends a game soon.

    Clicking is slow, so only the game's first two tricks and each seventh are clicked. The frames
    hear of the other moves.
    """
    seen = clients[0].game(game)
    for _ in range(moves):
        if seen["status"] == "finished":
            return
        seat = seen["state"]["turn"]
        client, seen = clients[seat], clients[seat].game(game)
        state, lowest = seen["state"], seen["you"]["legal_actions"][0]
        left = len(state["hand"])
        if left == 1 or (state["round"] == 0 and left > 5):
            frame = frame_of(pages[seat])
            expect(frame.locator(".held")).to_have_count(left)
            frame.locator(".held[aria-disabled=false]").first.dispatch_event("click")
            seen = eventually(partial(after, client, seen))
        else:
            seen = client.send_json(f"/games/{game}/moves", action=lowest)["game"]


def after(client, seen):
    now = client.game(seen["id"])
    return now["seq"] > seen["seq"] and now


def test_three_players_play_a_whole_game_and_the_lobby_is_told(browser, site, lobby):
    server = site.serve(**lobby.settings)
    url = lobby.start(Api(server.url), "room", PLAYERS).json()["url"]
    game, pages, referers = (
        url.rpartition("/")[2],
        [browser.person(lobby.origin, reduced_motion="reduce") for _ in PLAYERS],
        [],
    )
    traffic = Traffic(pages[2])
    clients = [seated(lobby, game, player, server.url) for player in PLAYERS]
    for page, player, client in zip(pages, PLAYERS, clients, strict=True):
        page.on(
            "request",
            lambda r: (
                r.url.startswith(server.url) and referers.append(r.headers.get("referer", ""))
            ),
        )
        page.goto(lobby.page(url, player))
        frame = frame_of(page)
        hand = client.game(game)["state"]["hand"]
        expect(frame.locator(".card b")).to_have_text(list(map(str, hand)))
        names = ["小明 (1)", "小明 (2)", "黃瓜大王"]
        names[pages.index(page)] = "You"
        expect(frame.locator(".player .name")).to_have_text(names)
        assert frame.url == url
        assert (
            frame.evaluate("document.cookie = 'probe=1; SameSite=None; Secure', document.cookie")
            == ""
        )

    play(game, clients, pages, moves=3)
    screen(pages[0], "lobby")
    pages[0].reload()
    with frame_of(pages[1]).expect_navigation():
        frame_of(pages[1]).evaluate("location.reload()")
    play(game, clients, pages)

    for page in pages:
        expect(frame_of(page).get_by_role("region", name="Result").locator("li")).to_have_count(3)
    assert [socket.url for socket in traffic.sockets] == [f"ws{server.url[4:]}/api/v1/socket"]
    assert "move" in {message["type"] for message in traffic.sent}
    assert not [request for request in traffic.requests if "/stream" in request]
    assert eventually(lambda: lobby.ended, 40) == ["room"]
    assert "eyJ" not in "".join(referers) + server.output


def test_another_site_cannot_frame_the_game(browser, site, lobby):
    url = lobby.start(Api(site.serve(**lobby.settings).url), "room", PLAYERS).json()["url"]
    page = browser.person(lobby.url)
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.goto(lobby.page(url, "p1", origin=lobby.url))
    assert "frame-ancestors" in browser.faults.pop()
    expect(page.frame_locator("iframe").locator("main")).to_have_count(0)
