"""Double clicks, lost answers and lost connections."""

from playwright.sync_api import expect

from config.tests.api import Api
from web.tests.browser.people import rolls_left, solo


def test_each_half_of_a_slow_double_click_plays_once(browser, server):
    page, ana, game = solo(browser, server.url, hurry=False)
    rolls_left(page, 3).dblclick(delay=200)
    expect(rolls_left(page, 1)).to_be_visible()
    assert ana.game(game)["you"]["moves"] == 2


def test_an_http_move_whose_answer_is_lost_is_sent_again_and_plays_once(browser, server):
    page, ana, game = solo(browser, server.url, sockets=False)
    page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()
    assert ana.game(game)["you"]["moves"] == 1


def test_a_lost_server_shows_and_heals_without_sockets(browser, site):
    server = site.serve()
    page, ana, game = solo(browser, server.url, sockets=False)
    port = server.port
    server.kill()
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    ana.at(site.serve(PORT=port).url).move(game, "roll")
    expect(rolls_left(page, 2)).to_be_visible()
    expect(page.locator("#connection")).to_be_empty()


def test_pages_have_a_strict_policy_and_no_game_data(server):
    ana = Api.register(server.url, "policy")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page = Api(server.url).get(f"{server.url}/games/{game}")
    policy = page.headers["content-security-policy"]
    assert (page.status_code, "yahtzee" in page.text, "unsafe-" in policy) == (200, False, False)
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
