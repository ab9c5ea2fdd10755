import os
from pathlib import Path

import pytest

from accounts.tests.factories import PASSWORD
from config.tests.api import Api
from config.tests.browser import HURRY, TAUGHT, covered, play_out
from config.tests.firefox import firefox_tab
from config.tests.servers import eventually
from web.tests.browser.people import REGISTER

COUNT = "(selector) => document.querySelectorAll(selector).length"


@pytest.mark.browser
def test_a_game_is_played_to_its_end_in_firefox(server, tmp_path):
    with firefox_tab(tmp_path) as tab:
        tab.add_init_script(HURRY + TAUGHT)
        tab.set_viewport_size({"width": 390, "height": 720})
        tab.goto(f"{server.url}/leaderboards")
        fox = Api(
            server.url, token=tab.evaluate(REGISTER, {"username": "fox", "password": PASSWORD})
        )
        game = fox.send_json("/games", 201, kind="yahtzee", bots=["easy"])["id"]
        tab.goto(f"{server.url}/games/{game}")
        tab.click(".tray .large[aria-disabled=false]")
        eventually(lambda: tab.evaluate(COUNT, ".offer[aria-disabled=false]"))
        assert covered(tab) == []
        if folder := os.environ.get("PARLOUR_SCREENSHOTS"):
            tab.screenshot(Path(folder, "firefox.png"))
        play_out(tab)
        assert fox.game(game)["end_reason"] == "completed"
        tab.click("[aria-label='Fair dice'] button")
        eventually(lambda: tab.evaluate(COUNT, ".findings .passed") == 3)
