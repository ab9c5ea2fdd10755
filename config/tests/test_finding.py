"""How staff find games, users and reports."""

from datetime import timedelta
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import Report, User
from accounts.tests.factories import PASSWORD
from compat.dice import services as dice
from compat.gaas import services as lobby
from compat.gaas.lobby import LobbyCaller
from compat.yahtzee import services as yahtzee
from config.tests.api import Api, start_game
from config.tests.browser import screen
from core.staff.admin import page_of
from games.models import Game
from games.rules import registry
from invites import matchmaker


def found(staff, listing="games/game", **query):
    return list(staff.get(f"/admin/{listing}/", query).context["cl"].result_list)


def test_names_find_the_games_that_all_of_them_played(staff):
    names = ("demo1", "demo10", "Ann", "Ann Lee", "Lee", "Éva 小明")
    people = {name: Api.new_user(name) for name in names}
    pairs = [("demo1", "Ann Lee"), ("demo10", "Ann Lee"), ("Ann", "Lee"), ("demo1", "Éva 小明")]
    games = [start_game("pig", people[a], people[b]) for a, b in pairs]
    for text, wanted in {
        "DEMO1": [0, 3],
        "demo1*": [0, 1, 3],
        "dem": [0, 1, 3],
        "ann  lee": [0, 1],
        "demo1 ann lee": [0],
        "ann lee demo10 last week": [1],
        "ann lee demo10 before 2020": [],
        "ann,lee": [2],
        "“Ann” 'Lee'": [2],
        "éva 小明，demo1": [3],
        '"demo1 demo10': [],
    }.items():
        assert sorted(games.index(str(g.pk)) for g in found(staff, q=text)) == wanted, text


def guest(name):
    return Api.new_user(f"guest-{User.objects.count()}", kind="guest", display_name=name)


def told(staff, text, listing="games/game"):
    return [str(note) for note in staff.get(f"/admin/{listing}/", {"q": text}).context["messages"]]


def test_display_names_and_links_find_games(staff, ana, ben):
    rivals = [ben, *map(guest, ("Otter 42 (guest)", "Café O'Neil", "Ben", "May"))]
    games = [start_game("pig", ana, rival) for rival in rivals]
    invite, otter = Game.objects.get(pk=games[1]).invite, rivals[1].user
    for text, wanted in {
        "ana vs ben": [0],
        '"ana" VS. "ben" today': [0],
        "otter 42 (GUEST)": [1],
        "Otter 42 (guest) against ana last week": [1],
        "otter 42": [1],
        str(otter): [1],
        "CAFÉ": [2],
        "cafe\u0301 o'neil v ana": [2],
        "ben": [0],
        '"ben*"': [0, 3],
        "may": [4],
        "ana and ben between 2020 and today": [0],
        "ana since 4 May 2020": [0, 1, 2, 3, 4],
        f"https://example.com/games/{games[2]}?from={'x' * 200}#log": [2],
        f"Look: example.com/admin/games/game/{games[3]}/change/": [3],
        f"https://example.com/invites/{invite.pk}": [1],
        f"https://example.com{page_of(otter)}": [1],
        "https://example.com/players/b%65n vs ana": [0],
    }.items():
        assert sorted(games.index(str(g.pk)) for g in found(staff, q=text)) == wanted, text
    for text in ("otter 42 (guest)", f"https://example.com/invites/{invite.pk}"):
        assert found(staff, "invites/invite", q=text) == [invite]
    for url in ("/admin/games/game/", page_of(invite.game), page_of(invite), page_of(ana.user)):
        assert f"{otter.username} “Otter 42 (guest)”" in staff.get(url).text


