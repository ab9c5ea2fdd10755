import pytest
from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api
from config.tests.browser import Traffic, press, screen
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import fill_in, region


@pytest.fixture
def club(site):
    """A closed server's address, and the code of a link for three people."""
    url = site.serve(PARLOUR_MEMBERS_ONLY="on", PARLOUR_NAME="Riverside Club").url
    return url, site.run("join_link", "--uses", "3").stdout.strip().partition("#join=")[2]


def join(url, code, username):
    body = {"username": username, "password": PASSWORD, "join_code": code}
    return Api(url, token=Api(url).send_json("/auth/register", 201, **body)["access"])


@in_each_language
def test_people_join_by_a_link_until_it_is_used_up(browser, club, locale):
    (url, code), say = club, words(locale)
    ana, guest, late = (browser.person(url, locale=locale) for _ in range(3))
    for page in (ana, guest, late):
        page.goto(f"/account#join={code}")
        expect(page.locator("h1")).to_have_text(say("Join {site}", site="Riverside Club"))
    assert code not in ana.url
    screen(ana, "join")

    ana.reload()
    fill_in(region(ana, say("Register")), "ana", PASSWORD, say("Register"))
    guest.get_by_label(say("Your name")).fill("Ben")
    press(guest, say("Join as a guest"))
    for page, name in [(ana, "ana"), (guest, "Ben")]:
        page.wait_for_url(f"{url}/")
        expect(page.locator("#account")).to_have_text(name)

    join(url, code, "cleo")
    form = region(late, say("Register"))
    fill_in(form, "dora", PASSWORD, say("Register"))
    expect(form.get_by_role("alert")).not_to_be_empty()
    expect(form.locator("[name=username]")).to_have_value("dora")
    reason = form.get_by_role("alert").inner_text()
    late.reload()
    expect(late.get_by_role("alert").first).to_have_text(reason)
    expect(form).to_have_count(0)
    screen(late, "join-used-up")


def test_a_member_who_follows_a_link_signs_in_and_lands_on_it(browser, club):
    url, code = club
    ana, ben = join(url, code, "ana"), join(url, code, "ben")
    terms = {"name": "Autumn cup", "kind": "pig", "format": "round_robin", "turn_seconds": 86400}
    cup = f"/tournaments/{ana.send_json('/tournaments', 201, **terms)['id']}"
    for player in (ana, ben):
        player.send_json(f"{cup}/join")
    ana.send_json(f"{cup}/start")
    join(url, code, "cleo")

    page = browser.person(url)
    traffic = Traffic(page)
    for path in ("/", "/leaderboards", cup):
        page.goto(path)
        expect(page.locator("h1")).to_have_text("Sign in")
    screen(page, "members-only")
    assert (traffic.requests, traffic.sockets) == ([], [])
    fill_in(page, "cleo", PASSWORD, "Sign in")
    expect(page.locator("h1")).to_have_text("Autumn cup")
    with page.expect_download() as saved:
        press(page, "Standings for a spreadsheet (CSV)")
    assert "ben" in saved.value.path().read_text()
