from datetime import UTC, datetime, timedelta
from functools import partial

import jwt
import pytest
import time_machine
from django.utils import timezone

from accounts import removal, tokens
from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.api import Api, at_once, expect, faulty_fields, refusal


def login(username="ana", password=PASSWORD, client=None):
    return (client or Api()).post("/auth/login", json={"username": username, "password": password})


def refresh(token):
    return Api().post("/auth/refresh", json={"refresh": token})


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


def test_any_spelling_of_the_name_signs_in(ana):
    assert expect(200, login(" ＡNA "))["user"]["username"] == "ana"


def test_a_password_is_taken_exactly_as_typed(db):
    Api().send_json("/auth/register", 201, username="ana", password=" spaced out ")
    assert refusal(login(password="spaced out")) == (401, "invalid_credentials")
    expect(200, login(password=" spaced out "))


def test_an_unknown_name_looks_like_a_wrong_password(ana):
    assert login("nobody").json() == login(password="wrong").json()


def test_a_stale_token_does_not_stop_a_sign_in(ana):
    expect(200, login(client=Api(token="stale")))


def test_an_access_token_lasts_15_minutes(ana):
    with later(minutes=14):
        ana.fetch("/me")
    with later(minutes=16):
        assert refusal(ana.get("/me")) == (401, "invalid_token")


def test_the_scheme_may_be_in_lower_case(ana):
    expect(200, Api().get("/me", headers={"Authorization": f"bearer  {ana.token}"}))


def test_only_our_own_access_tokens_open_the_api(ana):
    claims = jwt.decode(ana.token, options={"verify_signature": False})
    forged = [jwt.encode(claims, None, "none"), jwt.encode(claims, "k" * 32), "x"]
    for token in [*forged, login().json()["refresh"]]:
        assert refusal(Api(token=token).get("/me")) == (401, "invalid_token")
    assert refusal(refresh(ana.token)) == (401, "invalid_token")
    assert refusal(Api().get("/me")) == (401, "not_authenticated")


def test_a_refresh_token_works_once(ana):
    first = login().json()["refresh"]
    second = expect(200, refresh(first))
    assert refusal(refresh(first)) == (401, "invalid_token")
    Api(token=second["access"]).fetch("/me")
    expect(200, refresh(second["refresh"]))


def test_racing_refreshes_have_one_successor_and_then_none(transactional_db):
    UserFactory(username="ana")
    answers = at_once(*[partial(refresh, login().json()["refresh"])] * 10)
    assert sorted(answer.status_code for answer in answers) == [200] + [401] * 9
    [successor] = [answer.json() for answer in answers if answer.is_success]
    Api(token=successor["access"]).send_json("/auth/logout", 204, everywhere=True)
    assert refresh(successor["refresh"]).status_code == 401
    assert Api(token=successor["access"]).get("/me").status_code == 401


def test_one_sign_in_too_many_ends_the_oldest(ana, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_SESSIONS", 2)
    sessions = [login().json()["refresh"] for _ in range(3)]
    assert [refresh(session).status_code for session in sessions] == [401, 200, 200]


def test_logging_out_ends_only_that_session(ana):
    phone, laptop = login().json()["refresh"], login().json()["refresh"]
    for _ in range(2):
        Api().send_json("/auth/logout", 204, refresh=phone)
    assert (refresh(phone).status_code, refresh(laptop).status_code) == (401, 200)


def test_logging_out_everywhere_needs_a_live_token(ana):
    assert faulty_fields(ana.post("/auth/logout")) == {"refresh"}
    Api().send_json("/auth/logout", 401, everywhere=True)
    spent = login().json()["refresh"]
    live = refresh(spent).json()["refresh"]
    Api().send_json("/auth/logout", 401, everywhere=True, refresh=spent)
    Api().send_json("/auth/logout", 204, everywhere=True, refresh=live)
    assert ana.get("/me").status_code == 401


def test_a_deactivated_user_is_shut_out(ana):
    session = login().json()
    removal.ban(user=ana.user)
    answers = [ana.get("/me"), refresh(session["refresh"]), login()]
    assert [answer.status_code for answer in answers] == [401, 401, 401]


@pytest.mark.parametrize(
    ("end", "reason"),
    [
        (removal.ban, "This account is banned."),
        (removal.erase, "This account was deleted."),
        (
            tokens.revoke_all,
            "This account was signed out everywhere, or its password was changed. Sign in again.",
        ),
    ],
)
def test_a_refused_refresh_says_why_the_session_ended(ana, end, reason):
    session = login().json()
    end(user=ana.user)
    problem = expect(401, refresh(session["refresh"]))
    assert (problem["code"], problem["detail"]) == ("invalid_token", reason)


def test_only_the_right_password_learns_of_a_ban(ana):
    removal.ban(user=ana.user, until=datetime(2099, 1, 2, 3, 4, tzinfo=UTC))
    assert [answer.json()["detail"] for answer in (login(), login("ana", "wrong"))] == [
        "This account is banned until 2099-01-02 03:04 UTC.",
        "The username or the password is wrong.",
    ]


@pytest.mark.usefixtures("limits", "ana", "ben")
class TestLockout:
    def test_it_holds_one_name_at_one_address_for_a_while(self):
        for spelling in ["ana", "ANA"] * 5:
            login(spelling, "wrong")
        locked = login()
        assert (refusal(locked), locked.headers["retry-after"]) == ((429, "locked_out"), "900")
        expect(200, login("ben"))
        expect(200, login(client=Api(address="127.0.0.2")))
        with later(minutes=16):
            expect(200, login())

    def test_a_right_password_resets_the_count(self):
        for _ in range(2):
            assert {login(password="wrong").status_code for _ in range(9)} == {401}
            expect(200, login())

    def test_many_addresses_share_one_limit_that_spares_the_owners(self):
        home, new_place = Api(address="198.51.100.1"), Api(address="198.51.100.2")
        expect(200, login(client=home))
        guesses = [login("ANA", "wrong", Api(address=f"192.0.2.{n}")) for n in range(60)]
        assert [guess.status_code for guess in guesses] == [401] * 50 + [429] * 10
        assert refusal(login(client=new_place)) == (429, "locked_out")
        expect(200, login(client=home))
        expect(200, login("ben", client=new_place))
        with later(minutes=16):
            expect(200, login(client=new_place))

    def test_an_address_that_only_stays_signed_in_is_spared_too(self, ana):
        home = Api(address="198.51.100.1")
        home.send_json("/auth/refresh", refresh=tokens.open_session(ana.user).refresh)
        for number in range(50):
            login("ana", "wrong", Api(address=f"192.0.2.{number}"))
        assert [login(client=c).status_code for c in (Api(), home)] == [429, 200]

    def test_the_address_that_signed_up_is_spared_too(self):
        home = Api(address="198.51.100.1")
        home.send_json("/auth/register", 201, username="cleo", password=PASSWORD)
        for number in range(50):
            login("cleo", "wrong", Api(address=f"192.0.2.{number}"))
        assert [login("cleo", client=c).status_code for c in (Api(), home)] == [429, 200]


def test_a_retry_key_gives_the_same_successor_to_its_holder_only(ana):
    body = {"refresh": login().json()["refresh"], "retry_key": "k" * 16}
    lost, again = (Api().send_json("/auth/refresh", **body)["refresh"] for _ in range(2))
    Api().send_json("/auth/refresh", 401, **body | {"retry_key": "x" * 16})
    assert (refresh(again).status_code, refresh(lost).status_code) == (200, 401)
    Api().send_json("/auth/refresh", 401, **body)
