import random
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.utils import timezone

from accounts import blocks, removal
from config.tests.api import Api, at_once, expect, refusal
from core.jobs.registry import jobs
from games.admin import void
from games.models import Game
from games.services import playing
from tournaments import record, rounds, services
from tournaments.formats import draw_order
from tournaments.models import Pairing, Tournament
from tournaments.tests.helpers import (
    columns,
    key_of,
    lose,
    names,
    organise,
    organise_in_order,
    people,
    play_out,
    scores,
    tables,
    time_out,
    work,
)


def test_a_round_robin_runs_itself_to_the_end(ana):
    players = people(3)
    path = organise_in_order(ana, *players, public=True, turn_seconds=60)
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
    path = organise_in_order(ana, *players)
    lose(players[2], path)
    assert (ana.fetch(path)["round"], scores(ana, path)[0]) == (1, (1, "p1", 1))
    work()
    assert tables(ana, path, round=2) == [(["p0", "p1"], None), (["p2"], [0])]


def test_the_draw_follows_from_the_secret_and_the_nonces(ana):
    players = people(6)
    path = organise(ana, *players, start=False)
    assert {row["draw"] for row in ana.everything(f"{path}/standings")} == {None}
    ana.send_json(f"{path}/start")
    order = draw_order(Tournament.objects.get().secret, [player.name for player in players])
    rows = ana.everything(f"{path}/standings")
    assert [(row["draw"], row["user"]["username"]) for row in rows] == [
        (place, f"p{joined}") for place, joined in enumerate(order, 1)
    ]


def test_a_pairing_that_waits_for_its_game_is_told_from_a_forfeit(ana, monkeypatch):
    monkeypatch.setattr(rounds, "TABLES_AT_ONCE", 1)
    players = people(5)
    path = organise_in_order(ana, *players)
    assert columns(ana, path, "status") == [["playing"], ["waiting"], ["bye"]]
    players[2].send_json(f"{path}/leave")
    work()
    assert columns(ana, path, "status", "points", "absent", "game", "counted")[1] == [
        "forfeit",
        [0, 1],
        [True, False],
        None,
        False,
    ]


def test_two_timeouts_running_withdraw_a_player_and_no_no_show_is_spared(ana):
    players = people(4)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        terms = {"kind": "yahtzee", "turn_seconds": 10, "ranked": True, "start": False}
        when = (timezone.now() + timedelta(seconds=1)).isoformat()
        path = organise_in_order(ana, *players, starts_at=when, **terms)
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
    assert tables(ana, path, round=3) == [(["p2", "p0"], [1, 0]), (["p3", "p1"], None)]
    assert set(Game.objects.values_list("ranked", flat=True)) == {True}


def test_a_no_show_loses_the_point_of_a_bye_even_in_the_last_round(ana):
    players = people(5)
    path = organise(ana, *players, format="swiss")
    [away] = [player for player in players if not player.fetch(path)["you"]["game"]]
    while ana.fetch(path)["status"] == "running":
        for player in [away, *players]:
            if player.fetch(path)["you"]["game"]:
                time_out(path, player) if player is away else lose(player, path)
        work()
    [row] = ana.everything(f"{path}/standings", player=away.user.pk)
    assert (row["status"], row["points"], row["counted"]) == ("withdrawn", 0, False)


def test_a_swiss_ends_where_no_pairing_is_left(ana):
    players = people(4)
    path = organise_in_order(ana, *players, format="swiss")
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
    path = organise_in_order(ana, *players)
    expect(204, ana.delete(path))
    work()
    assert tables(ana, path) == [(["p3", "p0"], None), (["p1", "p2"], [0, 0])]
    assert columns(ana, path, "status") == [["playing"], ["cancelled"]]
    assert ana.fetch(path)["cancelled_by"] == "organiser"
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


TERMS = [
    {"format": "round_robin", "games": 2},
    {"format": "swiss"},
    {"format": "swiss", "kind": "cucumbers", "table_size": 4, "pause": True},
    {"format": "knockout", "games": 3, "pause": True},
]


@pytest.mark.parametrize("seed", range(8))
def test_whatever_happens_each_game_counts_once_and_the_record_verifies(ana, seed, monkeypatch):
    rng, terms = random.Random(seed), TERMS[seed % len(TERMS)]
    monkeypatch.setattr(rounds, "TABLES_AT_ONCE", 2)
    players = people(rng.randint(4, 5 if terms["format"] == "round_robin" else 9))
    blocks.block(user=players[0].user, other=players[1].user)
    key = key_of(path := organise(ana, *players, **terms))
    organiser = {"tournament_id": key, "user": ana.user}

    def take_out_seats():
        if live := list(Game.objects.filter(status="active").order_by("created_at")):
            with playing.locked(rng.choice(live).pk) as game:
                seats = rng.sample(game.match.still_in, rng.choice([1, 1, 1, 2]))
                playing.withdraw(game, seats, rng.choice(["resigned"] * 4 + ["timed_out"]))

    def void_a_game():
        if games := list(Game.objects.exclude(end_reason="voided").order_by("created_at")):
            void(rng.choice(games))

    def lose_or_regain_a_player():
        user = rng.choice(players).user
        rng.choice(
            [
                partial(removal.ban, user=user),
                partial(removal.unban, user=user),
                partial(services.leave, tournament_id=key, user=user),
                partial(services.remove, **organiser, username=user.username),
                partial(services.readmit, **organiser, username=user.username),
            ]
        )()

    def add_a_latecomer():
        if Tournament.objects.get().takes_entries:
            players.append(Api.new_user())
            services.join(tournament_id=key, user=players[-1].user)

    weights = {
        take_out_seats: 20,
        partial(rounds.advance, key): 10,
        partial(services.start, **organiser): 3,
        void_a_game: 2,
        lose_or_regain_a_player: 2,
        add_a_latecomer: 1,
    }
    while not Tournament.objects.get().over:
        rng.choices(list(weights), list(weights.values()))[0]()
    void_a_game()

    record.verify(ana.fetch(f"{path}/record"))
    pairings = ana.everything(f"{path}/pairings")
    assert max(Counter((p["round"], name) for p in pairings for name in names(p)).values()) == 1
    games = {str(game.pk): game for game in Game.objects.all()}
    assert sorted(key for pairing in pairings for key in pairing["games"]) == sorted(games)
    for pairing in pairings:
        for outcome in pairing["outcomes"]:
            game = games[outcome["game"]]
            seated = [game.players[place.user].username for place in game.places]
            won = dict(zip(seated, record.points_of(game.match), strict=True))
            expected = [won.get(name, 0) for name in names(pairing)]
            assert outcome["points"] == (expected if any(expected) else None)
            assert (outcome["status"] == "voided") == (game.end_reason == "voided")
