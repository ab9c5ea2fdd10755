"""The pages after a game has got a new version."""

from django.core.management import call_command
from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import press, screen
from games.management.commands.new_game import write_package
from tournaments.tests.helpers import organise
from web.tests.browser.people import member


def test_an_old_game_keeps_its_board_and_players_hear_what_no_longer_fits(browser, site):
    write_package(project := site.folder / "race", "race", "Race")
    site.env |= {"PYTHONPATH": str(project), "PARLOUR_GAMES": "parlour_race"}
    server = site.serve()
    page, ana = member(browser, server.url)
    ana = Api(server.url, token=ana.token, checked=False)  # This process's schema lacks the game.
    too_long = {"kind": "race", "options": {"top": 100}}
    game = ana.send_json("/games", 201, kind="race", bots=["easy"], options={"top": 5})["id"]
    invite = ana.send_json("/invites", 201, open_seats=1, **too_long)["id"]
    organise(ana, start=False, **too_long)
    port = server.port
    server.kill()

    call_command("new_version", str(project))
    rules = project / "parlour_race/rules.py"
    rules.write_text(rules.read_text().replace("le=100", "le=50"))
    (project / "parlour_race/static/board.js").write_text("export default {};")
    assert site.serve(PORT=port).url

    page.goto("/")
    card = page.locator("#notice")
    expect(card).to_contain_text("Club night was cancelled.")
    screen(page, "tournament-cancelled-card")
    press(card, "Open")
    expect(page.locator(".progress")).to_contain_text("its options no longer fit the game's rules")
    screen(page, "tournament-outdated")
    page.goto(f"/invites/{invite}")
    expect(page.locator(".table-state")).to_contain_text("no longer fits the game's rules")
    expect(page.locator(".bell")).to_have_accessible_name("Waiting for you: 1")  # Only the game.
    screen(page, "invite-outdated")

    page.goto(f"/games/{game}")
    press(page, "Got it")
    expect(page.locator(".board-race")).to_have_css("display", "grid")
    expect(page.locator("#board button[aria-disabled=false]").first).to_be_visible()
