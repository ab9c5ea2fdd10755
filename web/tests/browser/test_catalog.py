"""A game's folder is all that there is to it."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import play_out, press, screen, take_a_turn
from config.tests.walks import ROOT
from games.rules import registry
from web.tests.browser.home import choose_way
from web.tests.browser.languages import words
from web.tests.browser.people import member, region

SKIPPED = shutil.ignore_patterns(".*", "data", "docs", "node_modules", "tests")


def copy_pig_as_hog(folder):
    shutil.copytree(ROOT / "games/catalog/pig", folder, ignore=SKIPPED)
    rules = folder / "rules.py"
    rules.write_text(rules.read_text().replace('"pig"', '"hog"').replace('"Pig"', '"Hog"'))


def in_the_catalog(site):
    checkout = shutil.copytree(ROOT, site.folder / "checkout", ignore=SKIPPED)
    copy_pig_as_hog(checkout / "games/catalog/hog")
    return site.start([sys.executable, checkout / "manage.py", "serve"])


def as_a_package(site):
    copy_pig_as_hog(site.folder / "packages/hog")
    (facts := site.folder / "packages/hog-1.dist-info").mkdir()
    (facts / "METADATA").write_text("Metadata-Version: 2.1\nName: hog\nVersion: 1\n")
    (facts / "entry_points.txt").write_text("[parlour.games]\nhog = hog\n")
    return site.serve(PYTHONPATH=str(site.folder / "packages"))


@pytest.mark.parametrize("serve", [in_the_catalog, as_a_package])
def test_a_copied_folder_is_a_new_game_with_its_board_and_bots(browser, site, serve):
    url = serve(site).url
    levels = {kind["kind"]: kind["bot_levels"] for kind in Api(url).everything("/rules")}
    assert levels["hog"] == ["easy", "expert"]
    page = browser.person(url)
    page.goto("/")
    choose_way(page, "Hog", "Bot options…")
    page.get_by_label("Bot level").select_option("expert")
    with page.expect_request(lambda request: request.url.endswith("/api/v1/games")) as start:
        press(page, "Play")
    assert (start.value.post_data_json["kind"], start.value.post_data_json["bots"]) == (
        "hog",
        ["expert"],
    )
    expect(page.locator(".track").first).to_be_visible()
    play_out(page)
    expect(region(page, "Luck and skill")).to_contain_text("Chance at the start")


@pytest.fixture
def spades():
    """Lets `words` find the example's catalogue."""
    game = registry.register_module("parlour_spades")
    yield
    registry.unregister(game)


def test_spades_says_what_to_do_and_why_in_each_language(browser, site, spades):
    url = site.serve(PYTHONPATH=str(ROOT / "examples/spades"), PARLOUR_GAMES="parlour_spades").url
    for locale in ("en-GB", "zh-TW"):
        say = words(locale, "spades")
        page, ana = member(browser, url, locale=locale)
        ana = Api(url, token=ana.token, checked=False)  # This process's schema has no Spades.
        game = ana.send_json("/games", 201, kind="spades", bots=["easy"] * 3, options={"deals": 1})
        page.goto(f"/games/{game['id']}")
        expect(page.get_by_role("dialog")).to_contain_text(say("Spades"))
        screen(page, "spades-how-to-play")
        page.keyboard.press("Escape")
        prompt = page.locator(".spades .prompt")
        expect(prompt).to_have_text(say("How many tricks will you take? Nil promises none."))
        expect(page.locator(".spades .player.active")).to_have_count(1)
        expect(page.locator(".bids button").first).to_be_enabled()
        screen(page, "spades-bidding")
        page.locator(".cards button").first.click(force=True)
        expect(prompt).to_have_text(say("Bid first: how many tricks will you take?"))
        press(page, say("Bid {tricks}", tricks=3))

        playable = page.locator(".cards button[aria-disabled=false]")
        playable.first.wait_for()
        contract = 3 + ana.game(game["id"])["state"]["bids"][2]
        ours = say("Contract {bid} · took {taken}", bid=contract, taken=0)
        expect(page.locator(".contract").first).to_have_text(ours)

        # Play on until some card cannot be played.
        refused = page.locator(".cards button[aria-disabled=true]")
        while not refused.count():
            take_a_turn(page)
            playable.first.wait_for()
        reason = prompt.inner_text()
        refused.first.click(force=True)
        expect(prompt).to_have_text(say("Not that one. {reason}", reason=reason))
        screen(page, "spades-refused")

        playable.first.click()
        expect(page.locator(".badge").first).to_be_visible()
        play_out(page)
        screen(page, "spades-over")


def test_another_players_bid_does_not_move_the_focus_off_yours(browser, site):
    url = site.serve(PYTHONPATH=str(ROOT / "examples/spades"), PARLOUR_GAMES="parlour_spades").url
    (page, ana), (_, ben) = member(browser, url), member(browser, url, "Ben")
    host, guest = (Api(url, token=player.token, checked=False) for player in (ana, ben))
    invite = host.send_json("/invites", 201, kind="spades", to=[ben.name], bots=["easy"] * 2)
    game = guest.send_json(f"/invites/{invite['id']}/accept")["game"]
    page.goto(f"/games/{game}")
    press(page, "Got it")
    four = page.get_by_role("button", name="Bid 4", disabled=False)
    four.focus()
    guest.move(game, guest.game(game)["you"]["legal_actions"][2])
    expect(page.locator(".log")).to_contain_text("Ben seals a bid.")
    expect(four).to_be_focused()
