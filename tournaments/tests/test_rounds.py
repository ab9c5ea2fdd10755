import random
from collections import Counter
from datetime import timedelta
from functools import partial
from uuid import UUID

import pytest
import time_machine
from django.utils import timezone

from accounts import blocks, removal
from config.tests.api import Api, at_once, expect, refusal
from core.jobs.registry import jobs
from games.admin import void
from games.models import Game
from games.services import playing
from tournaments import rounds, services
from tournaments.models import Pairing, Tournament
from tournaments.tests.helpers import lose, names, organise, people, play_out, scores, tables, work


def key_of(path):
    return UUID(path.rpartition("/")[2])


def test_a_round_robin_runs_itself_to_the_end(ana):
    players = people(3)
    path = organise(ana, *players, public=True, turn_seconds=60)
    game = Api().game(players[1].fetch(path)["you"]["game"])
    assert (game["tournament"], game["turn_seconds"], game["ranked"]) == (path[-36:], 60, False)
    assert game["fairness"]["nonces"] == ["p1", "p2"]
    assert tables(ana, path) == [(["p1", "p2"], None), (["p0"], [0])]
    play_out(path, *players)
    assert scores(ana, path) == [(1, "p0", 2), (2, "p1", 1), (3, "p2", 0)]
    over = ana.fetch(path)
    assert [over[key] for key in ("status", "end_reason", "round", "rounds")] == [
        "finished",
        "completed",
        3,
        3,
    ]
    assert refusal(ana.delete(path)) == (409, "tournament_closed")


def test_a_game_that_ends_pairs_nothing_until_the_worker_looks(ana):
    players = people(3)
    path = organise(ana, *players)
    lose(players[2], path)
    assert (ana.fetch(path)["round"], scores(ana, path)[0]) == (1, (1, "p1", 1))
    work()
    assert tables(ana, path, round=2) == [(["p0", "p1"], None), (["p2"], [0])]


def test_leaving_resigns_and_removal_lets_the_game_be_played_out(ana):
    p0, p1, p2, p3 = people(4)
    path = organise(ana, p0, p1, p2, p3)
    assert p3.send_json(f"{path}/leave")["you"]["withdrawn"] == "left"
    ana.send_json(f"{path}/leave", username="p2")
    assert tables(ana, path) == [(["p0", "p3"], [1, 0]), (["p1", "p2"], None)]
    assert refusal(p3.post(f"{path}/join")) == (409, "tournament_closed")
    lose(p1, path)
    play_out(path, p0, p1)
    assert tables(ana, path)[2:] == [
        (["p0", "p1"], [1, 0]),
        (["p2", "p3"], [0, 0]),
        (["p0", "p2"], [1, 0]),
        (["p1", "p3"], [1, 0]),
    ]
    assert scores(ana, path) == [(1, "p0", 3), (2, "p2", 1), (3, "p1", 1), (4, "p3", 0)]


def test_two_timeouts_running_withdraw_a_player_and_no_no_show_is_spared(ana):
    players = people(4)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        terms = {"kind": "yahtzee", "turn_seconds": 10, "ranked": True, "start": False}
        when = (timezone.now() + timedelta(seconds=1)).isoformat()
        path = organise(ana, *players, starts_at=when, **terms)
        for absent in ({0, 1}, {0, 2}):
            clock.shift(2)
            work()
            clock.shift(5)
            for number, player in enumerate(players):
                if number not in absent:
                    expect(200, player.move(player.fetch(path)["you"]["game"], "roll"))
            clock.shift(6)
            jobs()["clocks"].drain()
        work()
        rows = ana.everything(f"{path}/standings")
    assert {row["user"]["username"]: row["withdrawn"] for row in rows if row["withdrawn"]} == {
        "p0": "timed_out"
    }
    assert tables(ana, path, round=3) == [(["p0", "p2"], [0, 1]), (["p1", "p3"], None)]
    assert set(Game.objects.values_list("ranked", flat=True)) == {True}


def test_a_swiss_ends_where_no_pairing_is_left(ana):
    players = people(4)
    path = organise(ana, *players, format="swiss")
    by_name = {player.name: player for player in players}
    for name in tables(ana, path)[1][0]:
        by_name[name].send_json(f"{path}/leave")
    play_out(path, *players)
    assert [ana.fetch(path)[key] for key in ("status", "end_reason", "round")] == [
        "finished",
        "no_pairing",
        1,
    ]


