import pytest
from playwright.sync_api import expect

from web.tests.browser.home import choose_way
from web.tests.browser.people import member

pytestmark = pytest.mark.slow


def test_the_dialog_says_whether_the_game_will_be_ranked(browser, server):
    page, _ = member(browser, server.url)
    page.goto("/")
    choose_way(page, "Pig", "Invite…")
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


def test_every_way_to_start_pig_offers_any_one_first(browser, server):
    page, _ = member(browser, server.url)

    def options_sent(path, button, within):
        with page.expect_request(f"**/api/v1/{path}") as sent:
            within.get_by_role("button", name=button, exact=True).click()
        page.wait_for_url(f"**/{path.split('/')[0]}/*")
        return sent.value.post_data_json["options"]

    dialog = page.get_by_role("dialog")
    for path, way in [("games", "Play a bot"), ("invites/quick", "Quick match")]:
        page.goto("/")
        page.get_by_role("button", name="Play Pig").click()
        assert options_sent(path, way, dialog)["bust"] == "any_one"
    for opener, path, button in [
        ("Invite…", "invites", "Create"),
        ("Bot options…", "games", "Play"),
    ]:
        page.goto("/")
        choose_way(page, "Pig", opener)
        assert options_sent(path, button, dialog)["bust"] == "any_one"
    page.goto("/tournaments")
    page.get_by_role("button", name="New tournament").click()
    dialog.get_by_label("Name").fill("Club night")
    dialog.get_by_label("Game").first.select_option("pig")
    assert options_sent("tournaments", "Create", dialog)["bust"] == "any_one"
