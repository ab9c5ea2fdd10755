"""Moves that wait together share a read and a commit, and each still fares as it would alone."""

import asyncio
import itertools
import logging
import threading
import uuid
from functools import partial
from types import SimpleNamespace

import httpx
import pytest
from django.db import InternalError, OperationalError, connection, connections, transaction
from django.utils import timezone
from prometheus_client import REGISTRY

from accounts.models import User
from config.tests.api import expect, on_turn, refusal, start_game
from core.jobs import budget
from games import store
from games.models import Entry, Game
from games.rules.engine import Match
from games.services import clocks, mover, playing
from games.signals import game_finished
from server.play import move_queue
from server.play.application import Application
from server.play.move_queue import GAMES_IN_A_BATCH, MOVES_AT_ONCE, MoveQueue

pytestmark = pytest.mark.django_db(transaction=True)

ROLL = {"type": "roll", "keep": []}


@pytest.fixture
def application(settings):
    settings.THREADS = 1
    made = Application()
    yield made
    moves = made._moves
    for pool in (
        moves._thread,
        made._site.executor,
        moves._locking_threads,
        moves._locking_threads,
    ):
        pool.submit(connections.close_all).result()


def client_of(application):
    transport = httpx.ASGITransport(application, raise_app_exceptions=False)
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


@pytest.fixture
def together(application):
    """Sends (player, game, body) moves so that all are waiting before the first is served."""

    async def send(moves, on_answer):
        async with client_of(application) as client:

            async def one(player, game, body):
                path = f"/api/v1/games/{game}/moves"
                response = await client.post(path, json=body, headers=dict(player.headers))
                on_answer()
                return response

            return await asyncio.gather(*(one(*move) for move in moves))

    def sender(*moves, on_answer=lambda: None):
        return asyncio.run(send(moves, on_answer))

    return sender


@pytest.fixture
def commits(monkeypatch):
    """How many steps each commit was given."""
    sizes, real = [], store.save_steps

    def counted(steps):
        sizes.append(len(steps))
        return real(steps)

    monkeypatch.setattr(store, "save_steps", counted)
    return sizes


@pytest.fixture
def logged(caplog):
    def statuses():
        lines = [r.getMessage().split() for r in caplog.records if r.name == "parlour.requests"]
        return sorted(int(line[3]) for line in lines if line[2].endswith("/moves"))

    caplog.set_level(logging.INFO)
    return statuses


def solo_games(player, count):
    return [player.send_json("/games", 201, kind="yahtzee")["id"] for _ in range(count)]


def rolls(player, games):
    return [(player, game, {"action": ROLL}) for game in games]


def moves_in(games):
    return [Entry.objects.filter(game=game, seq__gt=0).count() for game in games]


def around_the_next_commit(monkeypatch, wrapper):
    real = store.save_steps

    def once(steps):
        monkeypatch.setattr(store, "save_steps", real)
        return wrapper(lambda: real(steps))

    monkeypatch.setattr(store, "save_steps", once)


def test_waiting_moves_share_commits_and_each_gets_its_own_answer(together, ana, commits):
    games = solo_games(ana, GAMES_IN_A_BATCH + 2)
    commits.clear()
    answers = [expect(200, answer) for answer in together(*rolls(ana, games))]
    assert commits == [GAMES_IN_A_BATCH, 2]
    assert [answer["game"] for answer in answers] == [ana.game(game) for game in games]


