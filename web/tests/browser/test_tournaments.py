import json
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from playwright.sync_api import Error, expect

from accounts.tests.factories import PASSWORD
from config.tests.api import Api
from config.tests.browser import press, screen, take_a_turn
from config.tests.servers import eventually
from config.tests.walks import start_the_guides_bot
from tournaments import record
from tournaments.tests.helpers import organise
from web.tests.browser.people import member, region, status

IN_PLAY = re.compile("Your turn|Waiting for")


def join_as_a_guest(browser, url, path, name):
    page = browser.person(url)
    page.goto(path)
    page.get_by_label("Your name").fill(name)
    press(page, "Join")
    expect(region(page, "You")).to_contain_text("You are in.")
    return page


def verdicts(page, what):
    press(page, f"Verify the {what}")
    marks = region(page, "Fair dice").get_by_role("img")
    expect(marks.first).to_be_visible()
    return [mark.get_attribute("aria-label") for mark in marks.all()]


def test_a_swiss_reaches_its_podium_by_itself_despite_a_no_show_and_a_kill(browser, site):
    server = site.serve()
    organiser, absent = (Api.register(server.url, name) for name in ("organiser", "absent"))
    bots = [Api.register(server.url, f"bot{number}") for number in range(5)]
    for bot in bots:
        bot.send_json("/me/bot", password=PASSWORD)
        start_the_guides_bot(site, server.url, bot.program("play").token)
    # The clock leaves a slow browser time to load. The target is too far for one turn to reach.
    terms = {"format": "swiss", "turn_seconds": 30, "options": {"winning_score": 80}}
    path = organise(organiser, absent, *bots, start=False, public=True, **terms)
    pages = [join_as_a_guest(browser, server.url, path, name) for name in ("Ana", "Ben")]
    projector = browser.person(server.url, viewport={"width": 1920, "height": 1080})
    projector.goto(path)
    expect(region(projector, "Players")).to_contain_text("8 joined.")

    organiser.send_json(f"{path}/start")
    for page in pages:
        expect(status(page)).to_contain_text(IN_PLAY)
    port = server.port
    server.kill()
    assert site.serve(PORT=port).url == organiser.root

    def play():
        for page in pages:
            # A page that is on its way to the next round cannot be asked.
            with suppress(Error):
                take_a_turn(page)
        return region(projector, "Podium").is_visible()

    eventually(play, 400)
    rows, ended = organiser.everything(f"{path}/standings"), organiser.fetch(path)
    assert (ended["round"], ended["end_reason"]) == (3, "completed")
    withdrawn = {row["user"]["username"]: row["withdrawn"] for row in rows if row["withdrawn"]}
    assert withdrawn == {"absent": "timed_out"}
    endings = [
        (organiser.game(pairing["game"])["end_reason"], "absent" in str(pairing["players"]))
        for pairing in organiser.everything(f"{path}/pairings")
        if pairing["game"]
    ]
    assert sorted(endings) == [("completed", False)] * 9 + [("timed_out", True)] * 2
    expect(region(projector, "Podium")).to_contain_text(rows[0]["user"]["display_name"])
    expect(region(projector, "Standings").get_by_role("row").last).to_be_in_viewport()

    press(pages[0], "Standings")
    expect(region(pages[0], "You")).to_contain_text(re.compile(r"You came \w+ of 8"))
    assert verdicts(pages[0], "tournament") == ["passed"] * 5
    screen(pages[0], "tournament-swiss")


def test_a_round_robin_from_its_form_to_its_record(browser, server):
    page, ana = member(browser, server.url, timezone_id="Asia/Tokyo")
    page.goto("/tournaments")
    press(page, "New tournament")
    form, day = page.get_by_role("dialog"), (datetime.now(UTC) + timedelta(days=3)).date()
    form.get_by_label("Name").fill("<b>Club</b> night")
    form.get_by_label("Format").select_option("round_robin")
    form.locator("[name=kind]").select_option("pig")
    form.get_by_label("Winning score").fill("50")
    form.get_by_label("Time for a move").select_option("10 minutes")
    form.get_by_label("Ranked: no guests").check()
    expect(form).to_contain_text("A ranked tournament on a short clock needs one")
    form.get_by_label("Ranked: no guests").uncheck()
    form.get_by_label("Starting time").fill(f"{day}T19:30")
    screen(page, "tournament-form")
    press(form, "Create")
    expect(page.locator("main h1")).to_have_text("<b>Club</b> night")
    path = page.url.removeprefix(server.url)
    made = ana.fetch(path)
    assert (made["starts_at"], made["options"]["winning_score"]) == (f"{day}T10:30:00Z", 50)

    ben, cleo, dan = (Api.register(server.url, name) for name in ("ben", "cleo", "dan"))
    for player in (ben, cleo, dan):
        player.send_json(f"{path}/join")
    press(page, "Remove dan")
    press(page.get_by_role("dialog"), "Remove")
    expect(region(page, "Players")).to_contain_text("2 joined.")
    press(page, "Join")
    expect(region(page, "Players")).to_contain_text("3 joined.")
    screen(page, "tournament-open")

    # Of three, the last to join meets the second, then the first, and then has the bye.
    press(page, "Start")
    expect(status(page)).to_contain_text(IN_PLAY)
    expect(page.get_by_role("button", name="Resign")).to_be_visible()
    expect(page.get_by_role("button", name="Hint")).to_have_count(0)
    first = page.url
    cleo.resign(first.rpartition("/")[2])
    expect(status(page)).to_have_text("You win!")
    press(page, "Standings")
    expect(region(page, "You")).to_contain_text("You have a bye in round 2.")
    screen(page, "tournament-bye")
    ben.resign(eventually(lambda: ben.fetch(path)["you"]["game"]))
    expect(status(page)).to_contain_text(IN_PLAY)
    page.get_by_role("link", name="<b>Club</b> night").click()
    expect(region(page, "You")).to_contain_text("Your game of round 3, against ben, is on.")
    screen(page, "tournament-playing")
    press(page, "Leave")
    expect(page.get_by_role("dialog")).to_contain_text("This resigns the game")
    press(page.get_by_role("dialog"), "Leave")

    expect(region(page, "Podium")).to_contain_text("1stShared, 1 point")
    expect(region(page, "You")).to_contain_text("You left this tournament.")
    own = region(page, "Standings").get_by_role("row").last
    expect(own.get_by_role("cell")).to_have_text(["1", "1", "1", "0", "1", ""])
    assert verdicts(page, "tournament") == ["passed"] * 5
    screen(page, "tournament-podium")
    with page.expect_download() as saved:
        press(page, "Download the record")
    assert len(record.verify(json.loads(saved.value.path().read_text())).pairings) == 6

    page.goto(first)
    assert verdicts(page, "dice") == ["passed"] * 4
    expect(page.get_by_role("button", name="Rematch")).to_have_count(0)
    screen(page, "tournament-game")
