"""A board with no code for undo is right after one: live, after a reload, and once it is over."""

from playwright.sync_api import expect

from config.tests.api import Api, play_to_the_end
from config.tests.browser import press, screen
from config.tests.sockets import Socket
from config.tests.walks import ROOT
from web.tests.browser.people import member, region

EXAMPLE = {
    "PYTHONPATH": str(ROOT / "examples/shut_the_box"),
    "PARLOUR_GAMES": "parlour_shut_the_box",
}


def test_a_step_is_taken_back_on_every_page(browser, site):
    url = site.serve(**EXAMPLE).url
    page, ana = member(browser, url)
    ana = Api(url, token=ana.token, checked=False)  # This process's schema has no such game.
    game = ana.send_json("/games", 201, kind="shut_the_box", public=True)
    tile = game["you"]["legal_actions"][0]["tile"]
    watcher = browser.person(url)
    # With no socket, the second page moves over HTTP.
    offline = page.context.new_page()
    offline.add_init_script(
        "WebSocket = class extends WebSocket { constructor(url) { super(`${url}-no`); } }"
    )
    watcher.goto(f"/games/{game['id']}")

    def expect_score(score, *pages):
        for each in pages:
            expect(each.locator(".player .figure")).to_have_text(str(score))

    for player in (page, offline):
        player.goto(f"/games/{game['id']}")
        press(player, "Got it")
        expect_score(0, player)
        undo = player.get_by_role("button", name="Undo")
        expect(undo).to_have_count(0)
        press(player, f"Shut {tile}")
        expect_score(tile, player, watcher)
        if player is page:
            screen(page, "undo")
        undo.click()
        expect_score(0, player, watcher)
        expect(undo).to_have_count(0)
    expect(watcher.locator(".log li").first).to_have_text("Ana took a step back.")
    expect(page.locator(".log s")).to_have_text([f"You shut {tile}."] * 2)
    with Socket(url) as socket:
        socket.ok("hello", token=ana.token)
        assert socket.ok("undo", game=game["id"], move=1)["seq"] == 2
        assert socket.refused("undo", game=game["id"]) == (409, "cannot_undo")
        assert socket.refused("undo", game=game["id"], move=[]) == (400, "invalid")

    page.close()
    ended = play_to_the_end(game["id"], ana)
    expect(region(offline, "Replay")).to_be_visible()
    expect_score(ended["seats"][0]["score"], offline)
    expect(offline.locator(".log")).not_to_contain_text("step back")
    press(offline, "Verify the dice")
    expect(offline.get_by_text("what you were shown")).to_be_visible()
