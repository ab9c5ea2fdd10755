"""Sessions that expire or are ended, and tabs that share one."""

import pytest
from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import expect as expect_status
from config.tests.browser import press, screen
from web.tests.browser.people import EXPIRE, fill_in, member, region, rolls_left, solo, status

# Browsers pass on one tab's writes to another in their own time. This makes that time two seconds.
LAG = """() => {
  const stale = { ...localStorage };
  const { getItem, setItem } = Storage.prototype;
  Storage.prototype.getItem = (key) => stale[key] ?? null;
  Storage.prototype.setItem = (key, text) => setItem.call(localStorage, key, (stale[key] = text));
  const held = new AbortController();
  const hold = (event) => event.stopImmediatePropagation();
  addEventListener("storage", hold, { capture: true, signal: held.signal });
  window.catchUpSoon = () => setTimeout(() => {
    Object.assign(Storage.prototype, { getItem, setItem });
    held.abort();
    dispatchEvent(new StorageEvent("storage"));
  }, 2000);
}"""
WHO = """async () => {
  const { get } = await import("/static/client/lib/api.js");
  window.catchUpSoon?.();
  return (await get("/me")).username;
}"""


def second_tab(page):
    """Another tab on the same page, and the status of every refresh from now on."""
    other = page.context.new_page()
    other.goto(page.url)
    refreshes = []
    page.context.on("response", lambda r: "/auth/refresh" in r.url and refreshes.append(r.status))
    return other, refreshes


def test_two_tabs_share_one_refresh(browser, server):
    page, ana, game = solo(browser, server.url, sockets=False)
    other, refreshes = second_tab(page)
    expect(status(other)).to_have_text("Your turn")
    page.evaluate(EXPIRE)
    ana.move(game, "roll")
    for tab in (page, other):
        expect(tab.locator(".offer")).to_have_count(13)
    assert refreshes == [200]


@pytest.mark.parametrize("locks", [True, False], ids=["https", "plain http"])
def test_a_tab_that_hears_of_a_refresh_late_stays_signed_in(browser, server, locks):
    page, ana = member(browser, server.url, hurry=False)
    other, refreshes = second_tab(page)
    if not locks:
        for tab in (page, other):
            tab.evaluate("delete Navigator.prototype.locks")
    other.evaluate(EXPIRE)
    other.evaluate(LAG)
    page.wait_for_function("""() => localStorage["parlour.session"].includes('"expired"')""")
    assert [tab.evaluate(WHO) for tab in (page, other, page)] == [ana.name] * 3
    assert refreshes == ([200] if locks else [200, 200])


def test_a_refresh_in_flight_does_not_undo_signing_out(browser, server):
    page, _ = member(browser, server.url)

    def sign_out_meanwhile(route):
        answer = route.fetch()
        page.evaluate("localStorage.removeItem('parlour.session')")
        route.fulfill(response=answer)

    page.route("**/auth/refresh", sign_out_meanwhile)
    page.evaluate(EXPIRE)
    page.evaluate('import("/static/client/lib/api.js").then((api) => api.session.renew("expired"))')
    assert page.evaluate("localStorage.getItem('parlour.session')") is None


def test_a_lost_refresh_answer_does_not_sign_the_player_out(browser, server):
    page, _, _ = solo(browser, server.url, sockets=False)
    page.route("**/auth/refresh", lambda route: (route.fetch(), route.abort()), times=1)
    page.evaluate(EXPIRE)
    rolls_left(page, 3).click()
    expect(rolls_left(page, 2)).to_be_visible()


def test_signing_out_in_one_tab_reaches_the_other(browser, server):
    page, _, _ = solo(browser, server.url)
    other = page.context.new_page()
    other.goto("/account")
    press(other, "Sign out")
    expect(page.get_by_role("heading", name="Sign in to open this game")).to_be_visible()


@pytest.mark.parametrize("sockets", [True, False], ids=["socket", "streams"])
def test_a_session_that_ends_in_mid_game_says_why_and_leads_back(browser, server, sockets):
    page, ana, _ = solo(browser, server.url, sockets=sockets)
    ana.send_json("/auth/logout", 204, everywhere=True)
    expect(page.get_by_role("heading", level=1)).to_have_text("You have been signed out")
    expect(page.get_by_text("This account was signed out everywhere")).to_have_count(1)
    screen(page, "signed-out")
    fill_in(page, ana.name, PASSWORD, "Sign in")
    expect(status(page)).to_have_text("Your turn")


def test_a_page_that_anybody_may_see_also_says_why_the_session_ended(browser, server):
    page, ana = member(browser, server.url)
    expect_status(204, ana.request("DELETE", "/me", json={"password": PASSWORD}))
    page.goto("/leaderboards")
    expect(page.locator("#toast")).to_contain_text("This account was deleted.")


def test_a_change_on_another_device_reaches_every_tab(browser, server):
    page, ana = member(browser, server.url)
    page.goto("/account")
    other, _ = second_tab(page)
    for tab in (page, other):
        expect(region(tab, "Profile")).to_be_visible()
    look_again = "document.dispatchEvent(new Event('visibilitychange'))"
    ana.patch("/me", json={"display_name": "Anna"})
    page.evaluate(look_again)
    for tab in (page, other):
        expect(tab.locator("#account")).to_have_text("Anna")
    for chosen, spoken in [("zh-hant", "zh-hant"), (None, "en")]:
        ana.patch("/me", json={"language": chosen})
        page.goto("/account", wait_until="commit")
        expect(page.locator("html")).to_have_attribute("lang", spoken)


def test_a_guest_whose_storage_was_erased_keeps_their_games(browser, server):
    page = browser.person(server.url)
    page.goto("/")
    page.evaluate("""async () => {
      const { startGame } = await import("/static/client/lib/tables.js");
      startGame({ kind: "yahtzee" });
    }""")
    expect(status(page)).to_have_text("Your turn")
    name = page.locator("#account").text_content()
    page.evaluate("localStorage.removeItem('parlour.session')")
    page.reload()
    expect(status(page)).to_have_text("Your turn")
    expect(page.locator("#account")).to_have_text(name)
