"""Boards that were written to the released manual run unchanged.

`released/` holds two boards byte for byte as revision 3a8c782 had them. Never edit those files.
Their suffix keeps the formatter and the type checker away.
"""

import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import play_out, screen
from config.tests.walks import ROOT
from web.tests.browser.people import member

RULES = {
    "spades": ROOT / "examples/spades/parlour_spades/rules.py",
    "starter": ROOT / "games/starter/parlour_starter/rules.py",
}


def write_package(folder, kind):
    """The game's rules with its released board, and no catalogue."""
    (folder / "static").mkdir(parents=True)
    shutil.copy(RULES[kind], folder / "__init__.py")
    for file in Path(__file__).with_name("released").joinpath(kind).iterdir():
        shutil.copy(file, folder / "static" / file.stem)


def played(browser, url, locale, **terms):
    page, ana = member(browser, url, locale=locale)
    ana = Api(url, token=ana.token, checked=False)  # This process's schema has neither game.
    page.goto(f"/games/{ana.send_json('/games', 201, **terms)['id']}")
    page.locator("#board button[aria-disabled=false]").first.wait_for()
    screen(page, f"released-{terms['kind']}")
    play_out(page)
    return page


def test_released_boards_play_and_keep_their_english_in_any_page(browser, site):
    for kind in RULES:
        write_package(site.folder / f"packages/old_{kind}", kind)
    packages = {"PYTHONPATH": str(site.folder / "packages")}
    url = site.serve(PARLOUR_GAMES="old_spades,old_starter", **packages).url

    page = played(browser, url, "en-GB", kind="starter", bots=["easy"], options={"top": 5})
    expect(page.locator(".board-starter")).to_have_css("display", "grid")
    expect(page.locator(".board-starter .name")).to_have_text(["You", "Easy bot"])

    page = played(browser, url, "zh-TW", kind="spades", bots=["easy"] * 3, options={"deals": 1})
    expect(page.locator("html")).to_have_attribute("lang", "zh-hant")
    expect(page.locator(".spades .compass")).to_have_css("display", "grid")
    expect(page.locator(".spades .south .name")).to_have_text("You")
    log = "\n".join(page.locator(".log li").all_text_contents())
    for sentence in (
        r"You are dealt 13 cards\.",
        r"You bid nil\.",
        r"The bids are nil from you, .+, .+, and .+\.",
        r"You play the \w+ of \w+\.",
        r".+ plays the \w+ of \w+\.",
        r"You and .+ have -?\d+\. .+ and .+ have -?\d+\.",
    ):
        assert re.search(f"^{sentence}$", log, re.MULTILINE), sentence