def test_a_search_says_how_it_was_read(staff, ana, ben):
    for name in ("Ana Ben", "Otter"):
        guest(name)
    assert told(staff, "otter vs zed") == [
        "Searched for anybody with the display name “otter”, "
        "together with anybody whose name holds “zed”."
    ]
    assert told(staff, "ana ben") == [
        "Searched for the user ana, together with the user ben. "
        'For the display name “ana ben”, search for "ana ben*".'
    ]
    for text in (f"https://example.com/games/{uuid4()}", str(uuid4()), "https://example.com/watch"):
        assert told(staff, text) == ["That link or id leads to no game."]
    for text in (",", "https://example.com/players/%00"):
        assert told(staff, text) == ["There is no name in that search."]
    assert told(staff, "'O'Neil'") == ["Searched for anybody whose name holds “o'neil”."]


def test_users_and_reports_are_found_by_whole_names(staff, ana, ben):
    anabel = Api.new_user("anabel", email="Bel@example.org").user
    report, _ = (Report.objects.create(user=u, reporter=ben.user) for u in (ana.user, anabel))
    assert found(staff, "accounts/user", q="Ana") == [ana.user]
    assert found(staff, "accounts/user", q="bel@EXAMPLE.org") == [anabel]
    assert found(staff, "accounts/user", q=str(anabel.pk)) == [anabel]
    assert set(found(staff, "accounts/user", q="ana*")) == {ana.user, anabel}
    assert set(found(staff, "accounts/user", q="ana ben")) == {ana.user, ben.user}
    assert found(staff, "accounts/report", q="ben ana") == [report]


@pytest.mark.parametrize(
    ("model", "field"), [(Game, "created_at"), (User, "joined_at"), (Report, "created_at")]
)
def test_each_list_takes_dates_and_says_what_is_wrong(staff, ana, ben, model, field):
    start_game("pig", ana, ben)
    Report.objects.create(user=ana.user, reporter=ben.user)
    old, then = model.objects.first(), timezone.now() - timedelta(days=9)
    model.objects.filter(pk=old.pk).update(**{field: then})
    listing = model._meta.label_lower.replace(".", "/")
    assert found(staff, listing, **{field: f"{then:%d %b %Y}"}) == [old]
    assert old not in found(staff, listing, **{field: "last week"})
    for query, cause in [
        ({field: "3/4/2026"}, "4 March 2026 or 3 April 2026"),
        ({"q": "ana 3/4/2026"}, "4 March 2026 or 3 April 2026"),
        ({field: "<b>"}, "“&lt;b&gt;"),
        ({"q": "x" * 201}, "at most 200 characters"),
        ({"q": "x " * 9}, "at most 8 names"),
    ]:
        answer = staff.get(f"/admin/{listing}/", query)
        assert (answer.text.count(cause), answer.context["cl"].result_count) == (1, 0)


def dice_table(ana, ben):
    tables = [dice.create(user=ana.user, players=[ana.user, ben.user], winning_score=50)]
    key = str(tables[0].pk)
    tables += [dice.restart(key=key, user=ben.user, winning_score=None) for _ in range(2)]
    return key, [table.game for table in tables]


def test_a_dice_id_leads_to_the_current_game_which_links_the_others(staff, ana, ben):
    key, games = dice_table(ana, ben)
    assert found(staff, q=key.upper()) == games[-1:]
    dice.delete(key=key, user=ana.user)
    assert found(staff, table=key) == games[::-1]
    for game in games:
        text = staff.get(page_of(game)).text
        assert all(f'href="{page_of(other)}"' in text for other in games if other != game)
    assert staff.get("/admin/games/game/?table=x").status_code == 302