def test_one_users_flood_of_moves_is_paced_and_keeps_nobody_waiting(
    together, ana, ben, limits, monkeypatch
):
    shared = [start_game("yahtzee", ana, ben)]
    flood = solo_games(ana, MOVES_AT_ONCE + 2)
    moves = rolls(ana, flood + shared) + rolls(ben, shared + solo_games(ben, 1))
    numbers, batches, real = {game: n for n, (_, game, _) in enumerate(moves)}, [], mover.move_all
    now, wake = [0], MoveQueue._wake

    def noted(batch, read):
        batches.append((now[0], [numbers[str(command.game)] for command in batch]))
        return real(batch, read)

    def a_second_later(queue):
        now[0] += 1
        wake(queue)

    monkeypatch.setattr(mover, "move_all", noted)
    monkeypatch.setattr(MoveQueue, "_wake", a_second_later)
    # The clock creeps, so that rounding cannot decide the last move of a burst.
    looks = itertools.count()
    clock = SimpleNamespace(monotonic=lambda: now[0] + next(looks) / 10**6)
    monkeypatch.setattr(budget, "time", clock)
    assert [answer.status_code for answer in together(*moves)] == [200] * len(moves)
    assert batches == [(0, [*range(8), 11, 11, 12]), (0, [11]), (1, [8, 9])]


def test_the_server_is_not_ready_and_has_no_pulse_while_moves_are_held_up(
    application, ana, monkeypatch
):
    [(_, game, body)] = rolls(ana, solo_games(ana, 1))
    held, released = threading.Event(), threading.Event()
    around_the_next_commit(monkeypatch, lambda save: (held.set(), released.wait(30), save())[2])
    monkeypatch.setattr(move_queue, "STALLED_SECONDS", 0)
    clocks.worker_beat()

    async def story():
        async with client_of(application) as client:
            path = f"/api/v1/games/{game}/moves"
            move = asyncio.ensure_future(client.post(path, json=body, headers=dict(ana.headers)))
            await asyncio.to_thread(held.wait, 30)
            pulse = asyncio.ensure_future(application._moves.ping())
            assert refusal(await client.get("/ready")) == (503, "moves_stalled")
            assert not pulse.done()
            released.set()
            await asyncio.gather(move, pulse)
            expect(200, await client.get("/ready"))

    asyncio.run(story())


def test_refusals_leave_the_rest_of_their_batch_alone(together, ana, ben, anyone, logged):
    games = solo_games(ana, 5)
    *refused, played = together(
        (ana, games[0], {"action": {"type": "score", "box": "chance"}}),
        (ana, games[1], {"action": "roll"}),
        (ben, games[2], {"action": ROLL}),
        (anyone, games[3], {"action": ROLL}),
        (ana, uuid.uuid4(), {"action": ROLL}),
        (ana, games[4], {"action": ROLL}),
    )
    assert [refusal(answer)[0] for answer in refused] == [422, 400, 404, 401, 404]
    assert (played.status_code, moves_in(games)) == (200, [0, 0, 0, 0, 1])
    assert logged() == [200, 400, 401, 404, 404, 422]


def test_moves_in_one_game_are_all_played_and_a_repeat_plays_once(together, ana, ben):
    game = start_game("yahtzee", ana, ben)
    first = {"action": ROLL, "move": 0}
    answers = together((ana, game, first), (ben, game, first), (ana, game, first))
    anas, bens, repeat = (expect(200, answer)["entry"] for answer in answers)
    assert ({anas["seq"], bens["seq"]}, repeat) == ({1, 2}, anas)
    assert moves_in([game]) == [2]


def test_a_move_that_meets_a_rival_is_made_again_but_logged_and_counted_once(
    together, ana, ben, monkeypatch, limits, logged
):
    games = [start_game("yahtzee", ana, ben), *solo_games(ana, 1)]
    limits.RATES = limits.RATES | {"user": (2, 10**10)}

    def after_a_rival(save):
        mover.play(game=Game.objects.get(pk=games[0]), user=ben.user, action=ROLL)
        return save()

    around_the_next_commit(monkeypatch, after_a_rival)
    answers = together(*rolls(ana, games))
    assert [expect(200, answer)["entry"]["seq"] for answer in answers] == [2, 1]
    assert (moves_in(games), logged()) == ([2, 1], [200, 200])
    assert refusal(together(*rolls(ana, games[:1]))[0]) == (429, "rate_limited")


