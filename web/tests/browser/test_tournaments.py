import json
import re
import uuid
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from config.tests.api import Api
from config.tests.browser import Traffic, press, screen
from config.tests.servers import eventually
from tournaments import record
from tournaments.tests.helpers import organise
from web.tests.browser.languages import in_each_language, words
from web.tests.browser.people import member, region, status

IN_PLAY = re.compile("Your turn|Waiting for")
GAME_PAGE = re.compile("/games/")
PHONE, PROJECTOR = {"width": 390, "height": 720}, {"width": 1920, "height": 1080}
VOID = "from games.admin import void; void(Game.objects.get(pk='{}'))"
CUT_OFF = "(node) => node.scrollWidth > node.clientWidth"
LINES = """(nodes) => nodes.map((node) =>
  Math.round(node.clientHeight / parseFloat(getComputedStyle(node).lineHeight)))"""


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
    return {finding.get_attribute("class") for finding in findings.all()}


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


def resign_games(path, players, *, of_round):
    """Those players resign in turn, until that round is over."""

    def is_over():
        for player in players:
            seen = player.fetch(path)
            if seen["round"] == of_round and seen["you"]["game"]:
                player.resign(seen["you"]["game"])
        seen = players[0].fetch(path)
        return seen["round"] > of_round or (seen["round"] == of_round and not seen["games_left"])

    eventually(is_over, 60)


def test_a_club_night_at_tables_with_a_latecomer_a_restart_a_removal_and_a_void(browser, site):
    server = site.serve()
    desk, olga = member(browser, server.url, "Olga", viewport=PROJECTOR)
    players = guests(
        server.url, "Ana", "Ben", "Cleo", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida", "Jo"
    )
    terms = {"kind": "cucumbers", "format": "swiss", "table_size": 4, "rounds": 2, "pause": True}
    path = organise(olga, *players, turn_seconds=600, **terms)
    desk.goto(path)
    expect(region(desk, "Pairings").get_by_role("link", name="Watch")).to_have_count(3)
    expect(desk.get_by_role("button", name="Start round 2")).to_be_disabled()

    phone = browser.person(server.url, viewport=PHONE)
    phone.goto(path)
    expect(region(phone, "Join")).to_contain_text("It has started, but you can still join.")
    phone.get_by_label("Your name").fill("Kim")
    press(phone, "Join")
    own = region(phone, "You")
    expect(own).to_contain_text("You play from the next round.")
    resign_games(path, players, of_round=1)
    expect(own).to_contain_text("The organiser will start the next round.")
    shares = region(desk, "Pairings").locator("li").first.locator("b")
    assert sorted(eventually(shares.all_inner_texts)) == ["0.00", "0.33", "0.67", "1.00"]
    screen(phone, "tournament-tables-paused")
    expect(desk.get_by_role("button", name="Start round 2")).to_be_in_viewport(ratio=1)
    expect(region(desk, "Pairings")).to_be_in_viewport(ratio=1)

    port = server.port
    server.kill()
    assert site.serve(PORT=port).url == olga.root
    press(desk, "Start round 2")
    expect(status(phone)).to_contain_text(IN_PLAY)
    game = phone.url.rpartition("/")[2]
    phone.get_by_role("link", name="Club night").click()
    press(desk, "Remove Ana")
    press(desk.get_by_role("dialog"), "Remove")
    last = region(desk, "Standings").get_by_role("row").last
    expect(last).to_contain_text("–AnaRemoved")
    expect(last).to_be_in_viewport()
    expect(region(desk, "Pairings")).to_be_in_viewport(ratio=1)
    screen(desk, "tournament-tables-organiser")

    resign_games(path, players, of_round=2)
    expect(own).to_contain_text(re.compile(r"You came \w+ of 11"))
    expect(region(desk, "Podium")).to_be_visible()
    assert "Ana" not in region(desk, "Podium").inner_text()
    assert site.run("shell", "-c", VOID.format(game)).returncode == 0
    expect(own).to_contain_text("Staff voided a game of yours in round 2.")
    expect(region(desk, "Pairings").get_by_role("link", name="Voided")).to_have_count(1)
    assert verdicts(phone, "Verify the tournament") == {"passed"}
    screen(phone, "tournament-tables-over")

    with desk.expect_download() as saved:
        press(desk, "Download all the records")
    checked = site.run("verify_game", saved.value.path())
    assert checked.returncode == 0, checked.stderr


