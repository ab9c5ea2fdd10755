from datetime import timedelta
from hashlib import sha256
from uuid import UUID

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import removal, tokens
from accounts.models import PersonalToken, User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, faulty_fields, refusal, start_game
from config.tests.sockets import Socket
from games.services import mover


def test_a_token_is_shown_once_and_only_its_hash_is_stored(ana):
    made = ana.send_json("/me/tokens", 201, name=" My bot ", scopes=["play", "read", "play"])
    token = made.pop("token")
    assert (token[:8], made["name"], made["scopes"]) == ("parlour_", "My bot", ["read", "play"])
    assert ana.everything("/me/tokens") == [made] == ana.fetch("/me/export")["personal_tokens"]
    assert PersonalToken.objects.get().digest == sha256(token.encode()).hexdigest()
    assert Api(token=token).fetch("/me")["username"] == "ana"


@pytest.mark.parametrize(
    "fault",
    [
        {"name": ""},
        {"name": "\u200b"},
        {"name": "a\nb"},
        {"scopes": []},
        {"scopes": ["admin"]},
        {"expires_at": "2020-01-01T00:00:00Z"},
        {"expires_at": "9999-12-31T23:59:59Z"},
    ],
)
def test_bad_terms_are_named(ana, fault):
    answer = ana.post("/me/tokens", json={"name": "bot", "scopes": ["read"]} | fault)
    assert faulty_fields(answer) == set(fault)


def test_a_token_lasts_for_years_or_until_its_time(ana):
    soon = timezone.now() + timedelta(hours=1)
    lasting, brief = ana.program("read"), ana.program("read", expires_at=soon.isoformat())
    expect(200, brief.get("/me"))
    with time_machine.travel(soon + timedelta(seconds=1)):
        assert refusal(brief.get("/me")) == (401, "invalid_token")
    with time_machine.travel(soon + timedelta(days=3650)):
        expect(200, lasting.get("/me"))


def test_use_is_recorded_to_the_hour(ana):
    with time_machine.travel("2031-03-04 05:46:07+00:00"):
        ana = Api.of(ana.user)
        used, _ = ana.program("read"), ana.program("read")
        used.fetch("/me")
        listed = [token["last_used_at"] for token in ana.everything("/me/tokens")]
    assert listed == ["2031-03-04T05:00:00Z", None]


def test_revoking_one_token_leaves_the_others(ana, ben):
    first, second = ana.program("play"), ana.program("play")
    assert refusal(ben.delete(f"/me/tokens/{first.token_id}")) == (404, "not_found")
    expect(204, ana.delete(f"/me/tokens/{first.token_id}"))
    assert [program.get("/me").status_code for program in (first, second)] == [401, 200]


