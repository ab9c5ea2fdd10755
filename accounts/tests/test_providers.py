"""Signing in with Google, and with the club's own provider."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jwt
import pytest
from authlib.oauth2.rfc6749 import AuthorizationCodeGrant
from cryptography.hazmat.primitives.asymmetric import ec

from accounts import join_links, providers, removal
from accounts.models import Identity, User
from accounts.tests.factories import UserFactory
from accounts.tests.openid import jwk_of, new_key
from config.tests.api import Api, at_once, expect, refusal
from config.tests.servers import eventually
from core.outbound import http_client

KEY, CURVE_KEY = new_key(), ec.generate_private_key(ec.SECP256R1())
DISCOVERY = "/.well-known/openid-configuration"


def sign_in(code, url=None):
    return Api(url).post("/auth/google", json={"code": code})


def user_of(code):
    return expect(200, sign_in(code))["user"]


def by_oidc(proof, **more):
    return Api().post("/auth/oidc", json=proof | more)


def resign(provider, change, key=KEY, algorithm="RS256"):
    """Has the provider change its ID tokens. A claim that is set to None is left out."""
    provider.extra_keys = [jwk_of(KEY, "RS256"), jwk_of(CURVE_KEY, "ES256"), {"kty": "RSA"}]

    def forge(claims):
        claims = {name: value for name, value in (claims | change).items() if value is not None}
        return jwt.encode(claims, key, algorithm, {"kid": algorithm})

    provider.forge = forge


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
    answer = expect(503, Api().get("/auth/oidc"))
    assert "OIDC_ISSUER and OIDC_CLIENT_ID" in answer["detail"]


def test_a_person_is_known_by_issuer_and_subject(db, provider, settings):
    first = expect(200, by_oidc(provider.proof_for("1", preferred_username="wren")))["user"]
    settings.OIDC_ISSUER += "/"
    assert expect(200, by_oidc(provider.proof_for("1", "new@example.org")))["user"] == first
    assert user_of(provider.code_for("1"))["id"] != first["id"]
    stored = Identity.objects.values_list("provider", "subject")
    assert set(stored) == {(provider.url, "1"), ("google", "1")}


@pytest.mark.parametrize(
    ("email", "preferred", "name", "username"),
    [
        ("jo.doe@hill.test", "wren", "Jo Doe", "wren"),
        ("jo.doe@hill.test", "jo.doe@hill.test", "Jo Doe", "Jo Doe"),
        ("jo.doe@hill.test", "JO.DOE", "Jo Doe", "Jo Doe"),
        ("jo.doe@hill.test", "jo_doe", None, "player"),
        ("jo+club@hill.test", "jo", None, "player"),
        ("jo@hill.test", "jo_hill.test#EXT#", None, "player"),
        ("jo.doe@hill.test", None, "Jo (jo.doe)", "player"),
        (None, "jdoe\uff20hill.test", "jdoe", "player"),
        ("jo@hill.test", "jo-at-hill-test", "jo_hill_test", "player"),
        ("jsmith42@hill.test", "jsmith", "jsmith2", "player"),
        ("jo@hill.test", ["wren"], 7, "player"),
    ],
)
def test_a_preferred_username_is_used_unless_it_is_from_an_address(
    db, provider, email, preferred, name, username
):
    proof = provider.proof_for("1", email, preferred_username=preferred, name=name)
    assert expect(200, by_oidc(proof))["user"]["username"] == username


@pytest.mark.parametrize(("subject", "username"), [("1", "Jo Doe"), ("another", "player")])
def test_names_that_the_id_token_lacks_are_asked_for_once(db, provider, subject, username):
    resign(provider, {"name": None, "email": None})
    provider.replaced["/userinfo"] = {"sub": subject}
    for _ in range(2):
        user = expect(200, by_oidc(provider.proof_for("1", name="Jo Doe")))["user"]
    assert (user["username"], provider.paths.count("/userinfo")) == (username, 1)


@pytest.mark.parametrize(
    ("email", "verified", "kept"),
    [("jo@hill.test", True, "jo@hill.test"), ("jo@hill.test", False, ""), ("jo", True, "")],
)
def test_only_a_verified_address_is_kept(db, provider, email, verified, kept):
    expect(200, by_oidc(provider.proof_for("1", email, email_verified=verified)))
    assert User.objects.get().email == kept


@pytest.mark.parametrize(("key", "status"), [("published", 200), ("another", 401)])
def test_a_token_that_names_no_key_is_tried_against_each(db, provider, key, status):
    provider.extra_keys = [jwk_of(KEY, "extra")]
    signer = KEY if key == "published" else new_key()
    provider.forge = lambda claims: jwt.encode(claims, signer, "RS256")
    assert sign_in(provider.code_for("1")).status_code == status


def test_es256_works(db, provider):
    resign(provider, {}, CURVE_KEY, "ES256")
    expect(200, by_oidc(provider.proof_for("1")))


@pytest.mark.parametrize(
    "change",
    [
        {"nonce": None},
        {"aud": ["parlour", "another"], "azp": "another"},
        {"at_hash": "of another token"},
        {"exp": None},
        {"sub": ""},
        {"sub": "a\0b"},
    ],
    ids=str,
)
def test_an_id_token_for_something_else_is_refused(db, provider, change):
    resign(provider, change)
    assert refusal(by_oidc(provider.proof_for("1"))) == (401, "invalid_code")


def test_google_may_name_a_phone_app_as_the_party(db, provider):
    resign(provider, {"azp": "the-phone-app"})
    expect(200, sign_in(provider.code_for("1")))


@pytest.mark.parametrize("token", ["", "a.b.c", "W10.W10.W10", "\u00e9.\u00e9.\u00e9"])
def test_an_id_token_that_is_no_jwt_is_refused(db, provider, token):
    provider.forge = lambda claims: token
    assert refusal(by_oidc(provider.proof_for("1"))) == (401, "invalid_code")


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"nonce": "another"}, 401, "its nonce is wrong"),
        ({"code_verifier": "x" * 43}, 401, "Hill School refused the code"),
        ({"redirect_uri": "org.hill.app:/back"}, 401, "Hill School refused the code"),
        ({"redirect_uri": "/account"}, 400, "the whole address"),
        ({"redirect_uri": "http://localhost/back#part"}, 400, "the whole address"),
        ({"nonce": ""}, 400, "blank"),
        ({"code_verifier": "é" * 43}, 400, "ASCII"),
    ],
)
def test_a_proof_that_does_not_fit_says_why(db, provider, change, status, words):
    assert words in str(expect(status, by_oidc(provider.proof_for("1") | change)))
    assert not User.objects.exists()


def test_google_takes_a_verifier(db, provider):
    proof = provider.proof_for("1")
    assert refusal(sign_in(proof["code"])) == (401, "invalid_code")
    Api().send_json("/auth/google", 200, code=proof["code"], code_verifier=proof["code_verifier"])


def test_a_public_client_sends_no_secret(db, provider, settings, monkeypatch):
    monkeypatch.setattr(AuthorizationCodeGrant, "TOKEN_ENDPOINT_AUTH_METHODS", ["none"])
    assert refusal(by_oidc(provider.proof_for("1"))) == (503, "not_configured")
    settings.OIDC_CLIENT_SECRET = ""
    expect(200, by_oidc(provider.proof_for("1")))
    header, form = provider.token_requests[-1]
    assert (header, form["client_id"], form.get("client_secret")) == (None, "parlour", None)


def test_the_secret_is_sent_in_a_way_that_the_provider_offers(db, provider, settings):
    settings.OIDC_CLIENT_SECRET = "a+b:c"
    expect(200, by_oidc(provider.proof_for("1")))
    provider.replaced[DISCOVERY] = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    expect(200, by_oidc(provider.proof_for("1")))
    (basic, _), (header, form) = provider.token_requests
    assert (basic.password, header, form["client_secret"]) == ("a%2Bb%3Ac", None, "a+b:c")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"issuer": "https://elsewhere.test"}, "which is not OIDC_ISSUER"),
        ({"authorization_endpoint": "javascript:"}, "gave no OpenID configuration"),
    ],
)
def test_a_configuration_that_does_not_fit_is_a_503(db, provider, change, words):
    provider.replaced[DISCOVERY] = change
    assert words in expect(503, Api().get("/auth/oidc"))["detail"]


def test_the_site_lists_providers_without_calling_them(db, provider):
    shared = {"client_id": "parlour", "scope": "openid email profile"}
    shared["discovery_url"] = provider.url + DISCOVERY
    assert expect(200, Api().get("/site"))["providers"] == [
        {"id": "oidc", "name": "Hill School", **shared},
        {"id": "google", "name": "Google", **shared},
    ]
    assert Api().get("http://localhost/account").status_code == 200
    assert provider.paths == []


def test_starting_shows_whether_the_provider_is_up(db, provider):
    endpoint = f"{provider.url}/oauth2/authorize"
    assert expect(200, Api().get("/auth/oidc")) == {"authorization_endpoint": endpoint}
    provider.stop()
    assert "Hill School cannot be used just now" in expect(503, Api().get("/auth/oidc"))["detail"]


@pytest.mark.parametrize("route", ["oidc", "google"])
def test_on_a_closed_server_only_a_new_user_needs_a_join_link(db, provider, settings, route):
    settings.MEMBERS_ONLY = True
    link, code = join_links.make(uses=2)

    def enter(subject, **more):
        if route == "oidc":
            return by_oidc(provider.proof_for(subject), **more)
        return Api().post("/auth/google", json={"code": provider.code_for(subject), **more})

    assert refusal(enter("1")) == (403, "members_only")
    for more in ({"join_code": code}, {"join_code": code}, {}):
        expect(200, enter("1", **more))
    link.refresh_from_db()
    assert (link.uses, list(link.members.all())) == (1, [User.objects.get()])


def test_racing_first_sign_ins_share_a_links_only_use(transactional_db, provider, settings):
    settings.MEMBERS_ONLY = True
    code = join_links.make()[1]
    tries = [partial(by_oidc, provider.proof_for("1"), join_code=code) for _ in range(3)]
    assert len({expect(200, answer)["user"]["id"] for answer in at_once(*tries)}) == 1


def test_the_clubs_provider_can_vouch_for_its_users_but_google_cannot(db, provider, settings):
    settings.MEMBERS_ONLY, settings.OIDC_MEMBERS = True, "all"
    expect(200, by_oidc(provider.proof_for("1")))
    assert refusal(sign_in(provider.code_for("1"))) == (403, "members_only")
    body = {"auth_code": provider.code_for("1")}
    assert Api().post("http://localhost/_ah/api/yahtzee/v1/auth/user", json=body).status_code == 403
    settings.OIDC_ISSUER = providers.GOOGLE_ISSUER
    assert not providers.configured()["oidc"].vouches
