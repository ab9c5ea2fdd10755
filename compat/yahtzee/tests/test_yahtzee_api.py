import re
from datetime import timedelta
from functools import partial

import jwt
import pytest
import time_machine
from django.utils import timezone

from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.api import Api, at_once, expect, play_to_the_end, start_game
from config.tests.walks import run_walk
from games.catalog.yahtzee.rules import BOXES
from games.models import Game
from games.rules.chance import Draw
from invites.models import Invite
from leaderboard.tests.factories import StandingFactory

API = "http://localhost/_ah/api/yahtzee/v1"
DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}")
REASONS = {
    400: "badRequest",
    401: "required",
    403: "forbidden",
    404: "notFound",
    503: "backendError",
}


def post(player, path, **body):
    return Api().post(API + path, json={"jwt_token": player.token, **body})


def call(player, path, status=200, **body):
    """The answer, or for a refusal, its message."""
    answer = expect(status, post(player, path, **body))
    if status < 400:
        return answer
    message = answer["error"]["message"]
    causes = [{"domain": "global", "reason": REASONS[status], "message": message}]
    assert answer == {"error": {"code": status, "message": message, "errors": causes}}
    return message


def invite(player, other, status=200):
    return call(player, "/invite/create", status, player_two_key=str(other.user.pk))


def take_turns(player, key, boxes):
    for box in boxes:
        call(player, "/turn/new", game_key=key)
        call(player, "/turn/complete", 204, game_key=key, allocate_to=box)


def claims_of(token):
    return jwt.decode(token, options={"verify_signature": False})


@pytest.fixture
def key(ana, ben, known_secret):
    assert invite(ana, ben) == {}
    return invite(ben, ana)["game_key"]


@pytest.fixture
def sixes(monkeypatch):
    monkeypatch.setattr(Draw, "dice", lambda self, how_many: (6,) * 5)


def test_google_sign_in_gives_a_token_for_a_day(db, provider):
    token = Api().send_json(f"{API}/auth/user", auth_code=provider.code_for("1"))["jwt_token"]
    claims = claims_of(token)
    assert claims["exp"] - claims["auth_time"] == 86400
    assert Api(token=token).fetch("/me")["id"] == claims["user_key"]
    call(Api(), "/auth/user", 401, auth_code="made-up")


def test_google_sign_in_that_is_not_set_up_says_so(anyone):
    assert "GOOGLE_CLIENT_ID" in call(anyone, "/auth/user", 503, auth_code="x")
    assert "GOOGLE_CLIENT_ID" in anyone.get("http://localhost/login_example.html").text


def test_reauth_renews_for_30_days_and_no_more(ana):
    login = Api().send_json("http://localhost/api/auth/login", username="ana", password=PASSWORD)
    token, start = login["token"], timezone.now()
    for day in (0, 6, 12, 18, 24, 29):
        with time_machine.travel(start + timedelta(days=day)):
            renewed = call(Api(token=token), "/auth/reauth")["jwt_token"]
        assert claims_of(renewed)["exp"] > claims_of(token)["exp"]
        token = renewed
    with time_machine.travel(start + timedelta(days=31)):
        assert "30 days" in call(Api(token=token), "/auth/reauth", 401)
    with time_machine.travel(start + timedelta(days=8)):
        call(Api(token=login["token"]), "/auth/reauth", 401)
    assert "cannot be renewed" in call(ana, "/auth/reauth", 401)
    ana.send_json("/auth/logout", 204, everywhere=True)
    call(Api(token=login["token"]), "/auth/reauth", 401)


@pytest.mark.parametrize("token", [None, "", "nonsense", 5, ["x"]])
def test_a_bad_token_is_a_401(anyone, token):
    assert call(anyone, "/user/current", 401, jwt_token=token)


def test_invites_are_listed_refused_and_cancelled(ana, ben, cleo):
    assert "yourself" in invite(ana, ana, 400)
    call(ana, "/invite/create", 404, player_two_key="nobody")
    for host in (ana, cleo):
        invite(host, ben)
    assert "already invited" in invite(ana, ben, 400)
    waiting = [{"inviter": str(p.user.pk), "inviter_name": p.name} for p in (cleo, ana)]
    assert call(ben, "/invite/retrieve") == {"invites": waiting}
    assert call(ben, "/invite/retrieve", offset="1") == {"invites": waiting[1:]}
    call(ana, "/invite/cancel", 204, target_user=str(ben.user.pk))
    call(ben, "/invite/cancel", 204, target_user=str(cleo.user.pk))
    call(ben, "/invite/cancel", 400, target_user=str(cleo.user.pk))
    assert call(ben, "/invite/retrieve") == {"invites": []}