def test_a_move_that_ends_its_game_records_the_result(together, ana, logged):
    ending, other = solo_games(ana, 2)
    for _ in range(25):
        last = ana.game(ending)["you"]["legal_actions"]
        scores = [action for action in last if action["type"] == "score"]
        expect(200, ana.move(ending, (scores or last)[0]))
    [score] = [a for a in ana.game(ending)["you"]["legal_actions"] if a["type"] == "score"]
    answers = together((ana, ending, {"action": score}), *rolls(ana, [other]))
    assert [expect(200, answer)["game"]["status"] for answer in answers] == ["finished", "active"]
    assert ana.fetch("/games", status="finished")["results"][0]["seats"][0]["rank"] == 1
    assert (moves_in([ending, other]), set(logged())) == ([26, 1], {200})


def test_a_game_that_ends_in_a_callers_transaction_is_saved_before_it_is_finished(ana, ben):
    game, endings = start_game("pig", ana, ben, options={"casual": True}), []

    def note(game, **_):
        endings.append(Game.objects.get(pk=game.pk).match.over)

    game_finished.connect(note)
    try:
        with transaction.atomic():
            mover.play(game=Game.objects.get(pk=game), user=ana.user, action={"type": "end"})
    finally:
        game_finished.disconnect(note)
    assert endings == [True]


def test_a_commit_in_doubt_is_never_tried_again(together, ana, monkeypatch, logged):
    games = solo_games(ana, 2)

    def and_lose_the_reply(save):
        save()
        raise OperationalError("the connection is lost")

    around_the_next_commit(monkeypatch, and_lose_the_reply)
    answers = together(*rolls(ana, games))
    assert [refusal(answer) for answer in answers] == [(503, "unavailable")] * 2
    assert (moves_in(games), logged()) == ([1, 1], [503, 503])


def test_a_step_that_the_database_refuses_fails_alone(together, ana):
    games = solo_games(ana, 3)
    Entry.objects.create(game_id=games[1], seq=1, events=[], at=timezone.now())
    assert [answer.status_code for answer in together(*rolls(ana, games))] == [200, 500, 200]
    assert [ana.game(game)["seq"] for game in games] == [1, 0, 1]


@pytest.mark.parametrize(
    ("error", "refused"),
    [
        (OperationalError, (503, "unavailable")),
        (InternalError, (503, "unavailable")),
        (ZeroDivisionError, (500, "server_error")),
    ],
)
def test_a_failed_batch_refuses_all_who_wait_and_does_not_stop_the_next(
    together, ana, monkeypatch, error, refused
):
    games = solo_games(ana, GAMES_IN_A_BATCH + 1)
    labels = {"route": "api/v1/games/<uuid:id>/moves", "status": str(refused[0])}
    counted = partial(REGISTRY.get_sample_value, "parlour_request_seconds_count", labels)
    before = counted() or 0

    def fail(save):
        raise error

    around_the_next_commit(monkeypatch, fail)
    assert set(map(refusal, together(*rolls(ana, games)))) == {refused}
    assert counted() - before == len(games)
    assert {answer.status_code for answer in together(*rolls(ana, games))} == {200}
    assert set(moves_in(games)) == {1}


def test_a_state_that_cannot_be_encoded_fails_alone(together, ana, monkeypatch):
    games, real = solo_games(ana, 2), Match.dump
    extras = iter([{"huge": 2**64}, {}])
    monkeypatch.setattr(Match, "dump", lambda match: real(match) | next(extras))
    broken, played = together(*rolls(ana, games))
    assert (refusal(broken), played.status_code) == ((500, "server_error"), 200)
    assert moves_in(games) == [0, 1]


def test_a_row_that_cannot_be_decoded_fails_alone(together, ana):
    games = solo_games(ana, 2)
    Game.objects.filter(pk=games[0]).update(options={"huge": 10**400})
    broken, played = together(*rolls(ana, games))
    assert (refusal(broken), played.status_code) == ((500, "server_error"), 200)


