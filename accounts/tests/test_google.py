import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jwt
import pytest

from accounts import removal
from accounts.models import User
from accounts.tests.factories import UserFactory
from accounts.tests.openid import jwk_of, new_key
from config.tests.api import Api, at_once, expect, refusal
from config.tests.servers import eventually
from core.outbound import http_client

KEY = new_key()


def sign_in(code, url=None):
    return Api(url).post("/auth/google", json={"code": code})


def user_of(code):
    return expect(200, sign_in(code))["user"]


def test_the_same_subject_is_the_same_user_whatever_the_email(db, provider):
    first = user_of(provider.code_for("1", "jo.doe@gmail.com", name="Joanna Doe"))
    assert first["username"] == "Joanna Doe"
    assert user_of(provider.code_for("1", "new@example.org")) == first


def test_a_matching_name_or_email_never_takes_over_an_account(db, provider):
    UserFactory(username="ana m", email="ana@example.org")
    users = [user_of(provider.code_for(subject, name="Ana M")) for subject in "12"]
    assert [user["username"] for user in users] == ["Ana M2", "Ana M3"]


@pytest.mark.parametrize(
    ("claims", "username"),
    [
        ({"name": "Jo  O'Neil"}, "Jo ONeil"),
        ({"name": "陳 小明"}, "陳 小明"),
        ({"name": "!!"}, "player"),
        ({"name": "jo.doe@gmail.com"}, "player"),
        ({"name": "Jo.Doe"}, "player"),
        ({"name": "Expert Bot"}, "player"),
        ({}, "player"),
    ],
)
def test_the_username_is_valid_and_never_comes_from_the_address(db, provider, claims, username):
    assert user_of(provider.code_for("1", "jo.doe@gmail.com", **claims))["username"] == username


def test_racing_first_sign_ins_make_one_user(transactional_db, provider):
    codes = [provider.code_for("1") for _ in range(4)]
    assert len({user["id"] for user in at_once(*(partial(user_of, code) for code in codes))}) == 1
    assert User.objects.count() == 1


def test_a_code_works_once(db, provider):
    code = provider.code_for("1")
    user_of(code)
    assert refusal(sign_in(code)) == (401, "invalid_code")


@pytest.mark.parametrize(
    ("change", "key", "algorithm", "status"),
    [
        ({}, KEY, "RS256", 200),
        ({"aud": "another-client"}, KEY, "RS256", 401),
        ({"iss": "https://elsewhere.test"}, KEY, "RS256", 401),
        ({"exp": 1}, KEY, "RS256", 401),
        ({}, new_key(), "RS256", 401),
        ({}, None, "none", 401),
        ({}, "k" * 32, "HS256", 401),
    ],
)
def test_only_a_sound_id_token_signs_in(db, provider, change, key, algorithm, status):
    provider.extra_keys = [jwk_of(KEY, "extra")]
    provider.forge = lambda claims: jwt.encode(claims | change, key, algorithm, {"kid": "extra"})
    expect(status, sign_in(provider.code_for("1")))
    assert User.objects.exists() == (status == 200)


@pytest.mark.parametrize(("ahead", "status"), [(5, 200), (3600, 401)])
def test_googles_clock_may_be_a_little_fast(db, provider, ahead, status):
    provider.extra_keys, early = [jwk_of(KEY, "extra")], {"iat": int(time.time()) + ahead}
    provider.forge = lambda claims: jwt.encode(claims | early, KEY, "RS256", {"kid": "extra"})
    expect(status, sign_in(provider.code_for("1")))


def test_keys_are_kept_until_they_rotate(db, provider):
    for _ in range(2):
        user_of(provider.code_for("1"))
    provider.rotate_key()
    user_of(provider.code_for("1"))
    assert provider.paths.count("/jwks") == 2


def test_a_removed_user_stays_out(db, provider):
    user_of(provider.code_for("1"))
    removal.ban(user=User.objects.get())
    assert refusal(sign_in(provider.code_for("1"))) == (401, "invalid_credentials")


def test_a_provider_that_is_down_is_a_503(db, provider):
    provider.stop()
    assert refusal(sign_in("code")) == (503, "unavailable")


def test_a_provider_that_drips_bytes_is_a_503(db, provider, monkeypatch):
    monkeypatch.setattr(http_client, "SECONDS", 0.3)
    provider.stalled = True
    assert "in time" in expect(503, sign_in("code"))["detail"]


def test_a_slow_provider_does_not_hold_up_players(site, provider):
    url = site.serve(**provider.settings).url
    ana = Api.register(url, "ana")
    provider.stalled = True
    with ThreadPoolExecutor(20) as pool:
        waiting = [pool.submit(sign_in, "code", url) for _ in range(20)]
        eventually(lambda: provider.paths)
        ana.send_json("/games", 201, kind="yahtzee")
        assert not any(call.done() for call in waiting)
        provider.stop()
        assert {call.result().status_code for call in waiting} == {503}


def test_without_settings_the_answer_names_them(db):
    assert "GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET" in expect(503, sign_in("code"))["detail"]