@pytest.mark.parametrize(
    ("terms", "shown"),
    [
        ({}, 1),
        ({"turn_seconds": 4 * 86400}, 1),
        ({"turn_seconds": 60}, 0),
        ({"options": {"joker": "forced"}}, 0),
        ({"options": {"same_dice": True}}, 0),
        ({"kind": "pig"}, 0),
        ({"open_seats": 1}, 0),
    ],
)
def test_native_invites_show_only_if_these_clients_can_play_them(ana, ben, terms, shown):
    ana.send_json("/invites", 201, **{"kind": "yahtzee", "to": ["ben"], **terms})
    assert len(call(ben, "/invite/retrieve")["invites"]) == shown
    assert ("game" in invite(ben, ana)) == bool(shown)


def test_a_game_with_the_same_dice_is_neither_shown_nor_played(ana, ben):
    key = start_game("yahtzee", ana, ben, options={"same_dice": True})
    for path in ("/game/view", "/game/rolls", "/game/forfeit", "/turn/new"):
        call(ana, path, 404, game_key=key)
    call(ana, "/turn/take", 404, game_key=key, turn_key=f"{key}.0.0")
    call(ana, "/turn/complete", 404, game_key=key, allocate_to="chance")
    assert call(ana, "/user/current") == {"games": []}
    assert invite(ana, ben) == {}
    ana.resign(key)
    assert call(ana, "/game/history") == {"games": []}


def test_inviting_each_other_at_once_starts_one_game(transactional_db):
    ana, ben = Api.new_user(), Api.new_user()
    answers = at_once(partial(invite, ana, ben), partial(invite, ben, ana))
    assert (sorted(map(len, answers)), Game.objects.count()) == ([0, 2], 1)


def test_a_fresh_game_is_ranked_unhurried_and_flat(key, ana, ben):
    game = call(ben, "/game/view", game_key=key)["game"]
    assert DATE.fullmatch(game.pop("date_created"))
    side = dict.fromkeys(
        ["upper_sub_total", "bonus", "upper_total", "lower_total", "score_total"], "0"
    )
    side |= {"bonus_yahtzee": [], "completed": False, "cancelled": False}
    sides = {f"player_{n}_{k}": value for n in ("one", "two") for k, value in side.items()}
    assert game == sides | {
        "player_one_name": "ana",
        "player_two_name": "ben",
        "game_completed": False,
    }
    assert (ana.game(key)["ranked"], ana.game(key)["turn_seconds"]) == (True, None)
    assert "in progress" in invite(ana, ben, 400)


def test_a_turn_rerolls_by_face(key, ana):
    first = call(ana, "/turn/new", game_key=key)
    turn, dice = {"game_key": key, "turn_key": first["turn_key"]}, first["roll_results"]
    assert "open" in call(ana, "/turn/new", 400, game_key=key)
    assert "face values" in call(ana, "/turn/take", 400, dice_to_roll=[0], **turn)
    second = call(ana, "/turn/take", dice_to_roll=[str(dice[0])], **turn)
    assert (second["roll_results"][1:], second["turn_roll_count"]) == (dice[1:], 2)
    assert ana.everything(f"/games/{key}/log")[-1]["action"]["keep"] == [1, 2, 3, 4]
    third = call(ana, "/turn/take", dice_to_roll=[], **turn)
    assert third == second | {"turn_roll_count": 3}
    assert "three rolls" in call(ana, "/turn/take", 400, **turn)
    call(ana, "/turn/complete", 400, game_key=key, allocate_to="sevens")
    call(ana, "/turn/complete", 204, game_key=key, allocate_to="SM_Straight")
    call(ana, "/turn/take", 400, **turn)

    fourth = call(ana, "/turn/new", game_key=key)["roll_results"]
    assert "turn_key" in call(ana, "/turn/take", 400, **turn)
    assert "filled" in call(ana, "/turn/complete", 400, game_key=key, allocate_to="small_straight")
    done, current = call(ana, "/game/rolls", game_key=key)["rolls"]
    assert DATE.fullmatch(done.pop("date_completed"))
    rerolled = dict.fromkeys(["roll_two", "roll_three"], second["roll_results"])
    assert done == {"roll_one": dice, **rerolled, "allocated_to": "small_straight"}
    assert current == {"roll_one": fourth, "roll_two": [], "roll_three": []}


