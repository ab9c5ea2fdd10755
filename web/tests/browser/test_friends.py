from playwright.sync_api import expect

from config.tests.api import start_game
from config.tests.browser import press, screen
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import member, region


@in_each_language
def test_two_become_friends_and_one_invites_the_other(browser, server, locale):
    t = words(locale)
    page, ana = member(browser, server.url, locale=locale)
    his_page, ben = member(browser, server.url, "Ben", locale=locale)
    page.goto("/")
    his_page.goto(f"/players/{ana.name}")
    press(his_page, t("Add friend"))
    expect(his_page.get_by_role("button", name=t("Withdraw request"))).to_be_visible()
    friends = region(page, t("Friends"))
    press(friends, t("Accept"))
    expect(his_page.get_by_role("button", name=t("Remove friend"))).to_be_visible()
    screen(his_page, f"friend-page-{locale}")

    cleo = member(browser, server.url, "Cleopatra, the queen of all the Nile")[1]
    press(friends, t("Add a friend…"))
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill("nobody-at-all")
    press(dialog, t("Send request"))
    expect(dialog.get_by_role("alert")).to_contain_text("nobody-at-all")
    dialog.get_by_role("textbox").fill(cleo.name)
    press(dialog, t("Send request"))
    expect(friends.get_by_role("listitem").last).to_contain_text(t("Asked"))
    screen(page, f"friends-{locale}")

    press(friends, t("Play with {name}", name="Ben"))
    expect(dialog).to_be_visible()
    screen(page, f"play-with-{locale}")
    dialog.get_by_role("button", name=t("Options for {game}", game="")).first.click()
    expect(dialog.get_by_label(t("Invite by name"))).to_have_value(f"{ben.name}, ")
    press(dialog, t("Cancel"))
    press(friends, t("Play with {name}", name="Ben"))
    dialog.get_by_role("button").first.click()
    page.wait_for_url("**/invites/*")
    [invite] = ben.fetch("/invites", box="received")["results"]
    ana.resign(ben.send_json(f"/invites/{invite['id']}/accept")["game"])

    his_page.goto(f"/leaderboards?kind={invite['kind']}")
    with his_page.expect_response("**/api/v1/leaderboards/*among=friends"):
        his_page.get_by_role("link", name=t("Friends"), exact=True).click()
    screen(his_page, f"friends-board-{locale}")

    page.goto("/account")
    choice = region(page, t("Invites"))
    choice.get_by_role("combobox").select_option("friends")
    press(choice, t("Save"))
    expect(page.get_by_text(t("Your choice of who can invite you is saved."))).to_be_visible()
    assert ana.fetch("/me")["invites_from"] == "friends"


def test_an_opponent_is_asked_after_a_game_and_accepts_under_the_bell(browser, server):
    page, ana = member(browser, server.url)
    his_page, ben = member(browser, server.url, "Ben")
    game = ana.resign(start_game("pig", ana, ben))["id"]
    his_page.goto("/leaderboards")
    page.goto(f"/games/{game}")
    press(region(page, "Friends"), "Add friend")
    press(his_page, "Waiting for you: 1")
    expect(his_page.get_by_role("dialog")).to_contain_text("Ana wants to be your friend.")
    screen(page, "friend-after-game")
    press(his_page, "Accept")
    expect(his_page.get_by_text("Nothing needs you now.")).to_be_visible()
    expect(region(page, "Friends").get_by_role("status")).to_have_text("Friend")
