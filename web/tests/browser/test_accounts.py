import json
import re

import pytest
from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import start_game
from config.tests.browser import press, screen
from config.tests.servers import eventually
from web.tests.browser.people import member, region


def fill_in(scope, username, password, button):
    scope.get_by_label("Username").fill(username)
    scope.locator("[name=password]").fill(password)
    press(scope, button)


def test_a_guest_claims_an_account_signs_out_and_signs_in(browser, server):
    page = browser.person(server.url)
    page.goto("/")
    press(region(page, "Pig"), "Play a bot")
    page.wait_for_url("**/games/*")
    game = page.url
    page.get_by_role("link", name="Guest").click()
    fill_in(region(page, "Keep your games"), "dora", "short", "Create my account")
    expect(region(page, "Keep your games")).to_contain_text("This password is too short.")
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
    page.get_by_role("link", name="Sign in, if it is yours").click()
    expect(region(page, "Sign in")).to_be_visible()
    screen(page, "account")
    fill_in(region(page, "Sign in"), "Dora", PASSWORD, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Pig")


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


def test_resetting_a_password_from_the_printed_email(browser, site):
    server = site.serve(EMAIL_URL="consolemail://")
    ana = member(browser, server.url)[1]
    ana.patch("/me", json={"email": "ana@example.org", "password": PASSWORD})
    page = browser.person(server.url)
    page.goto("/account")
    press(page, "Forgot your password?")
    page.get_by_role("dialog").get_by_label("Email").fill("ana@example.org")
    press(page, "Send the link")
    page.goto(eventually(lambda: re.search(r"/account#token=\S+", server.output))[0])
    expect(region(page, "Choose a new password")).to_be_visible()
    page.reload()
    page.get_by_role("textbox", name="New password").fill("a brand new phrase")
    press(page, "Set it, and sign in again")
    expect(region(page, "Sign in")).to_contain_text("Your new password is set.")
    fill_in(region(page, "Sign in"), ana.name, "a brand new phrase", "Sign in")
    expect(page.locator("#account")).to_have_text("Ana")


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
