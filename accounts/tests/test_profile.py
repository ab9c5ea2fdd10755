import pytest

from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.api import expect, faulty_fields, refusal


def test_the_display_name_changes_and_can_be_cleared(ana):
    assert expect(200, ana.patch("/me", json={"display_name": "<Ana>"}))["display_name"] == "<Ana>"
    assert expect(200, ana.patch("/me"))["display_name"] == "<Ana>"
    assert expect(200, ana.patch("/me", json={"display_name": None}))["display_name"] == "ana"


@pytest.mark.parametrize("name", ["two\nlines", "\u202ereversed", "x" * 65])
def test_a_display_name_is_one_plain_line(ana, name):
    assert faulty_fields(ana.patch("/me", json={"display_name": name})) == {"display_name"}


def test_changing_the_email_needs_the_password(ana):
    change = {"email": "ana@example.org"}
    for attempt in (change, change | {"password": "wrong"}):
        assert faulty_fields(ana.patch("/me", json=attempt)) == {"password"}
    assert ana.fetch("/me")["email"] == ""
    changed = expect(200, ana.patch("/me", json=change | {"password": PASSWORD}))
    assert changed["email"] == "ana@example.org"


def test_a_wrong_password_is_refused_even_if_the_email_stays(ana):
    assert faulty_fields(ana.patch("/me", json={"email": "", "password": "wrong"})) == {"password"}
    expect(200, ana.patch("/me", json=ana.fetch("/me")))


def test_rights_cannot_be_patched(ana):
    expect(400, ana.patch("/me", json={"is_staff": True, "username": "other"}))
    expect(400, ana.patch("/me", json=ana.fetch("/me") | {"is_staff": True}))
    ana.user.refresh_from_db()
    assert (ana.user.is_staff, ana.user.username) == (False, "ana")


def test_search_finds_parts_of_names_and_shows_no_email(ana):
    UserFactory(username="Caroline", email="c@example.org")
    UserFactory(username="zed", display_name="Oscar")
    UserFactory(username="carl", is_active=False)
    UserFactory(username="carla", kind="guest")
    found = ana.everything("/users", search="CAR", limit=1)
    assert [user["username"] for user in found] == ["Caroline", "zed"]
    assert set(found[0]) == {"id", "username", "display_name", "is_bot"}
    assert ana.everything("/users", search="%") == []


def test_an_unknown_user_is_a_404(anyone):
    assert refusal(anyone.get("/users/nobody")) == (404, "not_found")
