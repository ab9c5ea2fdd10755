import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group

from accounts.models import User
from accounts.tests.factories import UserFactory
from core.staff.admin import page_of
from games.models import Game
from tournaments import services
from tournaments.models import Tournament
from tournaments.record import secret_of_game
from tournaments.tests.helpers import lose, organise, people, play_out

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
    play_out(organise(ana, *players, name="<b>Cup</b>"), *players)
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


def test_it_is_found_by_its_name_its_link_and_its_people(moderator, ana, ben, cleo):
    path = organise(ana, ben, name="Spring cup", start=False)
    organise(cleo, start=False)
    for text in (
        "SPRING c",
        f"https://example.com{path}",
        path[-36:],
        "ana",
        '"ben"',
        "ana ben today",
    ):
        found = moderator.get(LIST, {"q": text}).context["cl"].result_list
        assert [tournament.name for tournament in found] == ["Spring cup"], text
