"""Whole games inside the stand-in lobby's frames, with third-party cookies blocked."""

import pytest
from playwright.sync_api import expect

from config.compat.gaas.tests.test_lobby import seated
from config.tests.api import Api
from config.tests.browser import Traffic, launched, play_out, screen, take_a_turn
from config.tests.servers import eventually

PLAYERS = {"p1": "小明", "p2": "小明", "p3": "黃瓜大王"}


@pytest.fixture
def browser():
    with launched("--test-third-party-cookie-phaseout", "--disable-local-storage") as running:
        yield running


def frame_of(page):
    expect(page.frame_locator("iframe").locator(".cucumbers")).to_be_attached()
    return page.frames[1]


def test_three_players_play_a_whole_game_and_the_lobby_is_told(browser, site, lobby):
    server = site.serve(**lobby.settings)
    url = lobby.start(Api(server.url), "room", PLAYERS).json()["url"]
    game, pages, referers = (
        url.rpartition("/")[2],
        [browser.person(lobby.origin) for _ in PLAYERS],
        [],
    )
    traffic = Traffic(pages[2])
    for page, player in zip(pages, PLAYERS, strict=True):
        page.on(
            "request",
            lambda r: (
                r.url.startswith(server.url) and referers.append(r.headers.get("referer", ""))
            ),
        )
        page.goto(lobby.page(url, player))
        frame = frame_of(page)
        hand = seated(lobby, game, player, server.url).game(game)["state"]["hand"]
        expect(frame.locator(".card b")).to_have_text(list(map(str, hand)))
        names = ["小明 (1)", "小明 (2)", "黃瓜大王"]
        names[pages.index(page)] = "You"
        expect(frame.locator(".player .name")).to_have_text(names)
        assert frame.url == url
        assert (
            frame.evaluate("document.cookie = 'probe=1; SameSite=None; Secure', document.cookie")
            == ""
        )

    for page in pages * 3:
        take_a_turn(frame_of(page))
    screen(pages[0], "lobby")
    pages[0].reload()
    with frame_of(pages[1]).expect_navigation():
        frame_of(pages[1]).evaluate("location.reload()")
    play_out(*map(frame_of, pages))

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
