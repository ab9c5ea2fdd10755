"""What staff and the cleanup must not be able to do, and what the history must tell."""

from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.contrib.auth.hashers import Argon2PasswordHasher
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import removal, services
from accounts.models import Report, User
from config.tests.api import Api, at_once, expect, start_game
from config.tests.test_admin import page
from config.tests.test_moderation import act
from core.api.refusals import Conflict
from core.jobs.registry import jobs
from games.models import Game
from leaderboard.tests.test_boards import beat
from notifications.alert_texts import matter_of
from notifications.models import Alert
from server.tests.test_commands import run

OLD, NEW = "the old long one", "another long one"


def superuser(name):
    api = Api.of(User.objects.create_superuser(name, OLD))
    api.browser = Client()
    api.browser.force_login(api.user, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    return api


@pytest.fixture
def boss(db):
    return superuser("boss")


def days_later(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


def new_guest(anyone):
    api = Api(token=anyone.send_json("/auth/guest", 201)["access"])
    api.user = User.objects.get(pk=api.fetch("/me")["id"])
    return api


def test_changing_ones_own_password_ends_tokens_but_not_this_visit(boss):
    form = {"old_password": OLD, "new_password1": NEW, "new_password2": NEW}
    boss.browser.post("/admin/password_change/", form | {"old_password": "wrong"})
    boss.fetch("/me")
    boss.browser.post("/admin/password_change/", form)
    assert (boss.get("/me").status_code, boss.browser.get("/admin/").status_code) == (401, 200)


def test_changepassword_ends_tokens_and_visits(boss, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda **_: NEW)
    run("changepassword", "boss")
    assert (boss.get("/me").status_code, boss.browser.get("/admin/").status_code) == (401, 302)


def test_upgrading_a_hash_signs_nobody_out(boss, settings):
    hasher = "django.contrib.auth.hashers.ScryptPasswordHasher"
    settings.PASSWORD_HASHERS = [hasher, "django.contrib.auth.hashers.Argon2PasswordHasher"]
    boss.user.password = Argon2PasswordHasher().encode(OLD, "salt" * 6)
    boss.user.save()
    assert boss.user.check_password(OLD)
    assert User.objects.get().password.startswith("scrypt")
    boss.fetch("/me")


def test_turning_a_password_off_ends_tokens_unless_it_is_the_last_superusers(boss, ana):
    def turn_off(user):
        form = {"usable_password": "false", "unset-password": "1"}
        return boss.browser.post(f"/admin/accounts/user/{user.pk}/password/", form)

    assert "last superuser" in turn_off(boss.user).text
    turn_off(ana.user)
    assert (boss.get("/me").status_code, ana.get("/me").status_code) == (200, 401)


@pytest.mark.parametrize("kept", ["is_staff", "is_superuser"])
def test_the_last_superuser_cannot_step_down(boss, kept):
    step_down = partial(boss.browser.post, page(boss.user), {"username": "boss", kept: "on"})
    User.objects.create_superuser("no-password")
    User.objects.create_superuser("banned", OLD, is_active=False)
    assert "last superuser" in step_down().text
    superuser("heir")
    assert step_down().status_code == 302


def test_the_last_superuser_is_neither_banned_nor_deleted(boss):
    with pytest.raises(Conflict):
        removal.ban(user=boss.user)
    delete = partial(boss.request, "DELETE", "/me", json={"password": OLD})
    assert expect(409, delete())["code"] == "last_superuser"
    superuser("heir")
    assert delete().status_code == 204


def test_of_two_superusers_who_demote_each_other_at_once_one_stays(transactional_db):
    one, two = superuser("one"), superuser("two")
    at_once(
        partial(one.browser.post, page(two.user), {"username": "two", "is_staff": "on"}),
        partial(two.browser.post, page(one.user), {"username": "one", "is_staff": "on"}),
    )
    assert User.objects.filter(is_superuser=True).count() == 1


def test_a_superuser_does_not_judge_their_own_case(boss, ana):
    lost = Game.objects.get(pk=beat(ana, boss))
    live = Game.objects.get(pk=start_game("pig", boss, ana))
    report = services.report(reporter=ana.user, user=boss.user, reason="Cheats")

    def attempts(browser):
        return {
            act(browser, lost, "void").status_code,
            act(browser, report, "resolve").status_code,
            act(browser, ana.user, "rename", username="anna").status_code,
            act(browser, ana.user, "sign-out").status_code,
            browser.post(page(ana.user), {"username": "annie"}).status_code,
            browser.post(
                f"/admin/accounts/user/{ana.user.pk}/password/",
                {"password1": NEW, "password2": NEW},
            ).status_code,
            act(browser, live, "withdraw", seat=1).status_code,
        }

    assert attempts(boss.browser) == {403}
    assert boss.browser.get(page(ana.user)).status_code == 200
    assert attempts(superuser("other").browser) == {302}


def test_the_history_tells_of_a_lapse_and_of_old_names(boss, ana):
    act(boss.browser, ana.user, "ban", days=1)
    with days_later(2):
        jobs()["bans"].drain()
    act(boss.browser, ana.user, "rename", username="anna")
    boss.browser.post(page(ana.user), {"username": "annie"})
    history = boss.browser.get(page(ana.user).replace("change/", "history/")).text
    for words in ("The ban lapsed", "from ana to anna", "from anna to annie"):
        assert words in history


def test_a_banned_player_is_said_to_be_banned(boss, ana, ben):
    start_game("pig", ana, ben)
    removal.ban(user=ben.user)
    game = Game.objects.get()
    for url in ("/admin/games/game/", page(ana.user)):
        assert "ben was banned" in boss.browser.get(url).text
    assert "ben was banned." in boss.browser.get(page(game)).text
    assert "was removed" in matter_of(Alert(user=ana.user, game=game, type="game_over")).body


def test_the_cleanup_keeps_the_guests_that_an_open_report_needs(anyone, ana, ben):
    accused, accuser, witness, _ = (new_guest(anyone) for _ in range(4))
    game = witness.send_json("/games", 201, kind="yahtzee")["id"]
    witness.resign(game)
    services.report(reporter=accuser.user, user=accused.user, reason="x")
    services.report(reporter=ana.user, user=ben.user, reason="x", game=game)
    with days_later(61):
        assert "Idle guests: 1 " in run("cleanup")
        Report.objects.update(status="resolved")
        assert "Idle guests: 2 " in run("cleanup")


def test_daily_cleanups_give_a_guest_the_whole_sixty_days(anyone):
    guest = new_guest(anyone)
    User.objects.filter(pk=guest.user.pk).update(joined_at=timezone.now() - timedelta(days=99))
    for days, removed in [(31, 0), (32, 0), (61, 1)]:
        with days_later(days):
            assert f"Idle guests: {removed} " in run("cleanup")


def test_a_dry_run_only_reads_and_gives_the_real_counts(anyone, ana, ben):
    guest = new_guest(anyone)
    guest.send_json("/commitments", 201)
    game = start_game("pig", ana, ben)
    Game.objects.update(turn_seconds=None, deadline=None)
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"])["id"]
    Alert.objects.create(user=ben.user, type="your_turn", game_id=game)
    Alert.objects.create(user=ben.user, type="invite", invite_id=invite)
    with days_later(61):
        with CaptureQueriesContext(connection) as queries:
            foretold = run("cleanup", "--dry-run")
        assert all(q["sql"].startswith("SELECT") and " FOR " not in q["sql"] for q in queries)
        assert foretold.replace("to be ", "") == run("cleanup")
        assert foretold.count(": 1 ") == 6
        assert run("cleanup").count(": 0 ") == 16