ENDINGS = {
    "everywhere": lambda ana: ana.send_json("/auth/logout", 204, everywhere=True),
    "password": lambda ana: ana.send_json(
        "/me/password", 204, password=PASSWORD, new_password="another long phrase"
    ),
    "ban": lambda ana: (removal.ban(user=ana.user), removal.unban(user=ana.user)),
    "deletion": lambda ana: removal.erase(user=ana.user),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_tokens_die_with_the_users_other_tokens(ana, ending):
    program = ana.program("play")
    ENDINGS[ending](ana)
    assert refusal(program.get("/me")) == (401, "invalid_token")
    assert (PersonalToken.objects.count(), User.objects.get().token_digests) == (0, "")


def test_a_token_is_no_other_kind_of_token(ana, anyone):
    program = ana.program("play")
    for disguised in (program.token.removeprefix("parlour_"), f"parlour_{ana.token}"):
        assert refusal(Api(token=disguised).get("/me")) == (401, "invalid_token")
    assert anyone.post("/auth/refresh", json={"refresh": program.token}).status_code == 401
    everywhere = program.post("/auth/logout", json={"everywhere": True})
    assert refusal(everywhere) == (403, "insufficient_scope")
    assert refusal(program.put("/games")) == (405, "method_not_allowed")


def test_a_user_has_twenty_tokens_and_a_guest_none(ana, anyone, limits):
    for _ in range(20):
        ana.program("read")
    terms = {"name": "bot", "scopes": ["read"]}
    assert refusal(ana.post("/me/tokens", json=terms)) == (429, "limit_reached")
    guest = Api(token=anyone.send_json("/auth/guest", 201)["access"])
    for path, body in [("/me/tokens", terms), ("/me/bot", {})]:
        assert refusal(guest.post(path, json=body)) == (403, "full_users_only")


def test_a_token_adds_no_query_to_a_move(ana):
    def queries(client):
        game = UUID(ana.send_json("/games", 201, kind="yahtzee")["id"])
        with CaptureQueriesContext(connection) as made:
            caller = tokens.read(tokens.AccessToken, client.token).caller
            mover.move_one(mover.Command(game, caller, {"type": "roll"}))
        return len(made)

    assert queries(ana.program("play")) == queries(ana)


def test_scopes_and_revocation_hold_on_the_socket_and_the_short_cut(server):
    ana = Api.register(server.url, "ana")
    reader, player = ana.program("read"), ana.program("play")
    game = player.send_json("/games", 201, kind="yahtzee")["id"]
    roll, score = {"type": "roll"}, {"type": "score", "box": "chance"}
    with Socket(server.url) as reading, Socket(server.url) as playing:
        for socket, program in [(reading, reader), (playing, player)]:
            assert socket.ok("hello", token=program.token)["user"]["username"] == "ana"
            socket.ok("watch", game=game)
            assert socket.notice()["type"] == "your_turn"
        assert reading.refused("move", game=game, action=roll) == (403, "insufficient_scope")
        assert playing.ok("move", game=game, action=roll)["seq"] == reading.entry()["entry"]["seq"]
        reading.ok("unwatch", game=game)
        # The first HTTP move is Django's, and the later ones take the short cut.
        for action in (roll, score):
            expect(200, player.move(game, action))
        assert refusal(reader.move(game, roll)) == (403, "insufficient_scope")

        for program in (reader, player):
            expect(204, ana.delete(f"/me/tokens/{program.token_id}"))
        assert refusal(player.move(game, roll)) == (401, "invalid_token")
        assert reading.close_code() == playing.close_code() == 4401
    assert "parlour_" not in server.output


def test_a_bot_account_is_marked_and_its_games_are_unranked(ana, ben):
    assert faulty_fields(ben.post("/me/bot", json={"password": "wrong"})) == {"password"}
    for _ in range(2):
        assert ben.send_json("/me/bot", password=PASSWORD)["is_bot"] is True
    game = ana.game(start_game("pig", ana, ben.program("play")))
    assert [seat["user"]["is_bot"] for seat in game["seats"]] == [False, True]
    assert (game["ranked"], game["unranked_reason"]) == (False, "bot")
    insisting = ana.post("/invites", json={"kind": "pig", "to": ["ben"], "ranked": True})
    assert faulty_fields(insisting) == {"ranked"}


def test_an_account_with_a_ranked_game_cannot_become_a_bot(ana, ben):
    ben.resign(start_game("pig", ana, ben))
    assert refusal(ben.post("/me/bot", json={"password": PASSWORD})) == (409, "has_ranked_game")
    assert ben.fetch("/me")["is_bot"] is False


def test_becoming_a_bot_leaves_only_the_tables_that_must_be_ranked(ana, ben):
    terms = [{"kind": "pig", "ranked": True}, {"kind": "yahtzee"}]
    invites = [ana.send_json("/invites", 201, to=["ben"], **each)["id"] for each in terms]
    ben.send_json("/me/bot", password=PASSWORD)
    after = [ana.fetch(f"/invites/{invite}") for invite in invites]
    assert [invite["status"] for invite in after] == ["declined", "pending"]
    assert after[1]["unranked_reason"] == "bot"
