"""Linking an account at a provider, and removing the link."""

from functools import partial

import pytest

from accounts import identities
from accounts.models import Identity, User
from config.tests.api import Api, at_once, expect, refusal

PASSWORD = "a phrase of her own"


def signed_in(route, status=200, **body):
    return Api(token=Api().send_json(f"/auth/{route}", status, **body)["access"])


def link(api, proof, **more):
    return api.post("/me/identities", json={"provider": "oidc", **proof, **more})


def unlink(api, identity, **body):
    return api.request("DELETE", f"/me/identities/{identity['id']}", json=body)


def listed(api):
    return expect(200, api.get("/me/identities"))["results"]


def me(api):
    return expect(200, api.get("/me"))


@pytest.fixture
def wren(db):
    return signed_in("register", 201, username="wren", password=PASSWORD)


def test_a_linked_provider_signs_in_to_the_account_until_it_is_removed(wren, provider):
    identity = expect(201, link(wren, provider.proof_for("1"), password=PASSWORD))
    shown = {"provider": "oidc", "name": "Hill School", "subject": "1", "usable": True}
    assert listed(wren) == [identity] == [{"id": identity["id"], **shown}]
    assert me(signed_in("oidc", **provider.proof_for("1"))) == me(wren)
    exported = expect(200, wren.get("/me/export"))["identities"]
    assert exported == [{"provider": provider.url, "subject": "1"}]

    assert refusal(unlink(wren, identity)) == (400, "invalid")
    expect(204, unlink(wren, identity, password=PASSWORD))
    assert me(signed_in("oidc", **provider.proof_for("1")))["id"] != me(wren)["id"]


def test_a_wrong_password_links_nothing_and_spares_the_code(wren, provider):
    proof = provider.proof_for("1")
    for given in ({}, {"password": "a guess"}):
        assert list(expect(400, link(wren, proof, **given))["errors"]) == ["password"]
    expect(201, link(wren, proof, password=PASSWORD))


def test_only_google_does_without_pkce_and_a_nonce(wren, provider):
    proof = {"code": provider.code_for("1"), "password": PASSWORD}
    errors = expect(400, link(wren, proof))["errors"]
    assert list(errors) == ["redirect_uri", "code_verifier", "nonce"]
    assert expect(201, link(wren, proof, provider="google"))["provider"] == "google"


def test_a_guest_becomes_a_full_user_and_keeps_their_games(wren, provider):
    guest = signed_in("guest", 201)
    game = guest.send_json("/games", 201, kind="yahtzee")
    expect(201, link(guest, provider.proof_for("1", preferred_username="Wren")))
    user = me(again := signed_in("oidc", **provider.proof_for("1")))
    assert user == me(guest)
    assert (user["username"], user["display_name"], user["guest"]) == ("Wren2", "Wren2", False)
    assert [each["id"] for each in expect(200, again.get("/games"))["results"]] == [game["id"]]


def test_somebody_elses_identity_is_refused(db, provider):
    owner, guest = signed_in("oidc", **provider.proof_for("1")), signed_in("guest", 201)
    assert refusal(link(guest, provider.proof_for("1"))) == (409, "identity_taken")
    assert refusal(unlink(guest, listed(owner)[0])) == (404, "not_found")
    assert (me(guest)["guest"], len(listed(owner))) == (True, 1)


def test_linking_again_changes_nothing_even_at_the_limit(db, provider, monkeypatch):
    monkeypatch.setattr(identities, "MAX_IDENTITIES", 1)
    user = signed_in("oidc", **provider.proof_for("1"))
    assert refusal(link(user, provider.proof_for("2"))) == (429, "limit_reached")
    assert [expect(201, link(user, provider.proof_for("1")))] == listed(user)


def test_the_last_way_to_sign_in_stays(db, provider, settings):
    user = signed_in("oidc", **provider.proof_for("1"))
    expect(201, link(user, {"code": provider.code_for("1")}, provider="google"))
    settings.GOOGLE_CLIENT_ID = ""
    school, google = listed(user)
    assert (google["name"], google["usable"]) == ("Google", False)
    assert refusal(unlink(user, school)) == (409, "last_sign_in")
    expect(204, unlink(user, google))
    user.send_json("/me/password", 204, new_password=PASSWORD)
    expect(204, unlink(user, school, password=PASSWORD))


def test_racing_removals_leave_one_way_to_sign_in(transactional_db, provider):
    user = signed_in("oidc", **provider.proof_for("1"))
    expect(201, link(user, provider.proof_for("2")))
    answers = at_once(*(partial(unlink, user, identity) for identity in listed(user)))
    assert sorted(answer.status_code for answer in answers) == [204, 409]


def test_of_two_guests_who_race_for_an_identity_one_gets_it(transactional_db, provider):
    tries = [partial(link, signed_in("guest", 201), provider.proof_for("1")) for _ in range(2)]
    assert sorted(answer.status_code for answer in at_once(*tries)) == [201, 409]
    assert User.objects.get(kind=User.Kind.FULL) == Identity.objects.get().user


def test_a_personal_token_can_do_none_of_it(db, provider):
    user = signed_in("oidc", **provider.proof_for("1"))
    program = Api(token=user.send_json("/me/tokens", 201, name="bot", scopes=["play"])["token"])
    answers = [
        program.get("/me/identities"),
        link(program, provider.proof_for("2")),
        unlink(program, listed(user)[0]),
    ]
    assert {refusal(answer) for answer in answers} == {(403, "insufficient_scope")}


def test_deleting_the_account_frees_its_identity(db, provider):
    user = signed_in("oidc", **provider.proof_for("1"))
    former = me(user)["id"]
    expect(204, user.request("DELETE", "/me"))
    assert me(signed_in("oidc", **provider.proof_for("1")))["id"] != former


def test_the_link_that_makes_somebody_a_member_stays(db, provider, settings):
    settings.MEMBERS_ONLY, settings.OIDC_MEMBERS = True, "all"
    user = signed_in("oidc", **provider.proof_for("1"))
    user.send_json("/me/password", 204, new_password=PASSWORD)
    [school] = listed(user)
    assert refusal(unlink(user, school, password=PASSWORD)) == (409, "last_sign_in")
    assert listed(user) == [school]
