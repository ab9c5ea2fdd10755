import pytest

from config.tests.browser import browser_in, chromium_process


@pytest.fixture(scope="package")
def chromium():
    """One for all these tests. While it runs Django refuses queries, so they make none."""
    with chromium_process() as running:
        yield running


@pytest.fixture
def browser(chromium):
    with browser_in(chromium) as own:
        yield own
