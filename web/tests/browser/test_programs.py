from playwright.sync_api import expect
from standardwebhooks import Webhook

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, start_game
from config.tests.browser import press, screen
from config.tests.servers import eventually
from notifications.tests.stand_ins import Receiver
from web.tests.browser.people import member, region

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def copied(page, panel):
    """The secret that the panel shows, by way of its Copy button. It is then put away."""
    press(panel, "Copy")
    shown = panel.locator("input[readonly]").input_value()
    eventually(lambda: page.evaluate("navigator.clipboard.readText()") == shown)
    press(panel, "Done")
    assert shown not in page.content()
    return shown


def test_a_programmer_sets_up_a_bot_from_the_account_page(browser, site, request):
    receiver = Receiver()
    request.addfinalizer(receiver.stop)
    url = site.serve(PARLOUR_OUTBOUND_HOSTS="127.0.0.1").url
    page, robot = member(browser, url, "Robbie the very long-winded robot", permissions=CLIPBOARD)
    page.goto("/account")
    page.get_by_text("For programmers").click()

    tokens = region(page, "Personal tokens")
    tokens.get_by_label("Name").fill("<b>laptop")
    tokens.get_by_label("It may").select_option("play")
    tokens.get_by_label("It expires").select_option("30")
    press(tokens, "Make a token")
    expect(tokens).to_contain_text("<b>laptopRead, and play as meNever used. Expires")
    screen(page, "programs-token")
    program = Api(url, token=copied(page, tokens))
    program.send_json("/games", 201, kind="yahtzee")

    hooks = region(page, "Webhooks")
    hooks.get_by_label("URL").fill(f"{receiver.url}/parlour")
    hooks.get_by_label("An invite").uncheck()
    press(hooks, "Add a webhook")
    secret = copied(page, hooks)
    expect(hooks.locator(".owned small")).to_have_text("A game starts · Your turn · A game ends")
    newest = hooks.locator(".deliveries p").first
    receiver.status = 410
    press(hooks, "Send a test")
    expect(newest).to_contain_text("Failed")
    expect(hooks).to_contain_text("Switched off. It answered 410")
    screen(page, "programs-webhook")
    receiver.status = 204
    press(hooks, "Send a test")
    expect(newest).to_have_text("Delivered.")
    expect(page.locator("#announcer")).to_contain_text("The test: Delivered.")
    expect(hooks).not_to_contain_text("Switched off.")
    headers, body = receiver.calls[-1]
    Webhook(secret).verify(body, dict(headers))
    press(hooks, f"Delete {receiver.url}/parlour")
    press(page.get_by_role("dialog"), "Delete")
    expect(hooks).to_contain_text("You have no webhooks.")

    press(page, "Make this a bot account…")
    asking = page.get_by_role("dialog")
    asking.get_by_label("Password").fill("not the password")
    press(asking, "Make it a bot")
    expect(asking.get_by_role("alert")).to_contain_text("password")
    screen(page, "programs-bot")
    asking.get_by_label("Password").fill(PASSWORD)
    press(asking, "Make it a bot")
    expect(page.locator("#account")).to_have_text("[Bot] Robbie the very long-winded robot")

    expect(region(page, "Bot account")).to_contain_text("This is a bot account.")
    page.reload()
    page.get_by_text("For programmers").click()
    expect(tokens).to_contain_text("Last used")
    press(tokens, "Revoke <b>laptop")
    press(asking, "Revoke")
    expect(tokens).to_contain_text("You have no tokens.")
    assert program.get("/me").status_code == 401

    other, ana = member(browser, url)
    other.goto(f"/games/{start_game('yahtzee', robot, ana)}")
    expect(other.locator(".sheet")).to_contain_text("[Bot] Robbie")
    expect(other.get_by_role("columnheader").last).to_have_text("Bot")
    screen(other, "programs-opponent")
