"""A player with a three-day clock closes the tab, and is still told of her turn."""

import json
import re

import pytest
from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, on_turn, start_game
from config.tests.browser import CHROMIUM, launched, press, screen
from config.tests.servers import eventually
from web.tests.browser.languages import words
from web.tests.browser.people import member, region, status
from web.tests.browser.test_accounts import fill_in

PUSH = "/me/push-subscriptions"
BE_A_GUEST = """async () => {
  const { beSomebody, session } = await import("/static/client/lib/api.js");
  await beSomebody();
  return session.token();
}"""
# Chromium's own subscription would be made with Google.
SUBSCRIBING = """(given) => {
  const subscription = { toJSON: () => given, unsubscribe: async () => delete localStorage.key_ };
  PushManager.prototype.getSubscription = async () => (localStorage.key_ ? subscription : null);
  PushManager.prototype.subscribe = async (options) => {
    localStorage.key_ = options.applicationServerKey;
    return subscription;
  };
}"""
# Notes each notification that Chromium has accepted. Polling its own list can lose a new one.
NOTING = """() => {
  const show = registration.showNotification.bind(registration);
  self.shown = [];
  registration.showNotification = (title, options) =>
    show(title, options).then(() => shown.push([title, options.data]));
}"""
# Only a real tap may open or focus a window, so this notes what the worker asks for.
TAP = """async () => {
  self.notification ??= (await registration.getNotifications())[0];
  return new Promise((resolve) => {
    clients.openWindow = async (url) => resolve(["open", url]);
    WindowClient.prototype.focus = async function () { resolve(["focus", this.url]); };
    const tap = new NotificationEvent("notificationclick", { notification });
    dispatchEvent(Object.assign(tap, { waitUntil() {} }));
  });
}"""


@pytest.fixture
def browser():
    with launched(program=CHROMIUM) as running:
        yield running


@pytest.fixture
def url(site, mail_server):
    return site.serve(
        EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}",
        PARLOUR_MAIL_AFTER="1",
        PARLOUR_OUTBOUND_HOSTS="127.0.0.1",
    ).url


def hold(player, game):
    player.move(game, "hold").raise_for_status()


def first_move(page, ana, ben):
    """Ana holds in a new game with the default clock. Gives the game."""
    game = start_game("pig", ana, ben)
    assert ana.game(game)["turn_seconds"] == 3 * 86400
    if on_turn(game, ana, ben)[0] is ben:
        hold(ben, game)
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    expect(region(page, "Notifications")).to_have_count(0)
    page.get_by_role("button", name="Hold", disabled=False).click()
    expect(status(page)).to_contain_text("Waiting")
    return game


def link_in(mail_server):
    letter = eventually(lambda: mail_server.letters).pop()
    return letter["Subject"], re.search(r"http://[^/]+(\S+)", letter.get_content())[1]


def test_she_is_told_by_mail(browser, url, mail_server):
    page, ana = member(browser, url)
    ben = member(browser, url, "Ben")[1]
    game = first_move(page, ana, ben)
    press(page, "By mail")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Email", exact=True).fill("ana@example.org")
    for password, answer in [("not the password", "alert"), (PASSWORD, "status")]:
        dialog.get_by_label("Current password").fill(password)
        press(dialog, "Turn mail on")
        expect(dialog.get_by_role(answer)).to_be_visible()
    expect(dialog).to_contain_text("sent to ana@example.org")
    press(dialog, "Back to the game")
    expect(region(page, "Notifications")).to_have_count(0)
    assert page.url == f"{url}/games/{game}"
    page.close()

    phone = browser.person(url)
    phone.goto(link_in(mail_server)[1])
    expect(region(phone, "Sign in")).to_contain_text("Sign in to confirm your address.")
    fill_in(region(phone, "Sign in"), ana.name, PASSWORD, "Sign in")
    expect(region(phone, "Notifications")).to_contain_text("Mail goes to ana@example.org.")
    screen(phone, "account-notifications")
    phone.goto("about:blank")

    hold(ben, game)
    subject, link = link_in(mail_server)
    assert (subject, link) == ("Parlour: It is your turn", f"/games/{game}")
    phone.goto(link)
    expect(status(phone)).to_have_text("Your turn")
    phone.goto("/account")
    press(phone, "Turn mail off")
    expect(region(phone, "Notifications")).to_contain_text("Mail is off.")

    first_move(phone, ana, ben)
    press(phone, "No thanks")
    first_move(phone, ana, ben)
    phone.wait_for_load_state("networkidle")
    expect(region(phone, "Notifications")).to_have_count(0)

    # With an address, one tap is enough.
    phone.evaluate("delete localStorage['parlour.offered']")
    first_move(phone, ana, ben)
    press(phone, "By mail")
    expect(phone.locator("#toast")).to_have_text("We will mail you.")


