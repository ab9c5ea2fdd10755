import json
import re
import uuid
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
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import member, region, status

IN_PLAY = re.compile("Your turn|Waiting for")
GAME_PAGE = re.compile("/games/")
CUT_OFF = "(node) => node.scrollWidth > node.clientWidth"


def join_as_a_guest(browser, url, path, name):
    page = browser.person(url)
    page.goto(path)
    page.get_by_label("Your name").fill(name)
    press(page, "Join")
    expect(region(page, "You")).to_contain_text("You are in.")
    return page


def verdicts(page, button):
    press(page, button)
    findings = page.locator(".findings li")
    expect(findings.first).to_be_visible()
    return [finding.get_attribute("class") for finding in findings.all()]


def person(url, display_name):
    """An API client for a new member."""
    client = Api.register(url, uuid.uuid4().hex[:8])
    client.patch("/me", json={"display_name": display_name}).raise_for_status()
    return client


def guests(url, *names):
    """An API client for each new guest."""
    clients = []
    for name in names:
        made = Api(url).send_json("/auth/guest", 201, display_name=name)
        clients.append(Api(url, token=made["access"]))
        clients[-1].name, clients[-1].mark = (
            made["user"]["username"],
            made["user"]["id"][-4:].upper(),
        )
    return clients


def go_offline_as_it_leaves(page):
    """Cuts the network at the moment that the page next checks that it may go to another."""

    def cut(route):
        if route.request.method != "HEAD":
            route.fallback()
            return
        page.context.set_offline(True)
        route.abort()
        page.unroute("**/icon.svg")

    page.route("**/icon.svg", cut)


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
    assert verdicts(pages[0], "Verify the tournament") == ["passed"] * 5
    screen(pages[0], "tournament-swiss")


@in_each_language
def test_a_round_robin_from_its_form_to_its_record(browser, server, locale):
    say = words(locale)
    page, ana = member(browser, server.url, timezone_id="Asia/Tokyo", locale=locale)
    page.goto("/tournaments")
    press(page, say("New tournament"))
    form, day = page.get_by_role("dialog"), (datetime.now(UTC) + timedelta(days=3)).date()
    form.get_by_label(say("Name")).fill("<b>Club</b> night")
    form.get_by_label(say("Format")).select_option("round_robin")
    form.locator("[name=kind]").select_option("pig")
    form.locator("[name='option.winning_score']").fill("50")
    form.locator("[name=turn_seconds]").select_option("600")
    ranked = form.get_by_label(say("Ranked: no guests or bot accounts"))
    ranked.check()
    advice = "A ranked tournament on a short clock needs one, and cannot start sooner."
    expect(form).to_contain_text(say(f"In your local time. {advice}"))
    ranked.uncheck()
    form.get_by_label(say("Starting time")).fill(f"{day}T19:30")
    screen(page, "tournament-form")
    press(form, say("Create"))
    expect(page.locator("main h1")).to_have_text("<b>Club</b> night")
    path = page.url.removeprefix(server.url)
    made = ana.fetch(path)
    assert (made["starts_at"], made["options"]["winning_score"]) == (f"{day}T10:30:00Z", 50)

    ben, cleo, dan = (person(server.url, name) for name in ("Ben", "Cleo", "Dan"))
    for player in (ben, cleo, dan):
        player.send_json(f"{path}/join")
    entrants, own = page.locator(".entrants .entrant"), region(page, say("You"))
    press(page, say("Remove {name}", name="Dan"))
    press(page.get_by_role("dialog"), say("Remove"))
    expect(entrants).to_have_text(["Ben", "Cleo"])
    press(page, say("Join"))
    expect(entrants).to_have_text(["Ben", "Cleo", "Ana"])
    screen(page, "tournament-open")

    # Of three, the last to join meets the second, has the bye, and then meets the first.
    region(page, say("Organiser")).locator(".primary").click()
    expect(page).to_have_url(GAME_PAGE)
    cleo.resign(page.url.rpartition("/")[2])
    press(page, say("Standings"))
    expect(own).to_contain_text(say("You have a bye in round {round}.", round=2))
    screen(page, "tournament-bye")
    ben.resign(eventually(lambda: ben.fetch(path)["you"]["game"]))
    page.get_by_role("link", name="<b>Club</b> night").click()
    game_is_on = "Your game of round {round}, against {name}, is on."
    expect(own).to_contain_text(say(game_is_on, round=3, name="Ben"))
    screen(page, "tournament-playing")
    own.get_by_role("button").last.click()
    expect(page.get_by_role("dialog")).to_contain_text(
        say("This resigns the game that you are playing.")
    )
    page.get_by_role("dialog").locator(".danger").click()

    shared = "1stShared, 1 point" if locale == "en-GB" else "第 1 名並列，1 分"
    expect(region(page, say("Podium"))).to_contain_text(shared)
    expect(own).to_contain_text(say("You left this tournament."))
    row = region(page, say("Standings")).get_by_role("row").last
    expect(row.get_by_role("cell")).to_have_text(["1", "1", "1", "0", "1", ""])
    assert verdicts(page, say("Verify the tournament")) == ["passed"] * 5
    screen(page, "tournament-podium")
    with page.expect_download() as saved:
        press(page, say("Download the record"))
    assert len(record.verify(json.loads(saved.value.path().read_text())).pairings) == 6
    command = f"parlour verify_game {saved.value.suggested_filename}"
    expect(page.locator("main")).to_contain_text(command)

    page.goto("/tournaments")
    expect(page.get_by_role("link", name="<b>Club</b> night")).to_contain_text(say("Finished"))
    screen(page, "tournament-list")