def test_a_knockout_of_six_with_matches_of_three_on_a_phone(browser, server):
    say = words("zh-TW")
    page, ana = member(browser, server.url, viewport=PHONE, locale="zh-TW")
    rivals = guests(server.url, "Ben", "Cleo", "Dan", "Eve", "Fay")
    page.goto("/tournaments")
    press(page, say("New tournament"))
    form = page.get_by_role("dialog")
    form.get_by_label(say("Name")).fill("Cup")
    form.locator("[name=kind]").select_option("cucumbers")
    form.locator("[name=table_size]").select_option("4")
    expect(form.locator("[name=games]")).to_have_count(0)
    form.locator("[name=format]").select_option("knockout")
    expect(form.locator("[name=table_size]")).to_have_count(0)
    form.locator("[name=games]").fill("3")
    form.locator("[name=turn_seconds]").select_option("86400")
    press(form, say("Create"))
    expect(page.locator("main h1")).to_have_text("Cup")
    path = page.url.removeprefix(server.url)
    page.goto("/health")
    for player in (ana, *rivals):
        player.send_json(f"{path}/join")
    ana.send_json(f"{path}/start")
    resign_games(path, rivals, of_round=1)
    semi_final = eventually(lambda: ana.fetch(path)["you"]["game"])

    page.goto(f"/games/{semi_final}")
    ana.resign(semi_final)
    expect(page.get_by_role("button", name=say("Next game"))).to_be_visible()
    page.get_by_role("link", name="Cup").click()
    columns = region(page, say("Bracket")).locator("ol")
    expect(columns).to_have_count(3)
    assert [column.locator("li").count() for column in columns.all()] == [4, 2, 1]
    expect(columns.first.get_by_text(say("Bye"))).to_have_count(2)
    screen(page, "tournament-bracket")

    resign_games(path, [ana, *rivals], of_round=2)
    resign_games(path, rivals, of_round=3)
    place = say("You came {place} of {players}.", place="第 3 名", players=6)
    expect(region(page, say("You"))).to_contain_text(place.replace("排 ", "排"))
    winner = columns.last.locator(".won")
    expect(winner.locator("b")).to_have_text("2")
    expect(page.locator(".place-1 .entrant")).to_have_text(winner.locator("bdi").inner_text())
    expect(page.locator(".place-3 .entrant")).to_have_count(2)
    screen(page, "tournament-bracket-over")
    page.set_viewport_size({"width": 320, "height": 568})
    assert page.locator(".podium .figure").evaluate_all(LINES) == [1, 1, 1]


def test_a_tie_break_lifts_no_step_of_the_podium_above_a_better_one(browser, server):
    ana, ben, cleo, dan, eve = players = guests(server.url, "Ana", "Ben", "Cleo", "Dan", "Eve")
    beaten_by = {ben: (ana, eve), cleo: (ana, ben), dan: (ana, ben, cleo), eve: (ana, cleo, dan)}
    path = organise(person(server.url, "Olga"), *players)

    def is_over():
        for loser, winners in beaten_by.items():
            game = loser.fetch(path)["you"]["game"]
            if game and any(winner.fetch(path)["you"]["game"] == game for winner in winners):
                loser.resign(game)
        return ana.fetch(path)["status"] == "finished"

    eventually(is_over, 60)
    page = browser.person(server.url)
    page.goto(path)
    expect(page.locator(".place-3")).to_contain_text("On tie-break")
    screen(page, "tournament-tie-break")
    for size in ({"width": 320, "height": 568}, PHONE, PROJECTOR):
        page.set_viewport_size(size)
        first, second, third = (step.bounding_box() for step in page.locator(".step").all())
        assert first["height"] > second["height"] > third["height"], size


def test_a_large_round_robin_shows_one_players_results_and_asks_nothing_at_rest(browser, server):
    players = guests(server.url, *(f"Player {number}" for number in range(21)))
    path = organise(person(server.url, "Olga"), *players)
    page = browser.person(server.url, hurry=False)
    page.clock.install()
    traffic = Traffic(page)
    page.goto(path)
    expect(region(page, "Standings").get_by_role("rowheader")).to_have_count(21)
    expect(page.locator(".meeting")).to_have_count(0)
    seated = next(player for player in players if player.fetch(path)["you"]["game"])
    press(region(page, "Standings"), seated.fetch("/me")["display_name"])
    results = page.get_by_role("dialog").locator(".result")
    expect(results).to_have_text(["Playing"])
    seated.resign(seated.fetch(path)["you"]["game"])
    expect(results).to_have_text([re.compile("0–1|1–0")])
    screen(page, "tournament-results")

    def is_at_rest():
        """The page's clock runs on in steps, so that the socket's probes are answered."""
        traffic.requests.clear()
        for _ in range(30):
            page.clock.run_for(2500)
        return not traffic.requests

    eventually(is_at_rest)


