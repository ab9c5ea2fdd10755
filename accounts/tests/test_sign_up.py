from functools import partial

import pytest

from accounts import guest_names
from accounts.models import User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, at_once, expect, faulty_fields, refusal


def register(client, username, password=PASSWORD, **more):
    return client.post("/auth/register", json={"username": username, "password": password, **more})


def guest(**body):
    return Api(token=Api().send_json("/auth/guest", 201, **body)["access"])


def test_registering_signs_in(anyone):
    body = expect(201, register(anyone, "  Ana María ", email="ana@example.org"))
    user = {
        "id": str(User.objects.get().pk),
        "username": "Ana María",
        "display_name": "Ana María",
        "is_bot": False,
    }
    assert body["user"] == user
    me = Api(token=body["access"]).fetch("/me")
    assert me == user | {
        "email": "ana@example.org",
        "guest": False,
        "has_password": True,
        "language": None,
        "chat": "on",
        "invites_from": "anyone",
    }


@pytest.mark.parametrize("name", ["x", "黃瓜", "हिन्दी", "a.b_c-d@e+f", "Zoë 2", "a" * 40])
def test_names_in_any_script_work_in_urls_too(anyone, name):
    expect(201, register(anyone, name))
    assert anyone.fetch(f"/users/{name}")["username"] == name


@pytest.mark.parametrize(
    "name", ["", " ", "a" * 41, "a/b", "<b>", "a\nb", "a\0", "a\u200b", "\u3164", "..", None, ["a"]]
)
def test_other_names_are_refused(anyone, name):
    assert faulty_fields(register(anyone, name)) == {"username"}


@pytest.mark.parametrize("password", ["short", "password123", "", "x" * 2000])
def test_a_weak_or_absurd_password_is_refused(anyone, password):
    assert faulty_fields(register(anyone, "ana", password)) == {"password"}


@pytest.mark.parametrize("twin", ["caro", "Caro", "ｃａｒｏ", " caro "])
def test_a_look_alike_name_is_taken(anyone, twin):
    Api.new_user("caro")
    assert register(anyone, twin).json()["errors"] == {"username": ["That username is taken."]}
    claimed = guest().post("/me/claim", json={"username": twin, "password": PASSWORD})
    assert faulty_fields(claimed) == {"username"}


def test_look_alikes_that_race_have_one_winner(transactional_db):
    calls = [partial(register, Api(), name) for name in ["caro", "Caro", "ｃａｒｏ", "CARO"] * 2]
    assert sorted(response.status_code for response in at_once(*calls)) == [201] + [400] * 7


def test_a_guest_keeps_its_games_when_claimed(anyone):
    client = guest()
    game = client.send_json("/games", 201, kind="yahtzee")
    me = client.send_json("/me/claim", username="ana", password=PASSWORD)
    assert (me["username"], me["display_name"], me["guest"]) == ("ana", "ana", False)
    again = Api(token=anyone.send_json("/auth/login", username="ana", password=PASSWORD)["access"])
    assert [found["id"] for found in again.everything("/games")] == [game["id"]]


def test_guests_are_told_apart_by_the_start_of_their_names(db):
    assert len({guest_names.default_for(f"{tag:012x}")[:2] for tag in range(20)}) == 20


@pytest.mark.parametrize(("language", "end"), [("en", " (guest)"), ("zh-TW", "（訪客）")])
def test_a_guests_given_name_is_in_their_language_and_goes_with_the_claim(anyone, language, end):
    made = expect(201, anyone.post("/auth/guest", json={}, headers={"Accept-Language": language}))
    assert made["user"]["display_name"].endswith(end)
    me = Api(token=made["access"]).send_json("/me/claim", username="ana", password=PASSWORD)
    assert me["display_name"] == "ana"


def test_a_chosen_display_name_survives_the_claim(db):
    me = guest(display_name="Ana 🎲").send_json("/me/claim", username="ana", password=PASSWORD)
    assert me["display_name"] == "Ana 🎲"


def test_only_a_guest_can_be_claimed(ana):
    response = ana.post("/me/claim", json={"username": "other", "password": PASSWORD})
    assert refusal(response) == (409, "not_a_guest")