def test_a_guest_on_a_crowded_screen_gets_mail_in_the_pages_language(browser, url, mail_server):
    say, page = words("zh-TW"), browser.person(url, locale="zh-TW", permissions=["notifications"])
    page.goto("/health")
    guest, ben = Api(url, token=page.evaluate(BE_A_GUEST)), member(browser, url, "Ben")[1]
    table = ben.send_json("/invites", 201, kind="yahtzee", open_seats=1)["id"]
    game = guest.send_json(f"/invites/{table}/accept")["game"]
    for kind in ("pig", "cucumbers"):
        guest.send_json("/invites", 201, kind=kind, open_seats=1)
    page.goto(f"/games/{game}")
    page.locator(".tray .large[aria-disabled=false]").click()
    expect(region(page, say("Notifications"))).to_be_visible()
    other = guest.send_json("/invites", 201, kind="pig", to=[ben.name])["id"]
    ben.send_json(f"/invites/{other}/accept")
    expect(page.locator("#notice .strip")).to_have_count(1)
    expect(page.locator("#bar .strip")).to_have_count(2)
    screen(page, "offer")
    page.set_viewport_size({"width": 320, "height": 568})
    assert page.locator("#dock").evaluate("(dock) => dock.scrollHeight - dock.clientHeight") == 0

    press(page, say("By mail"))
    dialog = page.get_by_role("dialog")
    for label, text in [("Email", "mei@example.org"), ("Username", "mei"), ("Password", PASSWORD)]:
        dialog.get_by_label(say(label)).fill(text)
    screen(page, "by-mail")
    press(dialog, say("Turn mail on"))
    press(dialog, say("Back to the game"))
    assert link_in(mail_server)[0] == "請確認你在 Parlour 的電子郵件地址"
    me = guest.fetch("/me")
    assert (me["username"], me["language"], page.url) == ("mei", "zh-hant", f"{url}/games/{game}")


def test_she_is_told_by_push(browser, url, push_service):
    page, ana = member(browser, url, permissions=["notifications"])
    ben, context = member(browser, url, "Ben")[1], page.context
    context.add_init_script(f"({SUBSCRIBING})({json.dumps(push_service.subscription())})")
    game = first_move(page, ana, ben)
    path = f"/games/{game}"
    press(page, "On this device")
    expect(page.locator("#toast")).to_contain_text("This device will tell you.")
    assert ana.fetch("/me")["language"] == "en"
    key, [worker] = page.evaluate("localStorage.key_"), context.service_workers
    page.goto("/health")
    page.close()

    page, registrations = context.new_page(), []
    page.goto("/leaderboards")
    devtools = context.new_cdp_session(page)
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda e: registrations.extend(e["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    [registration, *_] = eventually(lambda: page.title() and registrations)
    assert registration["scopeURL"] == f"{url}/"
    manifest = json.loads(devtools.send("Page.getAppManifest")["data"])
    for icon in manifest["icons"]:
        assert page.request.get(icon["src"]).body()[1:4] == b"PNG"

    hold(ben, game)
    [message] = eventually(push_service.take)
    assert push_service.sender == key

    def deliver(message):
        to = {"origin": url, "registrationId": registration["registrationId"]}
        devtools.send("ServiceWorker.deliverPushMessage", to | {"data": json.dumps(message)})
        return eventually(lambda: worker.evaluate("shown.splice(0)"))

    worker.evaluate(NOTING)
    assert deliver(message) == [["It is your turn", path]]
    assert worker.evaluate(TAP) == ["open", path]
    page.goto(path)
    expect(status(page)).to_have_text("Your turn")
    assert worker.evaluate(TAP) == ["focus", url + path]
    page.bring_to_front()
    worker.evaluate("(message) => notify(message)", message)
    assert worker.evaluate("shown") == [["It is your turn", path]]

    # A new password drops every subscription, and this browser gives its own again.
    page.goto("/account")
    change = region(page, "Change your password")
    change.get_by_label("Current password").fill(PASSWORD)
    change.get_by_label("New password").fill("a brand new phrase")
    press(change, "Change")
    expect(page.locator("#toast")).to_contain_text("Your password is changed")
    assert len(eventually(lambda: page.wait_for_timeout(30) or ana.fetch(PUSH)["results"])) == 1

    # So it does when she signs in again, after signing out everywhere from another device.
    def sign_in_elsewhere():
        tokens = ben.send_json("/auth/login", username=ana.name, password="a brand new phrase")
        return type(ana)(url, token=tokens["access"])

    page.goto("/health")  # An open page would reload by itself, at a moment of its own.
    sign_in_elsewhere().send_json("/auth/logout", 204, everywhere=True)
    elsewhere = sign_in_elsewhere()
    assert elsewhere.fetch(PUSH)["results"] == []
    page.goto("/account", wait_until="commit")
    fill_in(region(page, "Sign in"), ana.name, "a brand new phrase", "Sign in")
    eventually(lambda: page.wait_for_timeout(30) or elsewhere.fetch(PUSH)["results"])

    page.goto("/account")
    expect(region(page, "Notifications")).to_contain_text("Push is on for this device.")
    press(page, "Sign out")
    page.wait_for_url(f"{url}/")
    assert (elsewhere.fetch(PUSH)["results"], page.evaluate("localStorage.key_")) == ([], None)
