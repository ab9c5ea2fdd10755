import html
import re
from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import removal
from accounts.models import Report
from accounts.tests.factories import UserFactory
from config.tests.api import Api, at_once, play_to_the_end, start_game
from config.tests.test_admin import page
from core.jobs.registry import jobs
from games.models import Game
from leaderboard.models import Result
from leaderboard.replay import rebuild
from leaderboard.tests.test_boards import beat, board


@pytest.fixture
def moderator(client, db):
    client.user = UserFactory(username="mod", is_staff=True)
    client.user.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(client.user, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    return client


def act(client, row, name, **fields):
    url = page(row).replace("change/", f"act/{name}/")
    return client.post(url, {"reason": "Because", **fields})


def test_an_action_asks_first_needs_a_reason_and_is_audited(moderator, ana):
    assert "act/sign-out/" in moderator.get(page(ana.user)).text
    assert moderator.get(page(ana.user).replace("change/", "act/sign-out/")).status_code == 200
    assert "required" in act(moderator, ana.user, "sign-out", reason="").text
    ana.fetch("/me")
    act(moderator, ana.user, "sign-out")
    assert ana.get("/me").status_code == 401
    entry = LogEntry.objects.get()
    assert (entry.user, entry.change_message) == (
        moderator.user,
        "Sign out everywhere. Reason: Because",
    )


def test_a_ban_ends_games_and_boards_until_it_is_served(moderator, ana, ben):
    beat(ana, ben)
    live = start_game("pig", ana, ben)
    act(moderator, ana.user, "ban", days=2)
    assert (ana.get("/me").status_code, ben.game(live)["seats"][1]["rank"]) == (401, 1)
    for days, listed in [(1, ["ben"]), (3, ["ana", "ben"])]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            jobs()["bans"].drain()
        assert sorted(name for _, name, _ in board()) == listed
    assert (ana.get("/me").status_code, rebuild("pig")) == (401, (0, 0))


def test_unban_and_rename(moderator, ana, ben):
    act(moderator, ana.user, "ban")
    act(moderator, ana.user, "unban")
    assert (
        "<li>That username is taken.</li>"
        in act(moderator, ana.user, "rename", username="ＢＥＮ").text
    )
    act(moderator, ana.user, "rename", username="anna")
    assert ben.fetch("/users/anna")["id"] == str(ana.user.pk)
    assert LogEntry.objects.count() == 3


def test_voiding_leaves_the_boards_as_if_the_game_had_never_been(moderator, ana, ben, cleo):
    beat(ana, ben, "yahtzee")
    beat(ben, cleo, "yahtzee")
    beat(ana, ben)
    cheat = beat(cleo, ana)
    beat(ben, cleo)
    act(moderator, Game.objects.get(pk=cheat), "void")
    assert sorted(board(by="wins")) == sorted(board("yahtzee", by="wins"))
    assert board() != board("yahtzee")
    jobs()["ratings"].drain()
    assert board() == board("yahtzee")
    moves = [
        list(Result.objects.filter(kind=k).order_by("id").values_list("rating_after"))
        for k in ("pig", "yahtzee")
    ]
    assert moves[0] == moves[1]
    assert ana.game(cheat)["end_reason"] == "voided"
    assert "Verified" in moderator.get(page(Game.objects.get(pk=cheat))).text


def test_a_stuck_game_an_invite_and_a_report_are_settled(moderator, ana, ben):
    game = start_game("pig", ana, ben)
    act(moderator, Game.objects.get(), "withdraw", seat=1)
    assert [seat["rank"] for seat in ana.game(game)["seats"]] == [1, 2]
    assert LogEntry.objects.get().change_message == "Withdraw a seat (seat: ben). Reason: Because"
    assert "<td>ben was removed by staff</td><td>rank 1</td>" in moderator.get(page(ana.user)).text
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"])
    act(moderator, ana.user.hosted_invites.get(pk=invite["id"]), "cancel")
    assert ana.fetch(f"/invites/{invite['id']}")["status"] == "cancelled"
    ana.send_json("/reports", 201, username="ben", reason="<i>Stalls</i>", game=game)
    assert "&lt;i&gt;Stalls" in moderator.get(page(ben.user)).text
    assert game in moderator.get(page(Report.objects.get())).text
    act(moderator, Report.objects.get(), "resolve")
    assert Report.objects.values_list("status", "resolution").get() == ("resolved", "Because")


def test_live_hands_need_their_permission_are_logged_and_never_ones_own(moderator, ana, ben):
    game = Game.objects.get(pk=start_game("cucumbers", ana, ben))
    hand = " ".join(map(str, ben.game(game.pk)["state"]["hand"]))
    assert hand not in moderator.get(page(game)).text
    assert hand in act(moderator, game, "hands").text
    assert LogEntry.objects.get().change_message.startswith("Look at the hands")
    group = Group.objects.get()
    group.permissions.remove(group.permissions.get(codename="see_live_hands"))
    assert act(moderator, game, "hands").status_code == 403
    moderator.user.is_superuser = True
    moderator.user.save()
    own = Game.objects.get(pk=start_game("cucumbers", Api.of(moderator.user), ben))
    assert act(moderator, own, "hands").status_code == 403


def test_a_moderator_cannot_edit_users_raise_rights_or_act_on_staff(moderator, ana):
    colleague = Api.new_user(is_staff=True)
    shared = Game.objects.get(pk=beat(ana, colleague))
    attempts = [
        moderator.post(page(moderator.user), {"username": "mod", "is_superuser": "on"}),
        moderator.post(page(ana.user), {"username": "ana", "email": "x@example.org"}),
        moderator.post(f"/admin/accounts/user/{ana.user.pk}/password/"),
        moderator.post(page(Group.objects.get())),
        act(moderator, colleague.user, "ban"),
        act(moderator, shared, "void"),
    ]
    assert {attempt.status_code for attempt in attempts} == {403}


@pytest.mark.parametrize(
    ("kind", "words"),
    [("pig", "ana banked"), ("yahtzee", "Full house"), ("cucumbers", "took the trick.")],
)
def test_a_games_page_reads_plainly_and_checks_the_dice(moderator, ana, ben, kind, words):
    play_to_the_end(start_game(kind, ana, ben), ana, ben)
    game = Game.objects.get()
    text = moderator.get(page(game)).text
    assert (words in text, "Verified" in text, "&quot;type&quot;" in text) == (True, True, False)
    game.log.filter(seq=2).update(events=[])
    assert "FAILED. Entry 2" in moderator.get(page(game)).text


def test_each_figure_on_the_front_page_is_the_length_of_its_list(moderator, ana, ben):
    beat(ana, ben)
    start_game("pig", ana, ben)
    Game.objects.filter(pk=start_game("pig", ana, ben)).update(
        deadline=timezone.now() - timedelta(minutes=1)
    )
    ana.send_json("/reports", 201, username="ben", reason="x")
    figures = re.findall(r'<a href="([^"]+)"><b>(\d+)</b>', moderator.get("/admin/").text)
    listed = [moderator.get(html.unescape(url)).context["cl"].result_count for url, _ in figures]
    assert [int(count) for _, count in figures] == listed == [2, 3, 3, 1, 1, 0, 0, 0, 0]


def test_a_users_page_shows_whom_they_beat(moderator, ana, ben, cleo):
    for winner, loser in [(ana, ben), (ana, ben), (ana, cleo), (cleo, ana)]:
        beat(winner, loser)
    assert re.findall(r">(\w+)</a></td><td>(\d) time", moderator.get(page(ana.user)).text) == [
        ("ben", "2"),
        ("cleo", "1"),
    ]


@pytest.mark.parametrize(
    "listing",
    [
        "games/game",
        "invites/invite",
        "accounts/user",
        "accounts/report",
        "leaderboard/result",
        "leaderboard/standing",
    ],
)
def test_lists_cost_a_fixed_number_of_queries(moderator, ana, listing):
    def queries_after_more_rows():
        for other in (Api.new_user(), Api.new_user()):
            beat(ana, other)
            ana.send_json("/reports", 201, username=other.name, reason="x")
        with CaptureQueriesContext(connection) as queries:
            assert moderator.get(f"/admin/{listing}/").status_code == 200
        return len(queries)

    assert queries_after_more_rows() == queries_after_more_rows()


def test_a_moderator_cannot_win_by_banning_the_opponent(moderator, ana):
    game = start_game("pig", Api.of(moderator.user), ana)
    assert act(moderator, ana.user, "ban").status_code == 403
    ana.resign(game)
    assert act(moderator, ana.user, "ban").status_code == 302


def test_signing_out_everywhere_ends_admin_sessions(moderator):
    Api.of(moderator.user).send_json("/auth/logout", 204, everywhere=True)
    assert moderator.get("/admin/").status_code == 302


def test_removals_that_race_each_other_all_succeed(transactional_db):
    players = [Api.new_user() for _ in range(6)]
    for number, player in enumerate(players):
        start_game(["pig", "yahtzee", "cucumbers"][number % 3], player, players[number - 1])
    removals = zip(players, [removal.ban, removal.erase] * 3, strict=True)
    at_once(*(partial(remove, user=player.user) for player, remove in removals))
    assert (Result.objects.count(), board()) == (12, [])
