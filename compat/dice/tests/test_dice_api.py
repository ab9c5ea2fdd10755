from datetime import timedelta
from functools import partial

import jwt
import pytest

from accounts import removal
from config.tests.api import Api, at_once, expect, start_game
from config.tests.walks import run_walk
from games.models import Game
from games.rules import record
from games.rules.chance import Draw

API = "http://localhost/api"


def error(response):
    assert list(response.json()) == ["error"]
    return response.status_code, response.json()["error"]


def create(client, one="ana", two="ben", **more):
    body = {"player1Username": one, "player2Username": two, **more}
    return client.post(f"{API}/games", json=body)


def url_of(created):
    return f"{API}/games/{expect(201, created)['id']}"


@pytest.fixture
def game(ana, ben):
    return url_of(create(ana, winningScore=10))


@pytest.fixture
def dice(monkeypatch):
    """Append the pairs that are to be rolled."""
    pairs = []
    monkeypatch.setattr(Draw, "dice", lambda self, how_many: pairs.pop(0))
    return pairs


def test_a_token_lasts_a_week_and_works_in_every_api(anyone):
    made = anyone.send_json(f"{API}/auth/register", 201, username="ana", password="123456")
    again = anyone.send_json(f"{API}/auth/login", username="ANA", password="123456")
    client = Api(token=again["token"])
    user = {"id": client.fetch("/me")["id"], "username": "ana"}
    assert made["user"] == again["user"] == client.fetch(f"{API}/auth/me") == user
    claims = jwt.decode(made["token"], options={"verify_signature": False})
    assert (claims["userId"], claims["username"]) == (user["id"], "ana")
    assert claims["exp"] - claims["auth_time"] == timedelta(days=7).total_seconds()


@pytest.mark.parametrize(
    ("path", "body", "status", "says"),
    [
        ("register", {"username": "ANA", "password": "123456"}, 400, "Username already exists"),
        ("register", {"username": "new", "password": "12345"}, 400, "at least 6 characters"),
        ("register", {"password": "123456"}, 400, "username: This field is required."),
        ("login", {"username": "ana", "password": "wrong"}, 401, "Invalid credentials"),
        ("forgot", {}, 404, "Route not found"),
    ],
)
def test_refusals_at_the_door(ana, path, body, status, says):
    got, message = error(Api().post(f"{API}/auth/{path}", json=body))
    assert (got, says in message) == (status, True)


def test_a_missing_or_bad_token(anyone):
    assert error(anyone.get(f"{API}/auth/me")) == (401, "No token provided")
    assert error(Api(token="x").post(f"{API}/games/1/roll")) == (401, "Invalid or expired token")


def test_a_new_game_has_exactly_these_fields(ana, ben):
    state = expect(201, create(ben))
    made = int(Game.objects.get().created_at.timestamp() * 1000)
    assert state.pop("updatedAt") >= made
    one, two = str(ana.user.pk), str(ben.user.pk)
    assert state == {
        "id": str(Game.objects.get().pk),
        "player1": {"id": f"player-{one}", "userId": one, "username": "ana"},
        "player2": {"id": f"player-{two}", "userId": two, "username": "ben"},
        "currentPlayerId": f"player-{one}",
        "player1Score": 0,
        "player2Score": 0,
        "player1RoundScore": 0,
        "player2RoundScore": 0,
        "winningScore": 100,
        "status": "active",
        "createdAt": made,
    }
    native = ana.game(state["id"])
    assert (native["ranked"], native["turn_seconds"]) == (False, None)


def test_refusals_on_create(ana, ben, cleo):
    assert error(create(cleo)) == (403, "You must be one of the players")
    assert error(create(ana, two="zed")) == (400, "User zed does not exist")
    assert "player2Username" in error(create(ana, two=None))[1]
    for score in (0, 10_001, "many", 1.5):
        assert error(create(ana, winningScore=score))[1].startswith("winningScore")
    broken = ana.post(f"{API}/games", content=b"{", headers={"Content-Type": "application/json"})
    assert error(broken)[0] == 400
    assert not Game.objects.exists()


def test_a_double_six_reports_12_and_the_state_shows_0(game, ana, ben, dice):
    dice += [(2, 3), (1, 1), (6, 6)]
    rolls = [ana.send_json(f"{game}/roll") for _ in range(3)]
    seen = [(r["roundScore"], r["isDoubleSix"], r["gameState"]["player1RoundScore"]) for r in rolls]
    assert seen == [(5, False, 5), (7, False, 7), (12, True, 0)]
    assert rolls[0]["dice"] == {
        "die1": 2,
        "die2": 3,
        "timestamp": rolls[0]["gameState"]["updatedAt"],
    }
    assert rolls[2]["gameState"]["currentPlayerId"] == f"player-{ben.user.pk}"


def test_the_winning_hold_has_both_forms_of_winner_id(game, ana, ben, dice):
    assert list(ana.send_json(f"{game}/hold")) == ["gameState", "isGameOver"]
    dice.append((5, 5))
    ben.send_json(f"{game}/roll")
    held = ben.send_json(f"{game}/hold")
    state = held["gameState"]
    assert (held["isGameOver"], held["winnerId"]) == (True, str(ben.user.pk))
    assert (state["status"], state["winnerId"]) == ("finished", f"player-{ben.user.pk}")
    assert (state["player2Score"], state["currentPlayerId"]) == (10, f"player-{ana.user.pk}")


