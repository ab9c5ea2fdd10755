"""Staff's actions on many rows, and what staff are told when an action is barred."""

from datetime import timedelta
from functools import partial
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.test import Client
from django.utils import timezone

from accounts.models import Report, User
from config.tests.api import Api, at_once, start_game
from config.tests.test_admin import page
from config.tests.test_moderation import act, moderator  # noqa: F401
from core.staff.admin import MAX_ROWS
from games.models import Game
from invites.models import Invite

USERS = "/admin/accounts/user/"


@pytest.fixture
def mod(moderator):  # noqa: F811
    return moderator


def submit(client, url, **fields):
    """Encoded as a browser does it, so that the limits on a request count the same."""
    return client.post(url, urlencode(fields, doseq=True), "application/x-www-form-urlencoded")


def tick(client, name, rows, query="", **fields):
    listing = page(rows[0]).split(str(rows[0].pk))[0] + query
    keys = [row.pk for row in rows]
    return submit(client, listing, action=name, index=0, _selected_action=keys, **fields)


def confirm(client, asked, **fields):
    fields = {"rows": asked.context["keys"], "reason": "Spam", **fields}
    return submit(client, asked.context["target"], **fields)


def skipped(answer):
    return {str(row): why for row, why in answer.context["skipped"]}


def history(row):
    entries = LogEntry.objects.filter(object_id=row.pk).order_by("pk")
    return [entry.change_message for entry in entries]


def report(reporter, about):
    return Report.objects.create(reporter=reporter.user, user=about.user, reason="x")


def test_a_bulk_ban_asks_first_follows_the_rules_and_names_whom_it_skips(mod, ana, ben, cleo):
    Api.new_user("colleague", is_staff=True)
    start_game("pig", Api.of(mod.user), cleo)
    asked = tick(mod, "ban", list(User.objects.all()))
    barred = {
        "mod": "You cannot ban yourself.",
        "colleague": "Only a superuser may act on staff.",
        "cleo": "You are playing a ranked game against them.",
    }
    assert (set(asked.context["done"]), skipped(asked)) == ({ana.user, ben.user}, barred)
    assert "required" in confirm(mod, asked, reason=" ").text
    assert not User.objects.filter(is_active=False).exists()
    act(mod, ben.user, "ban")
    answer = confirm(mod, asked, days=3)
    assert skipped(answer) == barred | {
        "ben": "They are already banned, or their account is deleted."
    }
    assert set(User.objects.filter(is_active=False)) == {ana.user, ben.user}
    assert (history(ana.user), LogEntry.objects.count()) == (["Ban (days: 3). Reason: Spam"], 2)


def test_the_other_bulk_actions(mod, ana, ben, cleo):
    def run(name, rows):
        before = LogEntry.objects.count()
        assert skipped(confirm(mod, tick(mod, name, list(rows)))) == {}
        assert LogEntry.objects.count() == before + 2

    for host in (ana, ben):
        start_game("pig", host, cleo)
        host.send_json("/invites", 201, kind="yahtzee", to=["cleo"])
        report(cleo, host)
    run("void", Game.objects.all())
    assert {game.end_reason for game in Game.objects.all()} == {"voided"}
    run("cancel", Invite.objects.filter(status="pending"))
    assert Invite.objects.filter(status="cancelled").count() == 2
    run("resolve", Report.objects.all())
    assert set(Report.objects.values_list("status", "resolution")) == {("resolved", "Spam")}
    run("sign-out", [ana.user, ben.user])
    assert [each.get("/me").status_code for each in (ana, ben, cleo)] == [401, 401, 200]
    run("ban", [ana.user, ben.user])
    run("unban", [ana.user, ben.user])
    assert not User.objects.filter(is_active=False).exists()


def test_a_thousand_rows_fit_and_select_all_stops_there(mod):
    names = [f"spam{number}" for number in range(MAX_ROWS + 1)]
    users = User.objects.bulk_create(User(username=name, username_key=name) for name in names)
    ticked = tick(mod, "unban", users[:MAX_ROWS], select_across=0, csrfmiddlewaretoken="x" * 64)
    assert (len(skipped(ticked)), "only the first" in ticked.text) == (MAX_ROWS, False)
    everybody = tick(mod, "unban", users[:100], "?q=spam", select_across=1)
    assert (len(skipped(everybody)), "only the first" in everybody.text) == (MAX_ROWS, True)
    # The longest reason there can be, and one more letter, so that the rows are only read.
    again = confirm(mod, everybody, reason="🎲" * 501)
    assert (len(skipped(again)), "at most 500 characters" in again.text) == (MAX_ROWS, True)