def test_cancelling_leaves_started_games_and_keeps_the_secret_until_they_end(ana, monkeypatch):
    monkeypatch.setattr(rounds, "TABLES_AT_ONCE", 1)
    players = people(4)
    path = organise(ana, *players)
    expect(204, ana.delete(path))
    work()
    assert tables(ana, path) == [(["p0", "p3"], None), (["p1", "p2"], [0, 0])]
    secret = Tournament.objects.get().secret
    assert secret not in "".join(ana.get(url).text for url in (path, "/tournaments", "/me/export"))
    assert refusal(ana.get(f"{path}/record")) == (409, "tournament_not_over")
    lose(players[0], path)
    assert (ana.fetch(path)["fairness"]["secret"], scores(ana, path)[0]) == (secret, (1, "p3", 1))


def test_racing_workers_pair_each_round_once(transactional_db):
    players = people(6)
    path = organise(players[0], *players, format="swiss")
    for number in (1, 2, 3):
        games = Game.objects.filter(status="active")
        assert (Tournament.objects.get().round, len(games)) == (number, 3)
        at_once(*(partial(playing.resign, game_id=g.pk, user=g.seats.first().user) for g in games))
        at_once(*[partial(rounds.advance, key_of(path))] * 4)
    assert (Tournament.objects.get().status, Pairing.objects.count(), Game.objects.count()) == (
        "finished",
        9,
        9,
    )


def test_a_ban_that_races_with_a_round_leaves_its_player_in_no_game(transactional_db):
    players = people(8)
    path = organise(Api.new_user(), *players, start=False)
    organiser = Tournament.objects.get().organiser
    start = partial(services.start, tournament_id=key_of(path), user=organiser)
    at_once(start, work, *(partial(removal.ban, user=player.user) for player in players[:3]))
    work()
    assert not Game.objects.filter(status="active", seats__user__is_active=False).exists()
    assert Game.objects.filter(status="active").exists()


@pytest.mark.parametrize("seed", range(8))
def test_whatever_happens_the_pairing_rules_hold_and_the_standings_add_up(ana, seed, monkeypatch):
    rng, format = random.Random(seed), ("swiss", "round_robin")[seed % 2]
    monkeypatch.setattr(rounds, "TABLES_AT_ONCE", 2)
    players = people(rng.randint(4, 11 if format == "swiss" else 7))
    blocks.block(user=players[0].user, other=players[1].user)
    key = key_of(path := organise(ana, *players, format=format))
    gone_in = {}

    def end_a_game():
        if live := list(Game.objects.filter(status="active").order_by("created_at")):
            with playing.locked(rng.choice(live).pk) as game:
                seats = rng.choice([[0], [1], [0], [1], [0, 1]])
                playing.withdraw(game, seats, "resigned")

    def void_a_game():
        if games := list(Game.objects.exclude(end_reason="voided").order_by("created_at")):
            void(rng.choice(games))

    def lose_a_player():
        user = rng.choice(players).user
        gone_in.setdefault(user.username, Tournament.objects.get().round)
        rng.choice(
            [
                partial(removal.ban, user=user),
                partial(services.leave, tournament_id=key, user=user),
                partial(services.remove, tournament_id=key, user=ana.user, username=user.username),
            ]
        )()

    events = [end_a_game, partial(rounds.advance, key), void_a_game, lose_a_player]
    while not Tournament.objects.get().over:
        rng.choices(events, [20, 12, 2, 1])[0]()

    pairings = ana.everything(f"{path}/pairings")
    assert max(Counter(tuple(names(pairing)) for pairing in pairings).values()) == 1
    assert max(Counter((p["round"], name) for p in pairings for name in names(p)).values()) == 1
    points, met = Counter(), []
    for pairing in pairings:
        seated = names(pairing)
        out = [gone_in.get(name, 99) for name in seated]
        assert seated == sorted(seated, key=lambda name: int(name[1:]))
        if pairing["game"] or format == "swiss":
            assert min(out) >= pairing["round"]
        if pairing["game"]:
            seats = Game.objects.get(pk=pairing["game"]).seats.order_by("index")
            assert [seat.user.username for seat in seats] == seated
            won = [int(seat.rank == 1) for seat in seats]
        elif len(seated) == 2:
            assert (won := pairing["points"]) != [1, 1]
            assert all(
                left <= pairing["round"] for left, got in zip(out, won, strict=True) if not got
            )
        else:
            won = [int(format == "swiss")]
        assert pairing["points"] == won
        points.update(dict(zip(seated, won, strict=True)))
        met += zip(seated, seated[::-1], won, strict=True) if len(seated) == 2 else []
    merit = {
        player.name: (
            points[player.name],
            sum(points[b] * (format == "swiss" or won) for a, b, won in met if a == player.name),
        )
        for player in players
    }
    assert {
        row["user"]["username"]: (row["rank"], row["points"], row["tiebreak"])
        for row in ana.everything(f"{path}/standings")
    } == {name: (1 + sum(m > own for m in merit.values()), *own) for name, own in merit.items()}