def test_each_hop_to_a_game_waits_out_an_outage(browser, server):
    page, ana = member(browser, server.url)
    rivals = guests(server.url, "Ben", "Cleo", "Dan")
    path = organise(ana, *rivals, start=False, turn_seconds=600)
    connection = page.locator("#connection")

    def finish_round():
        for rival in rivals:
            if game := rival.fetch(path)["you"]["game"]:
                rival.resign(game)

    def arrive_after_the_outage():
        expect(connection).to_contain_text("Connection lost")
        page.context.set_offline(False)
        game = ana.fetch(path)["you"]["game"]
        expect(page).to_have_url(f"/games/{game}")
        expect(status(page)).to_contain_text(IN_PLAY)

    page.goto(path)
    press(page, "Join")
    go_offline_as_it_leaves(page)
    press(page, "Start")
    arrive_after_the_outage()
    first = page.url
    expect(page.get_by_role("button", name="Resign")).to_be_visible()
    expect(page.get_by_role("button", name="Hint")).to_have_count(0)
    go_offline_as_it_leaves(page)
    finish_round()
    arrive_after_the_outage()
    assert page.url != first

    ana.delete(path).raise_for_status()
    page.goto(first)
    expect(status(page)).to_have_text("You win!")
    assert verdicts(page, "Verify the dice") == ["passed"] * 4
    expect(page.get_by_role("button", name="Rematch")).to_have_count(0)
    screen(page, "tournament-game")


def test_a_visitors_page_reconnects_as_it_loads_and_afterwards(browser, server):
    organiser = person(server.url, "Olga")
    path = organise(organiser, start=False)
    page = browser.person(server.url)
    connection = page.locator("#connection")
    page.route("**/standings?*", lambda route: route.abort())
    page.goto(path)
    expect(connection).to_contain_text("Connection lost")
    page.unroute("**/standings?*")
    expect(region(page, "Players")).to_contain_text("0 joined.")
    expect(connection).to_be_empty()

    page.context.set_offline(True)
    expect(connection).to_contain_text("Connection lost")
    organiser.send_json(f"{path}/join")
    page.context.set_offline(False)
    expect(region(page, "Players")).to_contain_text("1 joined.")
    expect(connection).to_be_empty()


