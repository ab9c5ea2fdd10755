"""A room full of people behind one address, under the default limits."""

import pytest
import time_machine

from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, refusal

pytestmark = pytest.mark.usefixtures("db", "limits", "one_window")


@pytest.fixture
def one_window():
    with time_machine.travel("2027-01-01 00:00:20Z", tick=False):
        yield


@pytest.fixture
def room():
    return Api(address="203.0.113.7", checked=False)


def sign_up(client, name):
    return client.post("/auth/register", json={"username": name, "password": PASSWORD})


def sign_in(client, name, password=PASSWORD):
    return client.post("/auth/login", json={"username": name, "password": password})


@pytest.mark.slow
def test_200_people_join_and_sign_in_at_once_and_half_of_them_mistype(room):
    for number in range(200):
        expect(201, room.post("/auth/guest"))
        expect(201, sign_up(room, f"pupil{number}"))
        if number % 2:
            expect(401, sign_in(room, f"pupil{number}", "mistyped"))
        expect(200, sign_in(room, f"pupil{number}"))


def test_only_a_new_account_uses_up_the_allowance_for_sign_ups(room, ana, settings):
    settings.RATES = settings.RATES | {"sign_up": (1, 3600)}
    expect(400, sign_up(room, "ana"))
    expect(400, room.post("http://localhost/api/auth/register", json={"username": "x"}))
    room.send_json("/auth/password-reset", 204, email="ana@example.org")
    expect(201, sign_up(room, "ben"))
    refused = sign_up(room, "cleo")
    assert refusal(refused) == (429, "rate_limited")
    assert refused.json()["detail"] == (
        "There have been too many new accounts from your network's address, 203.0.113.7, "
        "which you may share with others. Try again in 60 minutes."
    )
    room.send_json("/auth/password-reset", 204, email="ana@example.org")


def test_only_a_wrong_password_uses_up_the_allowance_for_sign_ins(room, ana, settings):
    settings.RATES = settings.RATES | {"sign_in": (2, 60)}
    tries = [PASSWORD] * 3 + ["wrong", PASSWORD, "wrong", "wrong"]
    statuses = [sign_in(room, "ana", password).status_code for password in tries]
    assert statuses == [200, 200, 200, 401, 200, 401, 429]


def test_requests_that_use_no_allowance_still_count_towards_the_general_limit(room, ana, settings):
    settings.RATES = settings.RATES | {"anonymous": (2, 60)}
    assert [sign_in(room, "ana").status_code for _ in range(3)] == [200, 200, 429]
