"""A game's folder is all that there is to it."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import play_out, press
from config.tests.walks import ROOT
from web.tests.browser.people import region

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
    press(region(page, "Hog"), "Bot options…")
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
