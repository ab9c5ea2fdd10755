"""Long games and long histories."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import removal
from accounts.export import export_of
from accounts.models import User
from compat.dice import services as dice
from config.tests.api import expect, on_turn, play_to_the_end, refusal, start_game
from core.api import streamed
from core.api.codec import dumps
from core.db import batches
from core.jobs.registry import jobs
from core.staff.admin import page_of
from games import admin
from games.api import presenters
from games.catalog.pig import rules as pig
from games.models import Game, Seat
from games.rules import Chance, record
from games.rules.engine import Match
from games.services import advice, mover, playing, reading
from server.ops import cleanup


@pytest.fixture
def in_small_parts(monkeypatch):
    def shrink():
        monkeypatch.setattr(batches, "BATCH", 2)
        monkeypatch.setattr(streamed, "CHUNK_BYTES", 50)
        monkeypatch.setattr(presenters, "POINTS_KEPT", 3)

    return shrink


def holds(game, players, times):
    for turn in range(times):
        answer = expect(200, players[turn % 2].move(game, "hold", move=turn // 2))
    return answer


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("most", [8, 3], ids=["reached", "stored longer"])
def test_a_game_is_abandoned_at_the_limit(ana, ben, monkeypatch, most):
    game = start_game("pig", ana, ben)
    players = on_turn(game, ana, ben)
    monkeypatch.setattr(playing, "MAX_ENTRIES", 8)
    assert holds(game, players, 5)["game"]["status"] == "active"
    monkeypatch.setattr(playing, "MAX_ENTRIES", most)
    last = expect(200, players[1].move(game, "hold", move=2))
    assert (last["game"]["end_reason"], last["entry"]["action"]) == ("abandoned", {"type": "hold"})
    assert expect(200, players[1].move(game, "hold", move=2)) == last
    assert refusal(players[0].move(game, "hold")) == (409, "game_over")
    written = ana.fetch(f"/games/{game}/record")
    assert (len(written["log"]), record.verify(written).end_reason) == (8, "abandoned")


def test_a_winning_move_at_the_limit_wins(ana, ben, monkeypatch):
    game = start_game("pig", ana, ben, options={"winning_score": 1})
    while not ana.game(game)["state"]["round_score"]:
        expect(200, on_turn(game, ana, ben)[0].move(game, "roll"))
    first, _ = on_turn(game, ana, ben)
    monkeypatch.setattr(playing, "MAX_ENTRIES", ana.game(game)["seq"] + 3)
    assert expect(200, first.move(game, "hold"))["game"]["end_reason"] == "completed"


def test_the_slowest_leader_beats_the_longest_stall_before_the_limit():
    chance = Chance("ab" * 32, ["", ""])
    match, _ = Match.start(pig.GAME, pig.PigOptions(pig.TOP_TARGET), 2, chance)
    state, entries = match.state, 1
    while state.winner is None:
        banks = state.turn == 0 and state.round_score
        state = pig.apply(state, state.turn, pig.Hold() if banks else pig.Roll(), chance).state
        entries += 1
    assert state.winner == 0
    assert entries < playing.MAX_ENTRIES * 2 / 3


def test_an_old_move_is_found_by_halving(ana, ben, monkeypatch):
    game = start_game("pig", ana, ben)
    players = on_turn(game, ana, ben)
    holds(game, players, 12)
    monkeypatch.setattr(mover, "RECENT", 0)
    for turn in range(12):
        again = players[turn % 2].move(game, "hold", move=turn // 2)
        assert expect(200, again)["entry"]["seq"] == turn + 1
    assert refusal(players[0].move(game, "roll", move=0)) == (409, "stale_move")


def test_answers_in_parts_are_the_same_and_read_in_batches(ana, ben, in_small_parts):
    for _ in range(5):
        ana.send_json(f"{ana.root}/api/games", 201, player1Username="ana", player2Username="ana")
        game = start_game("pig", ana, ben)
        holds(game, on_turn(game, ana, ben), 3)
        ana.resign(game)
    Seat.objects.update(created_at=Game.objects.first().created_at)
    paths = ["/me/export", f"/games/{game}/record", f"{ana.root}/api/games/my-games"]
    whole = [ana.fetch(path) for path in paths]
    assert whole[0] == json.loads(dumps(streamed.whole(export_of(ana.user, ana.root))))
    assert [len(whole[0]["games"]), len(whole[1]["log"]), len(whole[2])] == [10, 5, 5]
    in_small_parts()
    for path, expected in zip(paths, whole, strict=True):
        with CaptureQueriesContext(connection) as queries:
            answer = ana.get(path)
        assert (answer.json(), answer.headers.get("content-length")) == (expected, None)
        growing = ('FROM "games_', 'FROM "leaderboard_', 'FROM "invites_invite"')
        reads = [q["sql"] for q in queries if any(table in q["sql"] for table in growing)]
        assert reads
        assert all(" LIMIT " in sql for sql in reads)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size.")
@pytest.mark.parametrize("status", [None, "finished"])
def test_a_page_of_my_games_does_not_sort_them_all(ana, status):
    plan = reading.games_of(user=ana.user, status=status)[:50].explain()
    assert ("seats_by_age" in plan, "B-TREE FOR ORDER BY" in plan) == (True, False), plan
    assert plan.count("seats_by_age") == 1
    assert "live_seats" in reading.games_of(user=ana.user, status="active").explain()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by a table's size.")
def test_a_batch_of_dice_games_does_not_sort_them_all(ana):
    plan = dice.tables_of(ana.user)[: batches.BATCH].explain()
    assert (plan.count("seats_by_age"), "B-TREE FOR ORDER BY" in plan) == (1, False), plan


def test_a_dice_game_that_starts_over_keeps_its_place_in_the_list(ana, ben, in_small_parts):
    one, two = ana.user, ben.user
    seatings = [[one, two], [one, one], [two, one], [one, two]]
    made = [dice.create(user=one, players=pair, winning_score=100) for pair in seatings]
    dice.create(user=two, players=[two, two], winning_score=100)
    dice.delete(key=str(made.pop().pk), user=one)
    made[:2] = [dice.restart(key=str(t.pk), user=one, winning_score=None) for t in made[:2]]
    in_small_parts()
    listed = [(table.pk, table.game.pk) for table in batches.one_by_one(dice.tables_of(one))]
    assert listed == [(table.pk, table.game.pk) for table in reversed(made)]


def test_rows_are_found_by_a_few_keys_at_a_time(ana, ben, cleo, monkeypatch):
    monkeypatch.setattr(batches, "MAX_KEYS_PER_QUERY", 2)
    users = {player.user.pk: player.user for player in (ana, ben, cleo)}
    with CaptureQueriesContext(connection) as queries:
        assert batches.by_key(User.objects.all(), users) == users
    assert len(queries) == 2


def test_the_worker_takes_a_removed_player_out_of_most_games(ana, ben, monkeypatch):
    monkeypatch.setattr(playing, "LEFT_AT_ONCE", 1)
    for other in ("ana", "ben"):
        ana.send_json(f"{ana.root}/api/games", 201, player1Username="ana", player2Username=other)
    ranked = start_game("pig", ana, ben)
    removal.ban(user=ana.user)
    assert [str(game.pk) for game in Game.objects.filter(status="finished")] == [ranked]
    jobs()["leaving"].drain()
    assert [game.end_reason for game in Game.objects.order_by("created_at")] == [
        "abandoned",
        "resigned",
        "resigned",
    ]
    assert Game.objects.earliest("created_at").log.get(seq=1).events[0]["reason"] == "banned"
    assert playing.seats_leaving(10) == []


def test_cleanup_reads_its_keys_in_batches(ana, in_small_parts, monkeypatch):
    for _ in range(7):
        ana.send_json("/commitments", 201)
    in_small_parts()
    monkeypatch.setattr(cleanup, "BATCH", 3)
    with CaptureQueriesContext(connection) as queries:
        report = list(cleanup.clean(dict.fromkeys(cleanup.USUAL_DAYS, timedelta())))
    assert ("Unused commitments: 7 removed" in report, ana.user.commitments.count()) == (True, 0)
    reads = [q["sql"] for q in queries if q["sql"].startswith('SELECT "games_commitment"')]
    assert reads
    assert all(" LIMIT " in sql or " IN (" in sql for sql in reads)


def test_an_analysis_in_parts_is_the_same(ana, ben, solved, in_small_parts, monkeypatch):
    solved("pig", winning_score=30)
    game = start_game("pig", ana, ben, options={"winning_score": 30})
    play_to_the_end(game, ana, ben)
    row = Game.objects.get()
    expected = json.loads(dumps(presenters.present_analysis(row, advice.analyse(row))))
    for seat in expected["seats"]:
        seat["loss"] = pytest.approx(seat["loss"])
    in_small_parts()
    monkeypatch.setattr(streamed, "HEARTBEAT_SECONDS", 0)
    answer = ana.get(f"/games/{game}/analysis")
    assert answer.json() == expected
    assert answer.text.count(" ") >= row.seq - 1, "It can send a space at each entry."


def test_the_admin_pages_a_log_and_hands_over_a_long_record(ana, ben, staff, monkeypatch):
    monkeypatch.setattr(admin, "LOG_PAGE", 4)
    monkeypatch.setattr(admin, "MAX_ENTRIES_VERIFIED", 5)
    game = start_game("pig", ana, ben)
    holds(game, on_turn(game, ana, ben), 8)
    page, link = page_of(Game.objects.get()), f"/admin/games/game/{game}/record/"
    assert staff.get(link).status_code == 404
    ana.resign(game)
    for asked, shown in [("", range(4)), ("x", range(4)), (2, range(4, 8)), (99, [8, 9])]:
        text = staff.get(page, {"log": asked}).text
        assert [seq for seq in range(10) if f"<tr><th>{seq}</th><td>" in text] == list(shown)
    assert ('href="?log=2#log"' in text, link in text, "Verified" in text) == (True, True, False)
    assert json.loads(staff.get(link).getvalue()) == ana.fetch(f"/games/{game}/record")
    staff.logout()
    assert staff.get(link).status_code == 302
