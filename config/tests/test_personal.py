"""Blocks, reports, the export and deletion."""

import pytest

from accounts.models import Report, User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields, refusal, start_game
from games.models import Commitment
from games.rules import record
from games.tests.test_hidden_hands import change_hands


def delete(client, **body):
    return client.request("DELETE", "/me", json=body)


@pytest.mark.parametrize("blocker", ["ana", "ben"])
def test_a_block_stops_every_new_table_in_every_api(request, ana, ben, cleo, blocker):
    other = {"ana": "ben", "ben": "ana"}[blocker]
    request.getfixturevalue(blocker).send_json("/blocks", 201, username=other)
    table = ben.send_json("/invites", 201, kind="pig", open_seats=1, public=True)
    assert refusal(ana.post("/invites", json={"kind": "pig", "to": ["ben"]})) == (403, "blocked")
    assert refusal(ana.post(f"/invites/{table['id']}/accept")) == (403, "blocked")
    assert ana.everything("/invites", box="open") == []
    assert {p.send_json("/invites/quick", kind="pig")["status"] for p in (ana, ben)} == {"pending"}
    cleo.send_json("/invites", 403, kind="yahtzee", to=["ana", "ben"])
    ana.send_json("http://localhost/api/games", 403, player1Username="ana", player2Username="ben")
    keys = {"jwt_token": ana.token, "player_two_key": str(ben.user.pk)}
    ana.send_json("http://localhost/_ah/api/yahtzee/v1/invite/create", 403, **keys)


def test_a_block_ends_invites_but_no_game_and_can_be_lifted(ana, ben):
    game = start_game("yahtzee", ana, ben)
    invite = ben.send_json("/invites", 201, kind="pig", to=["ana"])
    for _ in range(2):
        ana.send_json("/blocks", 201, username="BEN")
    assert [user["username"] for user in ana.everything("/blocks")] == ["ben"]
    assert ben.fetch(f"/invites/{invite['id']}")["status"] == "declined"
    expect(200, ben.move(game, "roll"))
    assert [seat["rank"] for seat in ana.resign(game)["seats"]] == [2, 1]
    expect(204, ana.delete("/blocks/Ben"))
    start_game("pig", ben, ana)


def test_a_report_names_somebody_else_and_a_game_of_theirs(ana, ben, cleo):
    game = start_game("pig", ana, ben)
    body = {"username": "ben", "reason": "Stalls", "game": game}
    ana.send_json("/reports", 201, **body)
    assert faulty_fields(ana.post("/reports", json=body | {"username": "cleo"})) == {"game"}
    assert faulty_fields(ana.post("/reports", json=body | {"username": "ana"})) == {"username"}
    cleo.send_json("/reports", 404, **body)
    assert Report.objects.get().user == ben.user


def test_the_export_has_no_secret_and_no_other_hand(ana, ben, known_secret):
    game = start_game("cucumbers", ana, ben)
    ana.resign(start_game("pig", ana, ben))
    ana.send_json("/commitments", 201)
    export = ana.get("/me/export")
    assert [
        len(export.json()[part]) for part in ("games", "invites", "results", "commitments")
    ] == [2, 2, 1, 1]
    assert export.json()["games"][1]["log"] == ana.everything(f"/games/{game}/log")
    for secret in (known_secret, Commitment.objects.get().secret, ana.user.password):
        assert secret not in export.text
    change_hands(game, [1])
    assert ana.get("/me/export").text == export.text


def test_deletion_anonymises_and_the_loss_stands(ben):
    ana = Api.new_user("ana", email="ana@example.org", display_name="Ana")
    game = start_game("pig", ana, ben)
    assert (
        faulty_fields(delete(ana)) == faulty_fields(delete(ana, password="wrong")) == {"password"}
    )
    expect(204, delete(ana, password=PASSWORD))
    expect(401, ana.get("/me"))
    kept = ben.fetch(f"/games/{game}/record")
    assert record.verify(kept).placings[1].rank == 1
    assert kept["seats"][0]["user"]["display_name"] == "Deleted player"
    assert (
        "ana"
        not in str(list(User.objects.values_list("username_key", "email", "display_name"))).lower()
    )
    assert [row["value"] for row in ben.everything("/leaderboards/pig", by="wins")] == [1]
    Api().send_json("/auth/register", 201, username="ana", password=PASSWORD)


def test_a_guest_leaves_without_a_password(anyone):
    expect(204, delete(Api(token=anyone.send_json("/auth/guest", 201)["access"])))