@pytest.mark.parametrize("asker", ["ana", "ben"])
def test_either_player_may_end_and_a_tie_goes_to_the_one_on_turn(game, ana, asker, request):
    assert (
        request.getfixturevalue(asker).send_json(f"{game}/end")["winnerId"]
        == f"player-{ana.user.pk}"
    )


@pytest.mark.parametrize("call", ["roll", "hold", "end"])
def test_refusals_in_play_are_400s(game, ana, ben, cleo, call):
    assert error(ana.post(f"{API}/games/nonsense/{call}")) == (400, "Game not found")
    assert error(cleo.post(f"{game}/{call}")) == (400, "You are not part of this game")
    assert call == "end" or error(ben.post(f"{game}/{call}")) == (400, "Not your turn")
    ana.send_json(f"{game}/end")
    assert error(ana.post(f"{game}/{call}")) == (400, "Game is not active")


def test_new_game_keeps_the_id_and_the_old_log(game, ana, ben, cleo):
    first = ana.fetch(game)
    ana.send_json(f"{game}/roll")
    assert error(cleo.post(f"{game}/new-game")) == (400, "You are not part of this game")
    assert ben.send_json(f"{game}/new-game") | {"updatedAt": 0} == first | {"updatedAt": 0}
    assert ben.send_json(f"{game}/new-game", winningScore="50")["winningScore"] == 50
    games = ana.everything("/games")
    assert [native["end_reason"] for native in games] == [None, "abandoned", "abandoned"]
    assert len({native["fairness"]["commitment"] for native in games}) == 3
    assert record.verify(ana.fetch(f"/games/{first['id']}/record")).end_reason == "abandoned"


def test_a_deleted_game_is_gone_for_both(game, ana, ben, cleo):
    for response in (cleo.get(game), cleo.delete(game)):
        assert error(response) == (403, "You are not part of this game")
    assert expect(200, ben.delete(game)) == {"message": "Game deleted successfully"}
    assert error(ana.get(game)) == error(ana.delete(game)) == (404, "Game not found")
    assert ana.fetch(f"{API}/games/my-games") == []
    assert Game.objects.get().end_reason == "abandoned"


def test_a_ranked_game_is_out_of_reach(ana, ben):
    ranked = f"{API}/games/{start_game('pig', ana, ben)}"
    for response in (ana.post(f"{ranked}/end"), ana.post(f"{ranked}/new-game"), ana.delete(ranked)):
        assert error(response)[1] == "Game not found"
    assert Game.objects.get().status == "active"


def test_one_user_can_hold_both_seats_and_retry_safely(ana):
    state = expect(201, create(ana, two="ana"))
    first = expect(200, ana.move(state["id"], "hold", move=0))
    assert first["game"]["you"]["seat"] == 1
    assert ana.move(state["id"], "hold", move=0).json() == first
    ana.send_json(f"{API}/games/{state['id']}/roll")
    assert len(ana.fetch(f"{API}/games/my-games")) == len(ana.everything("/games")) == 1


def test_games_count_only_against_their_creator(limits, ana, ben):
    limits.CAPS = limits.CAPS | {"active games": 1}
    game = url_of(create(ana))
    assert error(create(ana))[0] == 429
    ana.send_json(f"{game}/new-game")
    expect(201, create(ben))


def test_a_removed_opponent_loses_and_cannot_be_dealt_in_again(game, ana, ben):
    removal.ban(user=ben.user)
    assert ana.fetch(game)["winnerId"] == f"player-{ana.user.pk}"
    assert error(ana.post(f"{game}/new-game")) == (400, "User ben does not exist")


def test_my_games_is_newest_first_in_fixed_queries(ana, django_assert_num_queries):
    made = [create(ana, two=Api.new_user().name).json() for _ in range(4)]
    with django_assert_num_queries(3):
        assert ana.fetch(f"{API}/games/my-games") == made[::-1]


def test_a_browser_on_another_origin_gets_through(game, ana):
    origin = {"Origin": "http://client.test"}
    asks = {
        "Access-Control-Request-Method": "DELETE",
        "Access-Control-Request-Headers": "authorization",
    }
    preflight = Api().options(game, headers=origin | asks)
    assert "DELETE" in preflight.headers["access-control-allow-methods"]
    assert "authorization" in preflight.headers["access-control-allow-headers"]
    headers = origin | {"Content-Type": "application/json"}
    answers = [client.post(f"{game}/roll", headers=headers) for client in (ana, Api())]
    assert [(a.status_code, a.headers["access-control-allow-origin"]) for a in answers] == [
        (200, "*"),
        (401, "*"),
    ]


def test_racing_restarts_leave_one_live_game(transactional_db):
    ana, ben = Api.new_user("ana"), Api.new_user("ben")
    game = url_of(create(ana))
    at_once(*(partial(player.send_json, f"{game}/new-game") for player in [ana, ben] * 3))
    assert Game.objects.filter(status="active").count() == 1


def test_the_manuals_walk(server):
    lines = run_walk("docs/dice-api.md", server.url)
    assert lines[-2:] == ['"finished"', '"Game deleted successfully"']