def test_strangers_cannot_make_a_game_wait_a_batch_for_each_request(
    together, ana, ben, monkeypatch
):
    games, reads, real = solo_games(ana, 1), [], store.read_tables
    monkeypatch.setattr(store, "read_tables", lambda keys: reads.append(keys) or real(keys))
    answers = together(*rolls(ben, games * 20), *rolls(ana, games))
    assert [answer.status_code for answer in answers] == [404] * 20 + [200]
    assert len(reads) == 1


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL locks rows")
def test_locked_games_keep_no_other_waiting_even_for_its_ending(together, ana, ben):
    games = solo_games(ana, 3)
    ending = start_game("pig", ana, ben, options={"casual": True})
    last_move = (on_turn(ending, ana, ben)[0], ending, {"action": {"type": "end"}})
    held, answered, waits = threading.Event(), threading.Event(), []

    def hold_until_another_is_answered():
        with transaction.atomic():
            for game in games:
                store.lock(uuid.UUID(game))
            held.set()
            waits.append(answered.wait(20))
        connection.close()

    holder = threading.Thread(target=hold_until_another_is_answered)
    holder.start()
    held.wait()
    answers = together(*rolls(ana, games), last_move, on_answer=answered.set)
    holder.join()
    assert [answer.status_code for answer in answers] == [200] * 4
    assert (waits, moves_in([*games, ending])) == ([True], [1] * 4)


@pytest.mark.parametrize("change", ["moved", "voided", "finished", "banned", "signed out"])
def test_a_kept_game_or_player_that_has_changed_elsewhere_is_not_trusted(
    together, ana, ben, change
):
    game = start_game("yahtzee", ana, ben)
    expect(200, *together(*rolls(ana, [game])))
    if change == "moved":
        expect(200, ana.move(game, {"type": "score", "box": "chance"}))
    elif change == "voided":
        with playing.locked(uuid.UUID(game)) as row:
            playing.halt(row, "voided")
    elif change == "finished":
        ben.resign(game)
    elif change == "banned":
        User.objects.filter(pk=ana.user.pk).update(is_active=False)
    else:
        ana.send_json("/auth/logout", 204, everywhere=True)
    before = moves_in([game])
    [answer] = together((ana, game, {"action": {"type": "score", "box": "ones"}}))
    status = {"moved": 422, "voided": 409, "finished": 409, "banned": 401, "signed out": 401}
    assert (refusal(answer)[0], moves_in([game])) == (status[change], before)


@pytest.mark.parametrize("origin", [{}, {"Origin": "https://elsewhere.example"}])
def test_the_play_process_answers_a_move_as_the_view_does(application, ana, ben, origin):
    game, over = solo_games(ana, 2)
    ana.resign(over)
    retry = {"action": ROLL, "move": 0}
    cases = [
        (ana, game, retry),
        (ana, game, {"action": ROLL, "move": 7}),
        (ana, game, {"action": {"type": "roll", "keep": [9]}}),
        (ana, game, {"action": {"type": "fly"}}),
        (ana, over, {"action": ROLL}),
        (ana, uuid.uuid4(), retry),
        (ben, game, retry),
    ]

    def seen(answer):
        # The view's also names the route's methods.
        headers = {name: value for name, value in answer.headers.items() if name != "allow"}
        return answer.status_code, headers, answer.json()

    requests = [
        (f"http://localhost/api/v1/games/{key}/moves", body, {**player.headers, **origin})
        for player, key, body in cases
    ]
    same_id = {"X-Request-ID": "same"}

    async def by_play():
        async with client_of(application) as client:
            return [await client.post(url, json=b, headers=h | same_id) for url, b, h in requests]

    answers = asyncio.run(by_play())
    assert not any("allow" in answer.headers for answer in answers)
    by_view = [ana.post(url, json=b, headers=h | same_id) for url, b, h in requests]
    assert list(map(seen, answers)) == list(map(seen, by_view))
