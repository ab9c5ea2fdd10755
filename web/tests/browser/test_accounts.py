import json
import re

import pytest
from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, start_game
from config.tests.browser import press, screen
from config.tests.servers import eventually
from web.tests.browser.home import choose_way
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import fill_in, member, region

BECOME_A_GUEST = 'import("/static/client/lib/api.js").then((api) => api.beSomebody())'


def test_a_guest_claims_an_account_signs_out_and_signs_in(browser, server):
    page = browser.person(server.url)
    page.goto("/")
    choose_way(page, "Pig")
    page.wait_for_url("**/games/*")
    game = page.url
    page.get_by_role("link", name="Guest").click()
    fill_in(region(page, "Keep your games"), "dora", "short", "Create my account")
    expect(region(page, "Keep your games")).to_contain_text("Password: This password is too short.")
    expect(page.get_by_text("For programmers")).to_have_count(0)
    screen(page, "account-guest")
    page.get_by_label("Email").fill("dora@example.org")
    fill_in(region(page, "Keep your games"), "dora", PASSWORD, "Create my account")
    page.wait_for_url(game)
    page.get_by_role("link", name="dora").click()
    expect(region(page, "Profile")).to_be_visible()
    expect(page.get_by_role("textbox", name="Email")).to_have_value("dora@example.org")
    screen(page, "account-member")
    press(page, "Sign out")
    page.wait_for_url(f"{server.url}/")

    page.goto(game)
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in to open this game")
    screen(page, "sign-in-to-open")
    fill_in(page, "dora@example.org", PASSWORD, "Sign in")
    expect(page.locator("form")).to_contain_text("your username, not your email address.")
    fill_in(page, "Dora", PASSWORD, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Pig")


def test_a_private_link_opens_for_its_owner_whoever_holds_the_browser(browser, server):
    ana, ben = (member(browser, server.url)[1] for _ in range(2))
    invite = ben.send_json("/invites", 201, kind="pig", to=[ana.name])["id"]
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page = browser.person(server.url)
    page.goto("/health")
    page.evaluate(BECOME_A_GUEST)
    for path in (f"tournaments/{game}", f"invites/{invite}", f"games/{game}"):
        page.goto(f"/{path}")
        expect(page.get_by_role("heading", level=1)).to_have_text(
            f"Sign in to open this {path.partition('s/')[0]}"
        )
    expect(page.locator("main")).to_contain_text("leaves your games as a guest behind")
    fill_in(page, ben.name, PASSWORD, "Sign in")
    expect(page.locator("main")).to_contain_text(f"You are signed in as {ben.name}.")
    press(page, "Use another account")
    fill_in(page, ana.name, PASSWORD, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Yahtzee")


@pytest.mark.parametrize(
    ("route", "panel", "button"),
    [
        ("auth/register", "Register", "Register"),
        ("me/claim", "Keep your games", "Create my account"),
    ],
)
def test_trying_again_works_when_the_answer_to_a_sign_up_is_lost(
    browser, server, route, panel, button
):
    page, name = browser.person(server.url), route.replace("/", "-")
    if route == "me/claim":
        page.goto("/health")
        page.evaluate(BECOME_A_GUEST)
    page.route(f"**/{route}", lambda lost: (lost.fetch(), lost.abort()), times=1)
    page.goto("/account?next=/leaderboards")
    fill_in(region(page, panel), name, PASSWORD, button)
    expect(region(page, panel)).to_contain_text("The server could not be reached.")
    press(page, button)
    page.wait_for_url(f"{server.url}/leaderboards")
    expect(page.locator("#account")).to_have_text(name)


def test_a_visitors_language_goes_into_the_account_until_it_is_given_back(browser, server):
    page, t = browser.person(server.url), words("zh-TW")
    page.goto("/account?next=/account")
    press(page, "Menu")
    page.get_by_role("dialog").locator("[lang=zh-hant]").click()
    expect(region(page, t("Register"))).to_be_visible()
    screen(page, "account")
    fill_in(region(page, t("Register")), "mei", PASSWORD, t("Register"))
    expect(region(page, t("Profile"))).to_be_visible()

    elsewhere = browser.person(server.url)
    elsewhere.goto("/account?next=/account")
    fill_in(region(elsewhere, "Sign in"), "mei", PASSWORD, "Sign in")
    elsewhere.locator("[name=language]").select_option(label=t("As my browser says"))
    press(region(elsewhere, t("Profile")), t("Save"))
    expect(region(elsewhere, "Profile").locator("[name=language]")).to_have_value("")


@in_each_language
def test_the_settings_fit_the_longest_names_and_say_only_what_was_saved(browser, server, locale):
    page, t, name = browser.person(server.url, locale=locale), words(locale), locale + "W" * 35
    Api(server.url).send_json(
        "/auth/register", 201, username=name, password=PASSWORD, display_name="W" * 64
    )
    page.goto("/account?next=/account")
    fill_in(region(page, t("Sign in")), name, PASSWORD, t("Sign in"))
    expect(region(page, t("Profile"))).to_contain_text(name)
    email = region(page, t("Change your email"))
    email.locator("[name=password]").fill("not the password")
    press(email, t("Save"))
    expect(email.get_by_role("alert")).to_contain_text(t("Current password"))
    page.get_by_text(t("For programmers")).click()
    expect(page.get_by_text(t("You have no webhooks."))).to_be_visible()
    screen(page, "account-long")
    email.locator("[name=password]").fill(PASSWORD)
    press(email, t("Save"))
    expect(page.locator("#toast")).to_have_text(t("Your email has not changed."))


def test_home_shows_invites_open_tables_and_my_turn_first(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    start_game("yahtzee", ana, ben)
    start_game("pig", ben, ana, options={"casual": True})
    ben.send_json("/invites", 201, kind="pig", open_seats=1, public=True)
    page.goto("/")
    expect(region(page, "My games").locator(".tag")).to_have_text(["Your turn", "Waiting"])
    expect(region(page, "Open tables")).to_contain_text("Pig at Ben's table, 1 free seat")
    ben.send_json("/invites", 201, kind="cucumbers", to=[ana.name])
    expect(region(page, "Invites")).to_contain_text("Five Cucumbers from Ben")
    screen(page, "home-member")
    press(page, "Accept")
    expect(page.locator(".hand .card")).to_have_count(7)


@pytest.mark.parametrize("path", ["/account", "/login_example.html"])
def test_signing_in_with_google(browser, site, provider, path):
    page = browser.person(site.serve(**provider.settings).url)
    code = json.dumps({"code": provider.code_for("1", name="Ana M")})
    # Stands in for Google's script, which would open a popup.
    fail = "given.error_callback({ type: 'popup_failed_to_open' })"
    client = f"given => ({{ requestCode: () => window.blocked ? {fail} : given.callback({code}) }})"
    script = f"window.google = {{ accounts: {{ oauth2: {{ initCodeClient: {client} }} }} }}"
    page.route(
        "https://accounts.google.com/gsi/client",
        lambda r: r.fulfill(body=script, content_type="text/javascript"),
    )
    page.goto(path)
    page.wait_for_function("() => window.google")
    page.evaluate("window.blocked = true")
    press(page, "Sign in with Google")
    expect(page.locator("body")).to_contain_text("popup")
    page.evaluate("window.blocked = false")
    press(page, "Sign in with Google")
    expect(page.locator("#account" if path == "/account" else "#result")).to_contain_text(
        "Ana M" if path == "/account" else "jwt_token: ey"
    )


def test_without_mail_a_forgotten_password_is_for_the_staff(browser, server):
    page = browser.person(server.url)
    page.goto("/account")
    press(page, "Forgot your password?")
    expect(page.get_by_role("dialog")).to_contain_text("Ask its staff for a link")
    page = member(browser, server.url)[0]
    page.goto("/account")
    expect(region(page, "Notifications")).to_contain_text("This server sends no mail.")


def test_a_reset_link_works_once_and_leaves_a_guest_their_session(browser, site):
    server = site.serve(EMAIL_URL="consolemail://")
    ana = member(browser, server.url)[1]
    ana.patch("/me", json={"email": "ana@example.org", "password": PASSWORD})
    page = browser.person(server.url)
    page.goto("/health")
    page.evaluate(BECOME_A_GUEST)
    page.goto("/account")
    guest = page.locator("#account").text_content()
    press(page, "Forgot your password?")
    page.get_by_role("dialog").get_by_label("Email").fill("ana@example.org")
    press(page, "Send the link")
    link = eventually(lambda: re.search(r"/account#token=\S+", server.output))[0]
    page.goto(link)
    expect(region(page, "Choose a new password")).to_be_visible()
    page.reload()
    page.get_by_role("textbox", name="New password").fill("a brand new phrase")
    press(page, "Set it, and sign in again")
    expect(region(page, "Sign in")).to_contain_text("Your new password is set.")
    expect(page.locator("#account")).to_have_text(guest)
    expect(page.get_by_role("link", name="Stay a guest for now")).to_be_visible()
    screen(page, "reset-done")
    page.get_by_label("Password").fill("a brand new phrase")
    press(page, "Sign in")
    expect(page.locator("#account")).to_have_text("Ana")
    page.goto(link)
    expect(region(page, "This link no longer works")).to_be_visible()
    expect(page.locator("main form")).to_have_count(0)
    screen(page, "reset-used")


def test_reporting_blocking_exporting_and_leaving(browser, server):
    page, ana = member(browser, server.url)
    ben = member(browser, server.url, "Ben")[1]
    game = start_game("pig", ana, ben)
    page.goto(f"/games/{game}")
    page.get_by_text("Report or block").click()
    press(page, "Report")
    page.get_by_label("What happened?").fill("Stalls")
    press(page.get_by_role("dialog"), "Report")
    press(page, "Block")
    press(page.get_by_role("dialog"), "Block")
    expect(page.locator("#toast")).to_contain_text("Ben is blocked")

    page.goto("/account")
    with page.expect_download() as saving:
        press(page, "Download my data")
    export = json.loads(saving.value.path().read_text())
    assert (export["blocks"], export["reports_made"][0]["game"]) == ([ben.name], game)
    screen(page, "account-full")
    press(page, "Delete my account")
    page.get_by_role("dialog").get_by_label("Password").fill(PASSWORD)
    press(page, "Delete")
    expect(page.locator("#account")).to_have_text("Sign in")
    assert [seat["rank"] for seat in ben.game(game)["seats"]] == [2, 1]