def test_a_row_that_comes_after_the_confirmation_is_left_alone(mod):
    asked = tick(mod, "ban", [Api.new_user("spam1").user], "?q=spam", select_across=1)
    Api.new_user("spammer")
    confirm(mod, asked)
    assert User.objects.get(is_active=False).username == "spam1"


def test_a_bulk_request_needs_the_permission_and_real_rows(mod, ana):
    def status(name, rows):
        return submit(mod, f"{USERS}act/{name}/", rows=rows, reason="x", username="z").status_code

    too_many = " ".join(str(uuid4()) for _ in range(MAX_ROWS + 1))
    assert [status("ban", rows) for rows in ("junk", too_many, "", uuid4())] == [400, 400, 302, 302]
    assert [status(name, ana.user.pk) for name in ("rename", "nothing")] == [403, 404]
    group = Group.objects.get()
    group.permissions.remove(group.permissions.get(codename="moderate_user"))
    assert (status("ban", ana.user.pk), 'value="ban"' in mod.get(USERS).text) == (403, False)
    assert not LogEntry.objects.exists()


def test_resolving_can_ban_rename_and_close_the_other_reports(mod, ana, ben, cleo):
    first, second, unrelated = report(ben, ana), report(cleo, ana), report(ana, ben)
    assert "Tick the ban" in act(mod, first, "resolve", days=2).text
    assert "is taken" in act(mod, first, "resolve", ban="on", username="Ben").text
    assert (ana.get("/me").status_code, LogEntry.objects.count()) == (200, 0)
    act(mod, first, "resolve", ban="on", days=2, username="anna", others="on")
    assert User.objects.get(is_active=False, banned_until__isnull=False).username == "anna"
    assert [line.split()[0] for line in history(ana.user)] == ["Ban", "Rename"]
    assert history(second) == ["Resolve. Reason: Because"]
    assert Report.objects.get(status="open") == unrelated


def test_a_report_is_no_way_round_the_rules_of_a_ban(mod, ana, ben, cleo):
    start_game("pig", Api.of(mod.user), ana)
    reports = [report(cleo, ana), report(cleo, ben), report(ana, ben)]
    answer = confirm(mod, tick(mod, "resolve", reports), ban="on")
    assert list(skipped(answer)) == ["Report on ana"]
    assert Report.objects.get(status="open") == reports[0]
    assert (history(ana.user), history(ben.user)) == ([], ["Ban. Reason: Spam"])


def test_withdraw_preselects_nobody(mod, ana, ben):
    game = Game.objects.get(pk=start_game("pig", ana, ben))
    assert (
        '<option value="" selected>' in mod.get(page(game).replace("change", "act/withdraw")).text
    )
    assert "required" in act(mod, game, "withdraw", seat="").text
    act(mod, game, "withdraw", seat=0)
    assert history(game) == ["Withdraw a seat (seat: ana). Reason: Because"]


def test_a_double_click_bans_once_and_says_so(transactional_db, ana):
    root = Api.new_user(is_staff=True, is_superuser=True).user
    clients = [Client() for _ in range(3)]
    for client in clients:
        client.force_login(root, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    answers = at_once(*(partial(act, client, ana.user, "ban") for client in clients[:2]))
    answers = [*answers, act(clients[2], ana.user, "ban")]
    assert ({answer.url for answer in answers}, len(history(ana.user))) == ({page(ana.user)}, 1)
    assert '"warning">They are already banned' in clients[2].get(page(ana.user)).text


def test_a_ban_is_extended_and_shortened(mod, ana):
    act(mod, ana.user, "ban", days=5)
    for days in (30, 1, ""):
        act(mod, ana.user, "change-ban", days=days)
        ana.user.refresh_from_db()
        until = ana.user.banned_until
        left = round((until - timezone.now()) / timedelta(days=1)) if until else ""
        assert (left, ana.user.is_active) == (days, False)


def test_a_barred_action_says_why(mod, ana):
    assert "<b>Unban</b>: They are not banned." in mod.get(page(ana.user)).text
    colleague, why = Api.new_user(is_staff=True).user, "Only a superuser may act on staff."
    assert f"<b>Ban</b>: {why}" in mod.get(page(colleague)).text
    assert why in act(mod, colleague, "ban").text
