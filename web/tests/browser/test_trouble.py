"""Lost answers and lost connections."""

import re

from playwright.sync_api import expect

from config.tests.api import Api, start_game
from web.tests.browser.people import member, rolls_left, solo, status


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


def test_a_page_whose_scripts_were_cut_off_loads_once_the_server_is_back(browser, server):
    page, _, _ = solo(browser, server.url)
    page.route("**/game/live.js", lambda route: route.abort())
    page.route("**/start.js", lambda r: r.abort() if r.request.method == "HEAD" else r.fallback())
    page.reload()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    page.unroute_all()
    expect(status(page)).to_have_text("Your turn")


def test_a_script_that_never_loads_gives_an_error_and_not_endless_reloads(browser, server):
    page, ana, game = solo(browser, server.url)
    page.route("**/after/index.js", lambda route: route.fulfill(status=404))
    ana.resign(game)
    expect(page.locator("#toast")).to_contain_text("after/index.js")


def test_a_clock_does_not_run_down_while_the_server_is_away(browser, server):
    page, ana = member(browser, server.url, sockets=False)
    ben = member(browser, server.url, "Ben")[1]
    page.goto(f"/games/{start_game('yahtzee', ana, ben, turn_seconds=600)}")
    running = re.compile(r"\d+:\d\d left")
    expect(page.get_by_role("timer")).to_have_text(running)
    page.context.set_offline(True)
    expect(page.get_by_role("timer")).to_have_text("–:–– left")
    page.context.set_offline(False)
    expect(page.get_by_role("timer")).to_have_text(running)


def test_pages_have_a_strict_policy_and_no_game_data(server):
    ana = Api.register(server.url, "policy")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page = Api(server.url).get(f"{server.url}/games/{game}")
    policy = page.headers["content-security-policy"]
    assert (page.status_code, "yahtzee" in page.text, "unsafe-" in policy) == (200, False, False)
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
