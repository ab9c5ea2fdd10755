"""The board of Five Cucumbers: its replay, and the names at a full table."""

import uuid

from playwright.sync_api import expect

from config.tests.api import Api, play_to_the_end, start_game
from config.tests.browser import screen
from web.tests.browser.languages import in_each_language
from web.tests.browser.people import member

# At each moment of the replay: the cards in the hand, and the board's height.
REPLAY = """async (slider) => {
  const moments = [];
  for (let at = 0; at <= Number(slider.max); at++) {
    slider.value = at;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    const board = document.querySelector("#board").getBoundingClientRect();
    const hand = [...document.querySelectorAll("#board .hand b")].map((b) => Number(b.textContent));
    moments.push({ hand, height: Math.round(board.height) });
  }
  return moments;
}"""
CUT_SHORT = """(names) => names
  .filter((name) => name.scrollWidth > name.clientWidth)
  .map((name) => name.textContent)"""


def named(url, display_name):
    """A player with no page."""
    player = Api.register(url, uuid.uuid4().hex[:8])
    assert player.patch("/me", json={"display_name": display_name}).status_code == 200
    return player


def test_the_replay_shows_your_hand_as_it_was_on_a_board_of_one_height(browser, server):
    page, ana = member(browser, server.url, viewport={"width": 320, "height": 568})
    ben = named(server.url, "Ben")
    game = start_game("cucumbers", ana, ben)
    play_to_the_end(game, ana, ben)
    seat = ana.game(game)["you"]["seat"]
    hand, hands = [], []
    for entry in ana.everything(f"/games/{game}/log"):
        for event in entry["events"]:
            if event["type"] == "dealt":
                hand = sorted(event["hand"])
            if event["type"] == "played" and event["seat"] == seat:
                hand.remove(event["card"])
            hands.append(list(hand))

    page.goto(f"/games/{game}")
    moments = page.get_by_role("slider").evaluate(REPLAY)
    assert [moment["hand"] for moment in moments] == hands
    assert len({moment["height"] for moment in moments}) == 1


@in_each_language
def test_no_name_at_a_table_of_six_is_cut_short_on_a_phone(browser, server, locale):
    page, ana = member(browser, server.url, locale=locale, viewport={"width": 320, "height": 568})
    alike = ["Sam", "Sam", "Wilhelmina A. Smithson", "Wilhelmina B. Smithson", "王小明" * 20]
    others = [named(server.url, name) for name in alike]
    page.goto(f"/games/{start_game('cucumbers', ana, *others)}")
    names = page.locator("#board .player .name")
    expect(names).to_have_count(6)
    assert len(set(names.all_inner_texts())) == 6
    assert names.evaluate_all(CUT_SHORT) == []
    screen(page, "six-alike")
