import pytest
from playwright.sync_api import expect

from games.tests.browser.people import member

pytestmark = pytest.mark.slow


def test_the_dialog_says_whether_the_game_will_be_ranked(browser, server):
    page, _ = member(browser, server.url)
    page.goto("/")
    page.get_by_role("region", name="Pig").get_by_role("button", name="Invite…").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Ranked, unless a guest sits down.")
    expect(dialog).not_to_contain_text("A casual game")
    dialog.get_by_label("Winning score").fill("50")
    expect(dialog).to_contain_text("Unranked. Games with these options are never ranked.")
    dialog.get_by_label("Winning score").fill("100")
    dialog.get_by_label("Ranked").select_option("false")
    expect(dialog).to_contain_text("Unranked. It is a friendly game.")
    dialog.get_by_role("button", name="Create").click()
    page.wait_for_url("**/invites/*")
    expect(page.get_by_role("main")).to_contain_text("Unranked. It is a friendly game.")