def test_each_way_in_leaves_its_origin_and_a_migration_infers_it(staff, ana, ben):
    pig = registry.get("pig")
    for user, other in [(ana.user, ben.user), (ben.user, ana.user)]:
        quick = matchmaker.quick_match(user=user, rules=pig, options=pig.options())
        through_yahtzee = yahtzee.invite(user=user, other=other)
    key, at_table = dice_table(ana, ben)
    caller = LobbyCaller(player_id="p", jwt="unused")
    made = {
        "api": [ana.send_json("/games", 201, kind="pig", bots=["easy"])["id"]],
        "invite": [start_game("pig", ana, ben)],
        "quick": [quick.game_id],
        "yahtzee": [through_yahtzee.pk],
        "dice": [game.pk for game in at_table[::-1]],
        "lobby": [lobby.start(caller=caller, room_id="r", nicknames={"p": "P"}).pk],
    }

    def check():
        for origin, keys in made.items():
            assert [str(g.pk) for g in found(staff, origin__exact=origin)] == list(map(str, keys))

    check()
    assert "Quick match" in staff.get(page_of(quick.game)).text
    Game.objects.update(origin="api", table_key=None)
    import_module("games.migrations.0009_origins_of_older_games").fill(apps, None)
    import_module("compat.dice.migrations.0002_origins").fill(apps, None)
    made["invite"] += made.pop("yahtzee")
    check()
    assert found(staff, table=key) == [at_table[2], at_table[0]]


def test_a_live_yahtzee_board_shows_the_kept_dice_and_the_roll(staff, ana, ben):
    key = start_game("yahtzee", ana, ben)
    for player, keep in [(ana, None), (ana, [0, 3]), (ben, None)]:
        player.send_json(f"/games/{key}/moves", action={"type": "roll", "keep": keep})
    game = Game.objects.get()
    faces, text = game.match.state.cards[0].dice, staff.get(page_of(game)).text
    assert f"<th>Kept</th><td>{faces[0]} {faces[3]}</td><td>none</td>" in text
    assert "<th>Roll</th><td>2 of 3</td><td>1 of 3</td>" in text


PREPARE = """
User.objects.get(username="mod").groups.add(Group.objects.get())
User.objects.filter(username="mod").update(is_staff=True)
Game.objects.filter(pk="{old}").update(created_at="2020-03-04T12:00Z")
Report.objects.create(
    user=User.objects.get(username="Ben Lee"),
    reporter=User.objects.get(username="ana"),
    reason="He cheated last week.",
)
"""


def test_a_moderator_settles_a_dispute(browser, site):
    url = site.serve().url
    ana, ben, anabel, _ = (Api.register(url, n) for n in ("ana", "Ben Lee", "anabel", "mod"))
    old, disputed, other = (start_game("pig", host, ben) for host in (ana, ana, anabel))
    ana.resign(disputed)
    assert site.run("shell", "-v0", "-c", PREPARE.format(old=old)).returncode == 0
    page = browser.person(url)
    page.goto("/admin/")
    page.get_by_label("Username").fill("mod")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")

    def follow(name):
        page.get_by_role("link", name=name).first.click()

    def confirm(act):
        follow(act)
        page.get_by_label("Reason").fill("Ben admits it.")
        page.locator(".act [type=submit]").click()
        expect(page.locator(".messagelist")).to_contain_text(f"Done: {act.lower()}.")

    games = page.locator("#result_list tbody th")
    follow("Open reports")
    follow("Report on Ben Lee")
    screen(page, "dispute-report")
    report = page.url
    follow("last week")
    expect(games).to_have_text([f"pig {disputed[:8]}"])
    screen(page, "dispute-games")

    page.get_by_label("Dates").fill("3/4/2020")
    page.keyboard.press("Enter")
    expect(page.locator(".messagelist")).to_contain_text("4 March 2020 or 3 April 2020")
    page.get_by_label("Dates").fill("4 march 2020")
    page.keyboard.press("Enter")
    expect(games).to_have_text([f"pig {old[:8]}"])

    page.goto(report)
    page.locator(".field-user a").click()
    screen(page, "dispute-user")
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name="ana", exact=True))
    row.get_by_role("link", name="games together last week").click()
    expect(games).to_have_text([f"pig {disputed[:8]}"])
    follow(disputed[:8])
    confirm("Void the game")
    screen(page, "dispute-voided")
    assert [ben.game(g)["end_reason"] for g in (old, disputed, other)] == [None, "voided", None]
    page.goto(report)
    confirm("Resolve")
    expect(page.locator(".field-status")).to_contain_text("Resolved")
