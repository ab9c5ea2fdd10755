import uuid

from accounts.tests.factories import PASSWORD
from config.tests.api import Api


def member(browser, url, display_name="Ana", **options):
    """A signed-in page, and an API client for the same user."""
    name = uuid.uuid4().hex[:8]
    body = {"username": name, "password": PASSWORD, "display_name": display_name}
    session = Api(url).send_json("/auth/register", 201, **body)
    client = Api(url, token=session["access"])
    client.name = name
    return browser.person(url, session=session, **options), client


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def status(page):
    return page.locator("#status")
