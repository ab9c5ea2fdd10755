from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts import removal
from accounts.models import User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, refusal


@pytest.fixture
def phone(db):
    """A browser that has become a guest."""
    client = Api()
    client.headers["Origin"] = "http://localhost"
    client.guest = client.send_json("/auth/guest", 201)
    return client


def test_the_cookie_alone_brings_a_guest_back_after_their_tokens_have_lapsed(phone):
    with time_machine.travel(timezone.now() + timedelta(days=300)):
        back = phone.send_json("/auth/resume")
        assert Api(token=back["access"]).fetch("/me")["id"] == phone.guest["user"]["id"]


def test_scripts_cannot_read_the_cookie_and_it_opens_nothing_else(db):
    answer = Api().post("/auth/guest")
    assert {"HttpOnly", "SameSite=Lax"} <= set(answer.headers["set-cookie"].split("; "))
    assert refusal(Api(token=answer.cookies["parlour_guest"]).get("/me")) == (401, "invalid_token")


def test_a_guest_from_before_gets_the_cookie_at_their_next_refresh(phone):
    phone.cookies.clear()
    phone.send_json("/auth/refresh", refresh=phone.guest["refresh"])
    assert phone.send_json("/auth/resume")["user"] == phone.guest["user"]


@pytest.mark.parametrize(
    "end",
    [
        lambda phone: phone.send_json("/auth/logout", 204, refresh=phone.guest["refresh"]),
        lambda phone: phone.send_json("/auth/register", 201, username="ana", password=PASSWORD),
        lambda phone: Api(token=phone.guest["access"]).send_json(
            "/me/claim", username="ana", password=PASSWORD
        ),
        lambda phone: Api(token=phone.guest["access"]).post(
            "/auth/logout", json={"everywhere": True}
        ),
        lambda phone: removal.ban(user=User.objects.get()),
    ],
    ids=["sign-out", "another account", "claim", "sign-out everywhere", "ban"],
)
def test_what_ends_a_guests_sign_in_ends_the_cookie(phone, end):
    end(phone)
    assert refusal(phone.post("/auth/resume")) == (401, "invalid_token")
    assert not phone.cookies


def test_another_site_cannot_replace_the_guest(phone):
    expect(201, phone.post("/auth/guest", headers={"Origin": "http://other.test"}))
    assert phone.send_json("/auth/resume")["user"] == phone.guest["user"]
