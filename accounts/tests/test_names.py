from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps

from accounts import services
from accounts.models import Report, User
from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.api import Api, expect, faulty_fields, start_game

PERSIAN, SINHALA = "علی\u200cرضا", "ශ්\u200dරී"


def register(name):
    return Api().post("/auth/register", json={"username": name, "password": PASSWORD})


@pytest.mark.parametrize("name", [PERSIAN, SINHALA])
def test_a_joiner_between_letters_is_kept_and_ignored_in_matching(db, name):
    assert expect(201, register(name))["user"]["username"] == name
    plain = name.replace("\u200c", "").replace("\u200d", "")
    assert faulty_fields(register(plain)) == {"username"}
    assert services.find(plain).username == name


@pytest.mark.parametrize("name", ["\u200cab", "ab\u200d", "a\u200c\u200cb", "1\u200c2", "a\u200bb"])
def test_no_other_invisible_character_gets_into_a_username(db, name):
    assert faulty_fields(register(name)) == {"username"}


@pytest.mark.parametrize("name", ["\u3164", "\u200b \u2060", "\u2800", "\ufe0f", "\u0301"])
def test_a_display_name_cannot_be_blank(ana, name):
    assert faulty_fields(ana.patch("/me", json={"display_name": name})) == {"display_name"}


@pytest.mark.parametrize("name", ["ana", "ANA", "a\u200bna\u3164"])
def test_a_borrowed_name_shows_with_its_own_username(ana, ben, name):
    assert expect(200, ben.patch("/me", json={"display_name": name}))["display_name"] == name
    seats = ana.game(start_game("pig", ana, ben))["seats"]
    assert {seat["user"]["display_name"] for seat in seats} == {"ana", f"{name} (ben)"}


def test_the_username_comes_and_goes_with_the_namesake(transactional_db):
    UserFactory(username="ben", display_name="Cleo")
    assert services.find("ben").shown_name == "Cleo"
    cleo = UserFactory(username="cleo", display_name="Cleo")
    assert [services.find(name).shown_name for name in ("ben", "cleo")] == ["Cleo (ben)", "Cleo"]
    services.rename(user=cleo, username="dora")
    assert services.find("ben").shown_name == "Cleo"


@pytest.mark.parametrize(("text", "name"), [("öz", "Özge"), ("STRASSE", "Straße"), ("ир", "Ира")])
def test_search_ignores_case_in_any_script(ana, staff, text, name):
    shown, named = (
        UserFactory(username="x", display_name=f"{name}1"),
        UserFactory(username=f"{name}2"),
    )
    assert {u["username"] for u in ana.everything("/users", search=text)} == {"x", f"{name}2"}
    report = Report.objects.create(user=named, reporter=ana.user)
    for model, rows in {"user": {shown, named}, "report": {report}}.items():
        page = staff.get(f"/admin/accounts/{model}/", {"q": text}, follow=True)
        assert set(page.context["cl"].result_list) == rows


def test_stored_names_are_brought_under_the_rules(db):
    stored = {"ana": "\u3164", "ben": "Ana", PERSIAN: "", "b\u200cen": ""}
    User.objects.bulk_create(
        User(username=name, username_key=name, display_name=shown) for name, shown in stored.items()
    )
    editor = SimpleNamespace(connection=SimpleNamespace(vendor=""))
    import_module("accounts.migrations.0004_display_key").fold_names(apps, editor)
    found = [services.find(name).shown_name for name in ("ana", "ben", PERSIAN, "ben-2")]
    assert found == ["ana", "Ana (ben)", PERSIAN, "b\u200cen-2"]
