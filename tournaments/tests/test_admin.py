import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.utils.html import strip_tags

from accounts import removal
from accounts.models import User
from accounts.tests.factories import UserFactory
from config.tests.api import Api
from core.staff.admin import page_of
from games.models import Game
from server.ops.templatetags.staff import headline_figures
from tournaments import services
from tournaments.models import Tournament
from tournaments.record import secret_of_game
from tournaments.tests.helpers import (
    lose,
    organise,
    organise_in_order,
    people,
    play_out,
    swiss_with_a_no_show,
    work,
)

LIST = "/admin/tournaments/tournament/"


@pytest.fixture
def moderator(client, db):
    client.user = UserFactory(username="mod", is_staff=True)
    client.user.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(client.user, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    return client


def act(client, path, name, /, **fields):
    return client.post(f"{LIST}{path[-36:]}/act/{name}/", {"reason": "Spam", **fields})


def test_its_page_shows_each_round_and_games_and_users_lead_to_it(moderator, ana):
    players = people(3)
    play_out(organise_in_order(ana, *players, name="<b>Cup</b>"), *players)
    cup = page_of(Tournament.objects.get())
    games = [page_of(game) for game in Game.objects.order_by("pairing__round")]
    for query, round in (("", 3), ("?round=1", 1), ("?round=99", 3), ("?round=x", 1)):
        page = moderator.get(cup + query)
        assert [game for game in games if game in page.text] == [games[round - 1]]
    assert [(row.points, entrant.user.username) for row, entrant in page.context["standings"]] == [
        (2, "p0"),
        (1, "p1"),
        (0, "p2"),
    ]
    for url in (games[0], page_of(ana.user), page_of(players[0].user), LIST):
        text = moderator.get(url).text
        assert (cup in text, "<b>Cup" in text) == (True, False)


def test_no_secret_shows_while_a_game_is_on(moderator, ana):
    players = people(2)
    path = organise(ana, *players)
    cup, game = Tournament.objects.get(), Game.objects.get()
    act(moderator, path, "cancel")

    def shown():
        text = "".join(moderator.get(url).text for url in (LIST, page_of(cup), page_of(game)))
        return [secret in text for secret in (cup.secret, secret_of_game(cup.secret, 1, 1))]

    assert shown() == [False, False]
    assert moderator.get(f"{LIST}?secret__startswith=0").status_code == 400
    lose(players[0], path)
    assert shown() == [True, True]


def test_a_rename_is_checked_and_audited(moderator, ana):
    path = organise(ana, start=False)
    assert list(act(moderator, path, "rename", name="a\nb").context["form"].errors) == ["name"]
    act(moderator, path, "rename", name=" Cup ")
    assert ana.fetch(path)["name"] == "Cup"
    assert LogEntry.objects.get().change_message == "Rename (from Club night to Cup). Reason: Spam"


def test_a_bulk_cancel_skips_what_is_over_the_staffs_and_ones_own(moderator, ana, ben):
    players = people(2)
    spam, own, over = (organise(ana, *players, start=start) for start in (True, False, True))
    play_out(over, *players)
    staffs = organise(ben, start=False)
    User.objects.filter(pk=ben.user.pk).update(is_staff=True)
    services.join(tournament_id=own[-36:], user=moderator.user)
    paths = (spam, own, over, staffs)
    rows = " ".join(path[-36:] for path in paths)
    moderator.post(f"{LIST}act/cancel/", {"rows": rows, "reason": "Spam"})
    assert [ana.fetch(path)["status"] for path in paths] == [
        "cancelled",
        "open",
        "finished",
        "open",
    ]
    assert list(LogEntry.objects.values_list("object_id", "change_message")) == [
        (spam[-36:], "Cancel the tournament. Reason: Spam")
    ]


def test_it_is_found_by_its_name_its_links_and_its_people(moderator, ana, ben, cleo):
    guest, name = (
        Api.new_user("guest-81b9", kind="guest", display_name="Zoë"),
        "Café a b c d e f g h",
    )
    path = organise(ana, ben, guest, name=name)
    organise(cleo, start=False)
    for text in (
        "CAFÉ",
        "cafe\u0301 a",
        name,
        f"https://example.com{path}?round=1#pairings",
        f"https://example.com/games/{Game.objects.get().pk}",
        path[-36:],
        "ana",
        '"ben"',
        "ana ben today",
        "ZOË vs ben",
    ):
        found = moderator.get(LIST, {"q": text}).context["cl"].result_list
        assert [tournament.name for tournament in found] == [name], text
    games = moderator.get("/admin/games/game/", {"q": f"https://example.com{path}"})
    assert list(games.context["cl"].result_list) == [Game.objects.get()]
    assert "leads to no tournament." in moderator.get(LIST, {"q": "https://example.com/"}).text


def listed(client):
    return sorted(
        each["name"]
        for box in ("open", "running")
        for each in client.everything("/tournaments", box=box)
    )


def test_a_banned_organisers_tournaments_leave_the_list_until_the_unban(moderator, ana, anyone):
    organise(ana, *people(2), name="Spam", public=True)
    removal.ban(user=ana.user)
    assert listed(anyone) == []
    assert "Unlisted while its organiser is banned" in moderator.get(LIST).text
    removal.unban(user=ana.user)
    assert listed(anyone) == ["Spam"]


def test_staff_unlist_many_at_once_and_can_take_it_back(moderator, ana, anyone):
    a, b, _ = (organise(ana, name=name, public=True, start=False) for name in "abc")
    rows = " ".join(path[-36:] for path in (a, b, organise(ana, start=False)))
    done = moderator.post(f"{LIST}act/unlist/", {"rows": rows, "reason": "Spam"})
    assert [why for _, why in done.context["skipped"]] == ["It is private, or already unlisted."]
    assert (listed(anyone), anyone.fetch(a)["status"]) == (["c"], "open")
    act(moderator, b, "relist")
    assert listed(anyone) == ["b", "c"]


def words(page):
    return " ".join(strip_tags(page.text.replace("><", "> <")).split())


def test_a_match_shows_every_game_and_which_were_voided(moderator, ana):
    players = people(2)
    path = organise_in_order(ana, *players, format="knockout", games=3, pause=True)
    play_out(path, *players)
    cup, (first, second) = page_of(Tournament.objects.get()), Game.objects.order_by("created_at")
    moderator.post(f"/admin/games/game/{first.pk}/act/void/", {"reason": "Collusion"})
    removal.ban(user=players[1].user)
    page = moderator.get(cup)
    assert "Knockout; matches of 3 games; a pause between rounds; pig" in words(page)
    assert "1 p0 playing 1 1 0 – p1 banned 2 0 0" in words(page)
    assert "p0: 1 (won 1) p1: 0 (won 0) Game 1 voided" in words(page)
    for game in (first, second):
        assert page_of(game) in page.text
        assert (
            f'{cup}?round=1">Club night</a>, round 1, table 1' in moderator.get(page_of(game)).text
        )
    for url in ("/admin/games/game/", page_of(first), page_of(players[0].user)):
        assert ">voided<" in moderator.get(url).text


def test_a_held_tournament_is_counted_and_can_go_on_as_a_friendly_one(moderator, ana, ben, cleo):
    path = organise_in_order(ana, ana, ben, cleo)
    lose(cleo, path)
    Tournament.objects.update(fingerprints={"2": "of other rules"}, ranked=True)
    work()
    [held] = (f for f in headline_figures(moderator.user) if f["label"] == "Held tournaments")
    assert "It is held, because its rules" in moderator.get(held["url"]).text
    act(moderator, path, "friendly")
    work()
    shown = ana.fetch(path)
    assert (shown["waiting"], shown["ranked"], Game.objects.count()) == (None, False, 2)


def test_only_a_table_that_counts_for_nobody_is_marked_so(moderator, ana):
    def remarks(tournament):
        page = moderator.get(f"{page_of(tournament)}?round=1")
        return [table["remarks"] for table in page.context["tables"]]

    swiss_with_a_no_show(ana)
    assert remarks(Tournament.objects.get()) == [[], []]
    players = [Api.new_user() for _ in range(4)]
    players[3].send_json(f"{organise_in_order(ana, *players)}/leave")
    assert remarks(Tournament.objects.get(format="round_robin")) == [["not counted"], ["playing"]]