def test_a_refused_join_makes_no_guest_and_outlasts_the_news(browser, server):
    organiser, (ben, cleo, dan) = (
        person(server.url, "Olga"),
        guests(server.url, "Ben", "Cleo", "Dan"),
    )
    path = organise(organiser, ben, cleo, start=False)
    page = browser.person(server.url)
    page.goto(path)
    name, refusal = page.get_by_label("Your name"), region(page, "Join").get_by_role("alert")
    name.fill("Sam")
    dan.send_json(f"{path}/join")
    expect(region(page, "Players")).to_contain_text("3 joined.")
    expect(name).to_be_focused()

    # A hidden page does not poll, so this one is out of date when Join is pressed.
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    organiser.send_json(f"{path}/start")
    press(page, "Join")
    expect(refusal).to_have_text("This tournament has already started.")
    page.evaluate("delete document.hidden")
    cleo.resign(cleo.fetch(path)["you"]["game"])
    expect(region(page, "Pairings")).to_contain_text("Round 2")
    expect(refusal).to_have_text("This tournament has already started.")
    expect(name).to_have_value("Sam")
    expect(page.locator("#account")).to_have_text("Sign in")

    press(page, "Earlier round")
    expect(region(page, "Pairings")).to_contain_text("Round 1")
    ben.resign(eventually(lambda: ben.fetch(path)["you"]["game"]))
    expect(page.locator(".stage")).to_contain_text("Round 3 of 3")
    expect(region(page, "Pairings")).to_contain_text("Round 1")


def test_the_organisers_buttons_keep_their_meaning_as_players_come_and_go(browser, server):
    page, ana = member(browser, server.url, viewport={"width": 390, "height": 720})
    ben, cleo, dan = guests(server.url, "Ben", "Cleo", "Dan")
    path = organise(ana, ben, start=False, name="W" * 80)
    page.goto(path)
    entrants, start = page.locator(".entrants .entrant"), page.get_by_role("button", name="Start")
    place = start.bounding_box()
    cleo.send_json(f"{path}/join")
    expect(entrants).to_have_text(["Ben", "Cleo"])
    assert start.bounding_box() == place
    screen(page, "tournament-long-title")

    page.get_by_role("button", name="Remove Cleo").focus()
    ben.send_json(f"{path}/leave")
    dan.send_json(f"{path}/join")
    ben.send_json(f"{path}/join")
    expect(entrants).to_have_text(["Cleo", "Dan", "Ben"])
    page.keyboard.press("Enter")
    press(page.get_by_role("dialog", name="Remove Cleo?"), "Remove")
    expect(entrants).to_have_text(["Dan", "Ben"])

    # Dan's button is under the pointer until Ben's takes its place. That one must be deaf at first.
    page.evaluate("""() => new MutationObserver(([{ target }]) => {
      window.deaf ??= getComputedStyle(target.querySelector("button")).pointerEvents === "none";
    }).observe(document.querySelector(".entrants"), { childList: true })""")
    dan.send_json(f"{path}/leave")
    expect(entrants).to_have_text(["Ben"])
    assert page.evaluate("window.deaf") is True


def test_twelve_with_namesakes_and_long_names_fit_and_are_told_apart(browser, server):
    page, ana = member(browser, server.url, "W" * 64, viewport={"width": 1280, "height": 720})
    others = [
        "Bartholomew Featherstone",
        "Maria Fernanda Oliveira",
        "陳怡君",
        "M" * 64,
        "",
        "",
        "Cleo",
        "Dan",
        "Eve",
    ]
    sam, *players = guests(server.url, "Sam", "Sam", *others)
    member_sam = person(server.url, "Sam")
    path = organise(ana, sam, *players, member_sam, start=False, public=True)
    sams = sorted(f"Sam ({mark})" for mark in (sam.mark, players[0].mark, member_sam.name))

    def sams_in(name):
        return sorted(region(page, name).locator(".entrant", has_text="Sam").all_inner_texts())

    page.goto(path)
    expect(region(page, "Players")).to_contain_text("12 joined.")
    assert sams_in("Players") == sams
    screen(page, "tournament-twelve-open")
    press(page, "Start")
    expect(region(page, "Pairings").get_by_role("link", name="Watch")).to_have_count(6)
    assert (sams_in("Standings"), sams_in("Pairings")) == (sams, sams)
    screen(page, "tournament-twelve")
    expect(page.locator(".standings")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 320, "height": 568})
    assert not any(name.evaluate(CUT_OFF) for name in page.locator(".entrant").all())


def test_a_second_sam_is_told_which_name_is_theirs(browser, server):
    path = organise(person(server.url, "Olga"), *guests(server.url, "Sam"), start=False)
    page = join_as_a_guest(browser, server.url, path, "Sam")
    first, own = page.locator(".entrants .entrant").all_inner_texts()
    assert first != own
    expect(region(page, "You")).to_contain_text(f"so you are {own}.")
    screen(page, "tournament-namesake")