def test_a_whole_game_at_each_players_own_pace(key, ana, ben, sixes):
    order = sorted(BOXES, key=lambda box: box != "yahtzee")
    take_turns(ana, key, order)
    assert "13 turns" in call(ana, "/turn/new", 400, game_key=key)
    game = call(ana, "/game/view", game_key=key)["game"]
    assert (game["player_one_completed"], game["game_completed"]) == (True, False)
    totals = [
        game[f"player_one_{k}"] for k in ("ones", "upper_total", "lower_total", "score_total")
    ]
    assert (totals, game["player_one_bonus_yahtzee"]) == (["0", "30", "1435", "1465"], ["100"] * 12)
    assert DATE.fullmatch(game["player_one_last_turn_date"])
    assert "player_two_last_turn_date" not in game

    take_turns(ben, key, order)
    game = call(ana, "/game/view", game_key=key)["game"]
    assert (game["winner_name"], game["winner_score"]) == ("ana, ben", "1465")
    assert {row["wins"] for row in ana.fetch(f"{API}/user/rank")["players"]} == {1}
    assert {row["score"] for row in ana.fetch(f"{API}/user/highscore")["players"]} == {1465}


def test_a_forfeit_gives_the_opponent_the_win(key, ana, ben):
    pairing = [{"player_one": "ana", "player_two": "ben", "game_key": key}]
    assert call(ben, "/user/current") == {"games": pairing}
    call(ana, "/game/forfeit", 204, game_key=key)
    game = call(ben, "/game/view", game_key=key)["game"]
    assert (game["player_one_cancelled"], game["game_completed"], game["winner_name"]) == (
        True,
        True,
        "ben",
    )
    assert (call(ben, "/user/current"), call(ben, "/game/history")) == (
        {"games": []},
        {"games": pairing},
    )
    for path in ("/game/forfeit", "/turn/new"):
        assert call(ben, path, 400, game_key=key) == "The game is over."


def test_a_game_moves_between_the_apis(key, ana, ben):
    take_turns(ana, key, ["chance"])
    totals = [seat["score"] for seat in play_to_the_end(key, ana, ben)["seats"]]
    assert call(ana, "/game/view", game_key=key)["game"]["winner_score"] == str(max(totals))
    native = start_game("yahtzee", ana, ben)
    for player in (ana, ben):
        take_turns(player, native, BOXES)
    assert ana.game(native)["end_reason"] == "completed"


@pytest.mark.parametrize("path", ["/game/view", "/game/forfeit", "/game/rolls", "/turn/new"])
def test_other_games_are_out_of_reach(key, ana, ben, cleo, path):
    call(cleo, path, 403, game_key=key)
    call(ana, path, 400)
    for other in ("x", start_game("pig", ana, ben), start_game("yahtzee", ana, ben, cleo)):
        call(ana, path, 404, game_key=other)
    assert len(call(ana, "/user/current")["games"]) == 1


def test_lists_hold_ten_rows_in_fixed_queries(ana, django_assert_num_queries):
    UserFactory(username="a-guest", kind="guest")
    UserFactory(username="a-removed", is_active=False)
    others = [Api.new_user(f"p{n:02}") for n in range(12)]
    for wins, other in enumerate(others):
        start_game("yahtzee", ana, other)
        StandingFactory(user=other.user, kind="yahtzee", wins=wins)
    with django_assert_num_queries(3):
        assert [g["player_two"] for g in call(ana, "/user/current", offset=10)["games"]] == [
            "p01",
            "p00",
        ]
    with django_assert_num_queries(1):
        assert [p["wins"] for p in ana.fetch(f"{API}/user/rank")["players"]] == list(
            range(11, 1, -1)
        )
    assert [p["username"] for p in ana.fetch(f"{API}/user/all", offset=10)["players"]] == [
        "p09",
        "p10",
        "p11",
    ]
    call(ana, "/user/current", 400, offset=-1)
    call(ana, "/no/such", 404)


def test_the_manuals_walk(server):
    lines = run_walk("docs/yahtzee-api.md", server.url)
    assert lines[-2:] == ['"first"', '{"username":"first","wins":1}']


def test_what_was_stored_before_same_dice_existed_still_shows(ana, ben):
    invite(ana, ben)
    Invite.objects.update(options={"joker": "any_box"})
    key = invite(ben, ana)["game_key"]
    Game.objects.update(options={"joker": "any_box"})
    assert [game["game_key"] for game in call(ana, "/user/current")["games"]] == [key]
