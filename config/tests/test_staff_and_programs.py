"""What staff see of personal tokens and bot accounts."""

import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal

from accounts import programs
from accounts.models import PersonalToken, User
from config.tests.api import Api, start_game
from config.tests.test_admin import page
from config.tests.test_bulk import confirm, skipped, tick
from config.tests.test_moderation import act, moderator  # noqa: F401
from games.models import Game
from server.ops import moderators

TOKENS = "/admin/accounts/personaltoken/"


@pytest.fixture
def mod(moderator):  # noqa: F811
    return moderator


def token_of(user, name="script"):
    return programs.make_token(user=user, name=name, scopes=["play"])


def test_a_moderator_sees_a_token_but_neither_it_nor_its_hash(mod, ana):
    row, token = token_of(ana.user, "<b>script")
    for url in (TOKENS, f"{TOKENS}?q=ana", page(row), page(ana.user)):
        text = mod.get(url).text
        assert ("&lt;b&gt;script" in text, row.digest in text, token in text) == (
            True,
            False,
            False,
        )
    assert mod.get(f"{TOKENS}?digest__startswith=0").status_code == 400


def test_not_even_a_superuser_adds_edits_or_deletes_a_token(staff, ana):
    row, _ = token_of(ana.user)
    urls = (f"{TOKENS}add/", page(row), page(row, "delete"))
    assert [staff.post(url, {"name": "other"}).status_code for url in urls] == [403] * 3


def test_revoking_from_the_users_page_stops_that_token_alone_and_is_audited(mod, ana):
    (row, token), (_, kept) = token_of(ana.user), token_of(ana.user, "kept")
    assert f"{TOKENS}{row.pk}/act/revoke/" in mod.get(page(ana.user)).text
    assert act(mod, row, "revoke").url == f"{TOKENS}?"
    assert [Api(token=each).get("/me").status_code for each in (token, kept)] == [401, 200]
    assert list(LogEntry.objects.values_list("object_repr", "change_message")) == [
        ("ana's token “script”", "Revoke. Reason: Because")
    ]


def test_revoking_many_spares_staff_and_a_ranked_opponent(mod, ana, ben, cleo):
    User.objects.filter(pk=ben.user.pk).update(is_staff=True)
    start_game("pig", Api.of(mod.user), cleo)
    rows = [token_of(each.user)[0] for each in (ana, ben, cleo)]
    result = confirm(mod, tick(mod, "revoke", rows))
    assert skipped(result) == {
        "ben's token “script”": "Only a superuser may act on staff.",
        "cleo's token “script”": "You are playing a ranked game against them.",
    }
    assert set(PersonalToken.objects.all()) == set(rows[1:])
    assert page(rows[0]) not in result.text


def test_an_upgrade_lets_the_existing_moderators_see_tokens(db, monkeypatch):
    Permission.objects.filter(codename="view_personaltoken").delete()
    monkeypatch.setattr(moderators, "_existing_permissions", set())
    emit_pre_migrate_signal(0, False, "default")
    emit_post_migrate_signal(0, False, "default")
    held = Group.objects.get(name="Moderators").permissions.filter(codename__endswith="token")
    assert [permission.codename for permission in held] == ["view_personaltoken"]


def test_a_bot_account_is_marked_and_can_be_filtered_for(mod, ana, ben):
    programs.become_bot(user=ben.user)
    game = Game.objects.get(pk=start_game("pig", ana, ben))
    users = "/admin/accounts/user/"
    for url in (users, page(ben.user), page(ana.user), page(game), "/admin/games/game/"):
        text = mod.get(url).text
        assert set(re.findall(r"\[Bot\] (\w+)", text)) == {"ben"}, url
    found = mod.get(f"{users}?is_bot__exact=1").context["cl"].result_list
    assert list(found) == [ben.user]
