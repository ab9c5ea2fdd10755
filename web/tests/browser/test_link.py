"""The page's socket, and the streams that stand in for it."""

import json

from playwright.sync_api import expect

from config.tests.api import start_game
from config.tests.browser import Traffic, press
from config.tests.servers import eventually
from web.tests.browser.people import EXPIRE, member, rolls_left, solo, status

HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Notes the timers that fall due in a token's last five minutes, so that a test can run them now.
NOTE_LATE_TIMERS = """{
  const real = setTimeout;
  window.lateTimers = [];
  window.setTimeout = (job, ms) => {
    if (ms > 600_000 && ms < 840_000) lateTimers.push(job);
    return real(job, ms);
  };
}"""


def until(page, probe):
    """Playwright delivers events only during a call, so this makes one before each look."""
    return eventually(lambda: page.evaluate("true") and probe())


def open_tab(context, game):
    tab = context.new_page()
    traffic = Traffic(tab)
    tab.goto(f"/games/{game}")
    return tab, traffic


def test_eight_tabs_of_one_user_all_play(browser, server):
    page, ana = member(browser, server.url)
    games = [ana.send_json("/games", 201, kind="yahtzee")["id"] for _ in range(8)]
    tabs = [open_tab(page.context, game) for game in games]
    for tab, traffic in tabs:
        rolls_left(tab, 3).click()
        expect(rolls_left(tab, 2)).to_be_visible()
        assert (len(traffic.sockets), traffic.streams) == (1, set())
    assert [ana.game(game)["you"]["moves"] for game in games] == [1] * 8


def test_moves_of_both_players_are_drawn_with_no_request(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    game = start_game("pig", ana, ben, options={"casual": True})
    page, traffic = open_tab(page.context, game)
    for _ in range(2):
        expect(status(page)).to_have_text("Your turn")
        press(page, "Hold")
        expect(status(page)).to_have_text("Waiting for Ben")
        ben.move(game, "hold")
    expect(status(page)).to_have_text("Your turn")
    expect(page.locator("#chat")).to_be_visible()
    assert [request for request in traffic.requests if game in request] == [
        f"GET /games/{game}{part}" for part in ("", "/chat/state", "/chat?limit=100")
    ]


def test_a_move_whose_reply_is_lost_plays_once_though_the_token_expired(browser, server):
    page, ana, game = solo(browser, server.url)
    moves = []

    def lose_the_first_reply(socket):
        upstream = socket.connect_to_server()

        def forward(text):
            if (request := json.loads(text))["type"] == "move":
                moves.append(request["move"])
                if len(moves) == 1:
                    upstream.on_message(lambda _: socket.close())
            upstream.send(text)

        socket.on_message(forward)

    page.route_web_socket("**/socket", lose_the_first_reply)
    page.reload()
    expect(rolls_left(page, 3)).to_be_visible()
    page.evaluate(EXPIRE)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()
    assert (moves, ana.game(game)["you"]["moves"]) == ([0, 0], 1)
    expect(page.locator("#connection")).to_be_empty()


def test_tabs_renew_their_token_on_the_open_socket_with_one_refresh(browser, server):
    page, ana = member(browser, server.url)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page.context.add_init_script(NOTE_LATE_TIMERS)
    tabs = [open_tab(page.context, game) for _ in range(2)]
    for tab, _ in tabs:
        expect(rolls_left(tab, 3)).to_be_visible()
    for tab, _ in tabs:
        tab.evaluate("void lateTimers.pop()()")
    for tab, _ in tabs:
        tab.wait_for_function("() => lateTimers.length === 1")
    rolls_left(tabs[0][0], 3).click()
    for tab, traffic in tabs:
        expect(rolls_left(tab, 2)).to_be_visible()
        tokens = {message["token"] for message in traffic.sent if message["type"] == "hello"}
        assert (len(traffic.sockets), len(tokens)) == (1, 2)
    assert sum(traffic.requests.count("POST /auth/refresh") for _, traffic in tabs) == 1


def test_a_page_resumes_on_a_new_socket_after_a_restart(browser, site):
    server = site.serve()
    page, ana, game = solo(browser, server.url)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()
    # With no stream to stand in, only a socket can bring the move that the page misses.
    page.route("**/stream?*", lambda route: route.abort())
    traffic, port = Traffic(page), server.port
    page.context.set_offline(True)
    server.kill()
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    ana.at(site.serve(PORT=port).url).move(game, "roll")
    page.context.set_offline(False)
    expect(rolls_left(page, 1)).to_be_visible(timeout=45_000)
    expect(page.locator("#connection")).to_be_empty()
    assert [message["after"] for message in traffic.sent if message["type"] == "watch"] == [1]
    rolls_left(page, 1).click()
    until(page, lambda: ana.game(game)["you"]["moves"] == 3)
    assert f"POST /games/{game}/moves" not in traffic.requests


def test_without_sockets_it_plays_by_streams_and_a_hidden_tab_holds_none(browser, server):
    page, ana = member(browser, server.url, sockets=False)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page, traffic = open_tab(page.context, game)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()
    until(page, lambda: len(traffic.streams) == 2)  # The game, and the notices.
    assert traffic.received == []

    page.evaluate(HIDE, True)
    until(page, lambda: not traffic.streams)
    ana.move(game, "roll")
    # A stream that was merely lost would be back within this pause.
    page.wait_for_timeout(500)
    assert not traffic.streams
    expect(page.locator("#connection")).to_be_empty()
    page.evaluate(HIDE, False)
    expect(rolls_left(page, 1)).to_be_visible()
    assert [request for request in traffic.requests if "/stream?after" in request] == [
        f"GET /games/{game}/stream?after={seq}" for seq in (-1, 1)
    ]
