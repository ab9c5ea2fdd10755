"""Missing rules, kills between steps, races, and what cleanup finds."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from django.db import OperationalError
from django.utils import timezone

from accounts import removal
from config.tests.api import at_once, expect
from core.jobs.registry import lags
from games.admin import void
from games.models import Game
from games.rules import registry
from games.services import starting
from games.tests.rules import auction
from server.ops import cleanup
from tournaments import record, rounds, services
from tournaments.models import Entrant, Pairing, Tournament
from tournaments.tests.helpers import (
    lose,
    organise,
    organise_in_order,
    people,
    scores,
    tables,
    work,
)

DUEL = replace(auction.GAME, seats=range(2, 3))


@pytest.fixture
def installed(ana):
    ana.event_hooks = {}  # The schema was made without this game.
    registry.register(DUEL)
    yield
    if registry.has("auction"):
        registry.unregister(DUEL)


def clean():
    return list(cleanup.clean({k: timedelta(days) for k, days in cleanup.USUAL_DAYS.items()}))


def test_an_installed_games_tournament_waits_while_its_rules_are_missing(ana, installed):
    players = people(2)
    for player in players:
        player.event_hooks = {}
    path = organise_in_order(ana, *players, kind="auction", start=False)
    Tournament.objects.update(starts_at=timezone.now() - timedelta(minutes=1))
    registry.unregister(DUEL)
    work()
    assert (ana.send_json(f"{path}/start")["status"], lags()["tournaments"]) == ("running", 0)
    assert (tables(ana, path), Game.objects.count()) == ([(["p1", "p0"], None)], 0)
    assert ana.fetch(path)["waiting"] == "not_installed"
    registry.register(DUEL)
    work()
    for player, amount in zip(players, (3, 1), strict=True):
        game = player.fetch(path)["you"]["game"]
        player.send_json(f"/games/{game}/moves", action={"type": "bid", "amount": amount})
    work()
    assert scores(ana, path) == [(1, "p0", 1), (2, "p1", 0)]
    record.verify(ana.fetch(f"{path}/record"))


def test_a_step_that_is_cut_short_leaves_no_game_behind(ana, monkeypatch):
    players = people(3)
    path = organise_in_order(ana, *players)
    lose(players[2], path)

    start = starting.start

    def die(**terms):
        start(**terms)
        raise OperationalError

    with monkeypatch.context() as patch, pytest.raises(OperationalError):  # noqa: PT012
        patch.setattr(starting, "start", die)
        work()
    assert (ana.fetch(path)["round"], Game.objects.count()) == (2, 1)
    work()
    assert (ana.fetch(path)["round"], Game.objects.count()) == (2, 2)


def test_leaving_deletion_voids_and_two_workers_at_once_hold_nothing_up(transactional_db):
    players = people(8)
    organise(players[0], *players, ranked=True)
    key = Tournament.objects.get().pk
    at_once(
        *(partial(removal.erase, user=player.user) for player in players[:2]),
        *(partial(services.leave, tournament_id=key, user=p.user) for p in players[2:5]),
        *(partial(void, game) for game in Game.objects.all()),
        *[partial(rounds.advance, key)] * 2,
    )
    work()
    assert Entrant.objects.exclude(withdrawn="").count() == 5
    assert [p.points for p in Pairing.objects.filter(round=1)] == [[0, 0]] * 4
    gone = [player.user for player in players[:5]]
    assert not Game.objects.filter(status="active", seats__user__in=gone).exists()


def test_cleanup_removes_an_old_cancelled_one_only_if_it_never_began(ana):
    players = people(2)
    paths = [organise(ana, *players, start=start) for start in (False, True)]
    Tournament.objects.update(created_at=timezone.now() - timedelta(days=401))
    paths.append(organise(ana, start=False))
    for path in paths:
        expect(204, ana.delete(path))
    clean()
    assert [ana.get(path).status_code for path in paths] == [404, 200, 200]
