"""The visit to the club's own provider, and the way back."""

import re

from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api
from config.tests.browser import press, screen
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import fill_in, region


def serve(site, provider, **settings):
    own = {name: value for name, value in provider.settings.items() if name.startswith("OIDC")}
    return site.serve(**own, **settings).url


def authorize(page, subject):
    page.get_by_placeholder("sub").fill(subject)
    press(page, "Authorize")


@in_each_language
def test_a_member_joins_by_the_provider_and_comes_back_to_the_page_they_asked_for(
    browser, site, provider, locale
):
    url, say = serve(site, provider, PARLOUR_MEMBERS_ONLY="on"), words(locale)
    code = site.run("join_link").stdout.strip().partition("#join=")[2]
    provider.proof_for("1", preferred_username="wren")
    page = browser.person(url, locale=locale)
    # As on plain HTTP.
    page.add_init_script("delete Crypto.prototype.subtle")
    page.goto(f"/account#join={code}")
    join = say("Join with {provider}", provider="Hill School")
    expect(page.get_by_role("button", name=join)).to_be_visible()
    screen(page, "join-by-provider")
    press(page, join)
    press(page, "Deny")
    refused = say("The sign-in was cancelled or refused at {provider}.", provider="Hill School")
    expect(page.locator("#dock")).to_contain_text(refused)
    assert page.url == f"{url}/account"

    page.goto("/leaderboards?kind=pig")
    press(page, say("Sign in with {provider}", provider="Hill School"))
    authorize(page, "1")
    page.wait_for_url(f"{url}/leaderboards?kind=pig")
    expect(page.locator("#account")).to_have_text("wren")
    assert provider.token_requests[-1][1]["code_verifier"]

    page.goto("/account")
    press(region(page, say("Linked accounts")), say("Unlink"))
    dialog = page.get_by_role("dialog")
    press(dialog, say("Unlink"))
    expect(dialog.get_by_role("alert")).not_to_be_empty()
    screen(page, "last-way-to-sign-in")


def test_linking_takes_only_this_tabs_answer_and_the_password(browser, site, provider):
    url = serve(site, provider)
    Api(url).send_json("/auth/register", 201, username="wren", password=PASSWORD)
    page = browser.person(url)
    page.goto("/account")
    fill_in(region(page, "Sign in"), "wren", PASSWORD, "Sign in")
    page.wait_for_url(f"{url}/")
    page.goto("/account")
    for changed, complaint in [("state", "started in this tab"), ("nonce", "its nonce is wrong")]:
        press(page, "Link Hill School")
        page.wait_for_url(f"{provider.url}/**")
        page.goto(re.sub(f"{changed}=", f"{changed}=another", page.url))
        authorize(page, "1")
        if changed == "nonce":
            give_password(page, PASSWORD)
        expect(page.locator("body")).to_contain_text(complaint)
        assert page.url == f"{url}/account"
        page.keyboard.press("Escape")

    press(page, "Link Hill School")
    authorize(page, "1")
    give_password(page, "a guess")
    expect(page.get_by_role("dialog")).to_contain_text("The password is wrong.")
    give_password(page, PASSWORD)
    linked = region(page, "Linked accounts").get_by_role("listitem")
    expect(linked).to_contain_text("Hill School")
    expect(page.get_by_role("dialog")).to_have_count(0)
    screen(page, "linked-accounts")
    press(linked, "Unlink")
    give_password(page, PASSWORD)
    expect(linked).to_have_count(0)

    provider.stop()
    press(page, "Link Hill School")
    expect(page.locator("#dock")).to_contain_text("Hill School cannot be used just now")


def give_password(page, password):
    field = page.get_by_role("dialog").get_by_label("Password")
    field.fill(password)
    field.press("Enter")
