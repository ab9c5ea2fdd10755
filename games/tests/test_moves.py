import uuid
from functools import partial
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import removal
from accounts.callers import Caller
from config.tests.api import Api, at_once, expect, faulty_fields, on_turn, refusal, start_game
from games import store
from games.models import Entry, Game
from games.services import mover
from leaderboard.models import Result, Standing


@pytest.fixture
def pig(ana, ben, known_secret):
    """Ben, in seat 1, starts. Ana's first roll is 1 and 1."""
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"], nonce="alpha")
    return ben.send_json(f"/invites/{invite['id']}/accept")["game"]


def test_a_move_answers_with_the_game_and_its_entry(pig, ana, ben):
    ben.move(pig, "hold")
    game, entry = expect(200, ana.move(pig, "roll", move=0)).values()
    assert game["state"] == {"scores": [0, 0], "round_score": 2, "turn": 0, "dice": [1, 1]}
    legal = [{"type": "roll"}, {"type": "hold"}]
    assert game["you"] == {"seat": 0, "moves": 1, "legal_actions": legal, "can_undo": False}
    assert entry == {
        "seq": 2,
        "seat": 0,
        "action": {"type": "roll"},
        "events": [{"type": "rolled", "seat": 0, "dice": [1, 1], "round_score": 2}],
        "at": game["updated_at"],
    }
    assert ben.everything(f"/games/{pig}/log", after=1) == [entry]


def test_a_retry_gets_the_original_entry_even_after_the_end(pig, ben):
    first = ben.move(pig, "roll", move=0).json()
    assert ben.move(pig, "roll", move=0).json() == first
    ben.resign(pig)
    assert expect(200, ben.move(pig, "roll", move="0"))["entry"] == first["entry"]


def test_points_and_the_order_of_keep_do_not_make_another_move(ana):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    twins = [
        ({"type": "roll"}, {"type": "roll", "keep": []}),
        ({"type": "roll", "keep": [3, 1]}, {"type": "roll", "keep": [1, 3]}),
        ({"type": "score", "box": "chance", "points": 99}, {"type": "score", "box": "chance"}),
    ]
    for move, (action, twin) in enumerate(twins):
        assert (
            expect(200, ana.move(game, action, move=move)) == ana.move(game, twin, move=move).json()
        )
    assert ana.game(game)["state"]["cards"][0]["boxes"]["chance"] <= 30


def test_the_first_refusal_that_fits_decides(pig, ana, ben):
    assert refusal(ben.move(pig, "end")) == (422, "illegal_action")
    assert refusal(ana.move(pig, "end")) == (409, "not_your_turn")
    assert refusal(ana.move(pig, "end", move=1)) == (409, "stale_move")
    ben.move(pig, "hold")
    ben.resign(pig)
    assert refusal(ben.move(pig, "end")) == (409, "game_over")
    assert refusal(ben.move(pig, "roll", move=0)) == (409, "stale_move")
    assert refusal(ben.move(pig, "dance", move=0)) == (400, "invalid")
    assert ben.game(pig)["seq"] == 2


@pytest.mark.parametrize(
    "action",
    [
        None,
        [],
        {},
        {"type": ["roll"]},
        {"type": "roll", "keep": [5]},
        {"type": "roll", "keep": [2, 2]},
        {"type": "roll", "keep": "01"},
        {"type": "roll", "kep": [0]},
        {"type": "score"},
        {"type": "score", "box": "sevens"},
    ],
)
def test_a_malformed_action_is_a_400(ana, action):
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    assert faulty_fields(ana.move(game, action)) == {"action"}


def test_yahtzee_players_never_get_in_each_others_way(ana, ben):
    game = start_game("yahtzee", ana, ben)
    for move in range(2):
        for player in (ana, ben):
            expect(200, player.move(game, "roll", move=move))
    assert [card["rolls"] for card in ana.game(game)["state"]["cards"]] == [2, 2]


def test_strangers_get_the_same_404_as_for_no_game(pig, cleo, anyone):
    missing = cleo.get(f"/games/{uuid.uuid4()}").json()
    reads = [
        c.get(f"/games/{pig}{tail}") for c in (cleo, anyone) for tail in ("", "/log", "/record")
    ]
    for response in [*reads, cleo.move(pig, "roll"), cleo.post(f"/games/{pig}/resign")]:
        assert response.json() == missing


def test_one_of_three_resigning_reveals_nothing(ana, ben, cleo):
    game_id = start_game("cucumbers", ana, ben, cleo)
    game = ana.resign(game_id)
    assert (game["status"], game["fairness"]["secret"]) == ("active", None)
    assert refusal(ana.get(f"/games/{game_id}/record")) == (409, "game_not_over")
    assert refusal(ana.post(f"/games/{game_id}/resign")) == (409, "already_out")
    entry = ben.everything(f"/games/{game_id}/log")[1]
    assert (entry["seat"], entry["action"]) == (0, None)
    assert entry["events"][0] == {"type": "withdrew", "seat": 0, "reason": "resigned"}
    game = ben.resign(game_id)
    assert (game["end_reason"], [seat["rank"] for seat in game["seats"]]) == ("resigned", [3, 2, 1])
    assert refusal(cleo.post(f"/games/{game_id}/resign")) == (409, "game_over")


def test_the_mover_reads_once(pig, ben):
    with CaptureQueriesContext(connection) as queries:
        mover.move_one(mover.Command(UUID(pig), Caller.of(ben.user), {"type": "roll"}))
    assert sum(query["sql"].startswith("SELECT") for query in queries) == 1


def test_a_move_answers_as_a_fetch_would(pig, ben):
    assert expect(200, ben.move(pig, "roll"))["game"] == ben.game(pig)


def test_a_compiled_read_gives_what_the_orm_does(pig):
    names = [field.attname for field in Game._meta.fields]
    key = uuid.UUID(pig)
    for game in (store.lock(key), store.read_tables([key])[key].game):
        assert {name: getattr(game, name) for name in names} == Game.objects.values().get()


def test_a_token_that_was_revoked_cannot_move(pig, ben):
    ben.send_json("/auth/logout", 204, everywhere=True)
    assert refusal(ben.move(pig, "roll")) == (401, "invalid_token")


def test_a_removed_player_loses(pig, ana, ben):
    removal.ban(user=ben.user)
    game = ana.game(pig)
    assert (game["end_reason"], [seat["rank"] for seat in game["seats"]]) == ("resigned", [1, 2])


def test_20_copies_of_a_move_apply_once(transactional_db):
    ana = Api.new_user()
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    answers = at_once(*[partial(ana.move, game, "roll", move=0)] * 20)
    assert all(expect(200, answer) == answers[0].json() for answer in answers)
    assert Entry.objects.count() == 2


def test_a_winning_move_and_resignations_give_one_result(transactional_db):
    players = Api.new_user(), Api.new_user()
    for round_number in range(1, 4):
        game = start_game("pig", *players)
        while (mover := on_turn(game, *players)[0]).game(game)["state"]["round_score"] < 100:
            mover.move(game, "roll")
        resignations = [partial(player.post, f"/games/{game}/resign") for player in players]
        answers = at_once(partial(mover.move, game, "hold"), *resignations)
        assert sorted(answer.status_code for answer in answers) == [200, 409, 409]
        assert Result.objects.count() == 2 * round_number
        assert {standing.played for standing in Standing.objects.all()} == {round_number}
