"""Double clicks, lost answers, lost connections and expired tokens."""

from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import press
from games.tests.browser.people import member, status

EXPIRE = """() => {
  const session = JSON.parse(localStorage.getItem("parlour.session"));
  localStorage.setItem("parlour.session", JSON.stringify({ ...session, access: "expired" }));
}"""


def solo(browser, url, **options):
    page, ana = member(browser, url, **options)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    return page, ana, game


def rolls_left(page, count):
    return page.get_by_role("button", name=f"Roll ({count} left)", disabled=False)


def test_a_slow_double_click_plays_once(browser, server):
    page, ana, game = solo(browser, server.url, hurry=False)
    rolls_left(page, 3).dblclick(delay=200)
    press(page, "Resign")
    assert ana.game(game)["you"]["moves"] == 1


def test_a_move_whose_answer_is_lost_is_sent_again_and_plays_once(browser, server):
    page, ana, game = solo(browser, server.url)
    page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()
    assert ana.game(game)["you"]["moves"] == 1


def test_a_lost_server_shows_and_heals(browser, site):
    server = site.serve()
    page, ana, game = solo(browser, server.url)
    port = server.port
    server.kill()
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    ana.at(site.serve(PORT=port).url).move(game, "roll")
    expect(rolls_left(page, 2)).to_be_visible()
    expect(page.locator("#connection")).to_be_empty()


def test_two_tabs_share_one_refresh(browser, server):
    page, ana, game = solo(browser, server.url)
    other = page.context.new_page()
    other.goto(page.url)
    expect(status(other)).to_have_text("Your turn")
    refreshes = []
    page.context.on("response", lambda r: "/auth/refresh" in r.url and refreshes.append(r.status))
    page.evaluate(EXPIRE)
    ana.move(game, "roll")
    for tab in (page, other):
        expect(tab.locator(".offer")).to_have_count(13)
    assert refreshes == [200]


def test_pages_have_a_strict_policy_and_no_game_data(server):
    ana = Api.register(server.url, "policy")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page = Api(server.url).get(f"{server.url}/games/{game}")
    policy = page.headers["content-security-policy"]
    assert (page.status_code, "yahtzee" in page.text, "unsafe-" in policy) == (200, False, False)
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))


def test_a_lost_refresh_answer_does_not_sign_the_player_out(browser, server):
    page, _, _ = solo(browser, server.url)
    page.route("**/auth/refresh", lambda route: (route.fetch(), route.abort()), times=1)
    page.evaluate(EXPIRE)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()


def test_signing_out_in_one_tab_reaches_the_other(browser, server):
    page, _, _ = solo(browser, server.url)
    other = page.context.new_page()
    other.goto("/account")
    press(other, "Sign out")
    expect(page.get_by_role("link", name="Sign in, if it is yours")).to_be_visible()
