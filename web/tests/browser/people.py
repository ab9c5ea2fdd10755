import uuid

from playwright.sync_api import expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api
from config.tests.browser import press

REGISTER = """async (body) => {
  const { session, signIn } = await import("/static/client/lib/api.js");
  await signIn("register", body);
  return session.token();
}"""
EXPIRE = """() => {
  const session = JSON.parse(localStorage.getItem("parlour.session"));
  localStorage.setItem("parlour.session", JSON.stringify({ ...session, access: "expired" }));
}"""


def member(browser, url, display_name="Ana", **options):
    """A signed-in page, and an API client for the same user."""
    name = uuid.uuid4().hex[:8]
    body = {"username": name, "password": PASSWORD, "display_name": display_name}
    page = browser.person(url, **options)
    page.goto("/health")
    client = Api(url, token=page.evaluate(REGISTER, body))
    client.name = name
    return page, client


def fill_in(scope, username, password, button):
    scope.locator("[name=username]").fill(username)
    scope.locator("[name=password]").fill(password)
    press(scope, button)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def status(page):
    return page.locator("#status")


def solo(browser, url, **options):
    page, ana = member(browser, url, **options)
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    page.goto(f"/games/{game}")
    expect(status(page)).to_have_text("Your turn")
    return page, ana, game


def rolls_left(page, count):
    return page.get_by_role("button", name=f"Roll ({count} left)", disabled=False)