@in_each_language
def test_a_round_robin_from_its_form_to_its_record(browser, server, locale):
    say = words(locale)
    page, ana = member(browser, server.url, timezone_id="Asia/Tokyo", locale=locale)
    page.goto("/tournaments")
    press(page, say("New tournament"))
    form, day = page.get_by_role("dialog"), (datetime.now(UTC) + timedelta(days=3)).date()
    form.get_by_label(say("Name")).fill("<b>Club</b> night")
    form.locator("[name=format]").select_option("round_robin")
    form.locator("[name=kind]").select_option("pig")
    form.locator("[name='option.winning_score']").fill("50")
    form.locator("[name=turn_seconds]").select_option("600")
    ranked = form.get_by_label(say("Ranked: no guests or bot accounts"))
    ranked.check()
    advice = "A ranked tournament on a short clock needs one, and cannot start sooner."
    expect(form).to_contain_text(say(f"In your local time. {advice}"))
    ranked.uncheck()
    form.get_by_label(say("Wait for me to start each round")).check()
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
    screen(page, "tournament-open")
    press(page, say("Let back in: {name}", name="Dan"))
    expect(region(page, say("Organiser"))).not_to_contain_text("Dan")
    dan.send_json(f"{path}/join")
    press(page, say("Join"))
    expect(entrants).to_have_text(["Ben", "Cleo", "Dan", "Ana"])

    region(page, say("Organiser")).locator(".primary").click()
    expect(page).to_have_url(GAME_PAGE)
    resign_games(path, [ben, cleo, dan], of_round=1)
    press(page, say("Standings"))
    expect(own).to_contain_text(say("The organiser will start the next round."))
    press(page, say("Start round {round}", round=2))
    expect(page).to_have_url(GAME_PAGE)
    page.get_by_role("link", name="<b>Club</b> night").click()
    [pairing] = ana.everything(f"{path}/pairings", round=2, player=ana.fetch("/me")["id"])
    [rival] = {player["display_name"] for player in pairing["players"]} - {"Ana"}
    game_is_on = "Your game of round {round}, against {name}, is on."
    expect(own).to_contain_text(say(game_is_on, round=2, name=rival))
    screen(page, "tournament-playing")
    own.get_by_role("button").last.click()
    expect(page.get_by_role("dialog")).to_contain_text(
        say("This resigns the game that you are playing.")
    )
    page.get_by_role("dialog").locator(".danger").click()

    expect(own).to_contain_text(say("You left this tournament."))
    resign_games(path, [ben, cleo, dan], of_round=2)
    press(page, say("Start round {round}", round=3))
    resign_games(path, [ben, cleo, dan], of_round=3)

    best = ana.everything(f"{path}/standings")[0]["user"]["display_name"]
    expect(page.locator(".place-1")).to_contain_text(best)
    meetings = page.locator(".standings .own .meeting").all_inner_texts()
    assert sorted(meetings) == ["", "0", "0", "1"]
    assert verdicts(page, say("Verify the tournament")) == {"passed"}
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
    assert verdicts(page, "Verify the dice") == {"passed"}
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

    # A hidden page reads nothing, so this one is out of date when Join is pressed.
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    organiser.send_json(f"{path}/start")
    press(page, "Join")
    expect(refusal).to_have_text("This tournament has already started.")
    page.evaluate("delete document.hidden")
    resign_games(path, [ben, cleo, dan], of_round=1)
    expect(region(page, "Pairings")).to_contain_text("Round 2")
    expect(refusal).to_have_text("This tournament has already started.")
    expect(name).to_have_value("Sam")
    expect(page.locator("#account")).to_have_text("Sign in")

    press(page, "Earlier round")
    expect(region(page, "Pairings")).to_contain_text("Round 1")
    resign_games(path, [ben, cleo, dan], of_round=2)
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
    assert not page.locator(".sheets").evaluate(CUT_OFF)
    page.set_viewport_size({"width": 320, "height": 568})
    assert not any(name.evaluate(CUT_OFF) for name in page.locator(".entrant").all())


def test_a_second_sam_is_told_which_name_is_theirs(browser, server):
    path = organise(person(server.url, "Olga"), *guests(server.url, "Sam"), start=False)
    page = join_as_a_guest(browser, server.url, path, "Sam")
    first, own = page.locator(".entrants .entrant").all_inner_texts()
    assert first != own
    expect(region(page, "You")).to_contain_text(f"so you are {own}.")
    screen(page, "tournament-namesake")
