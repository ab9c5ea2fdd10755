"""A game with sealed bids and partnerships, through each of the server's doors."""

import json
from dataclasses import replace

import pytest
from openskill.models import PlackettLuce

from config.tests.api import Api, expect, faulty_fields, refusal, start_game
from core.live.feeds import Listener
from games.api.feeds import Watch
from games.models import Game
from games.rules import record, registry
from games.tests.rules import auction
from leaderboard import replay
from leaderboard.ratings import Skill
from server.site.schema.rules import add_rules

HIDDEN = {"type": "hidden"}


@pytest.fixture(autouse=True)
def installed():
    registry.register(auction.GAME)
    yield
    registry.unregister(auction.GAME)


@pytest.fixture
def players(db):
    players = [Api.new_user(name) for name in ("ana", "ben", "cleo", "dev")]
    for player in players:
        # The tests' copy of the schema has only the built-in games.
        player.event_hooks = {}
    return players


def bid(amount):
    return {"type": "bid", "amount": amount}


def seats(player, game, field):
    return [seat[field] for seat in player.game(game)["seats"]]


def test_a_sealed_bid_reaches_only_its_audience_until_the_record(players, staff):
    ana, ben, *_ = players
    game = start_game("auction", *players, public=True)
    for _ in range(2):
        assert expect(200, ana.move(game, bid(3), move=0))["entry"]["action"] == bid(3)

    def actions(player):
        streamed = player.get(f"/games/{game}/stream?after=0").text.partition("data: ")[2]
        entries = [player.everything(f"/games/{game}/log")[1], json.loads(streamed)]
        if player.token:
            entries.append(player.fetch("/me/export")["games"][0]["log"][1])
        return [entry["action"] for entry in entries]

    assert (actions(ana), actions(ben)) == ([bid(3)] * 3, [HIDDEN] * 3)
    assert actions(Api(checked=False)) == [HIDDEN] * 2
    pushed = Watch(Listener(None, ""), Game.objects.get(), 0).read([], everything=True)
    assert json.loads(pushed)["entry"]["action"] == HIDDEN
    assert "amount" not in staff.get(f"/admin/games/game/{game}/change/").text

    for player in players[1:]:
        player.move(game, bid(1))
    whole = ben.fetch(f"/games/{game}/record")
    assert (whole["log"][1]["action"], record.verify(whole).end_reason) == (bid(3), "completed")
    assert seats(ben, game, "won") == [True, False, True, False]


def test_a_resignation_costs_the_partner_too_and_sides_are_rated_as_teams(players):
    game = start_game("auction", *players)
    assert seats(players[0], game, "won") == [None] * 4
    players[0].resign(game)
    assert [seats(players[0], game, field) for field in ("side", "rank", "out")] == [
        [0, 1, 0, 1],
        [3, 1, 3, 1],
        [True, False, True, False],
    ]
    teams = PlackettLuce().rate(
        [[PlackettLuce().rating() for _ in "ab"] for _ in "ab"], ranks=[2, 1]
    )
    due = [Skill(team[0].mu, team[0].sigma).rating for team in teams] * 2
    assert [row["after"] for row in players[0].everything(f"/games/{game}/ratings")] == due
    assert replay.rebuild("auction") == (0, 0)


@pytest.mark.parametrize(("amount", "won"), [(0, False), (1, True)])
def test_a_co_operative_game_is_unranked_and_won_or_lost_by_all(players, amount, won):
    game = start_game("auction", *players, options={"together": True})
    for player in players:
        player.move(game, bid(amount))
    assert players[0].game(game)["unranked_reason"] == "cooperative"
    assert seats(players[0], game, "won") == [won] * 4


def test_players_choose_their_side_at_the_table(players):
    ana, ben, cleo, dev = players
    invite = ana.send_json("/invites", 201, kind="auction", to=["ben"], open_seats=2)
    path = f"/invites/{invite['id']}/accept"
    assert [seat["side"] for seat in invite["seats"]] == [0, 1, 0, 1]
    ben.send_json(path, side=0, nonce="b")
    assert refusal(cleo.post(path, json={"side": 0})) == (409, "side_full")
    assert faulty_fields(cleo.post(path, json={"side": 2})) == {"side"}
    cleo.send_json(path, side=1)
    game = ana.game(dev.send_json(path)["game"])
    assert [seat["user"]["username"] for seat in game["seats"]] == ["ana", "cleo", "ben", "dev"]
    assert game["fairness"]["nonces"] == ["", "", "b", ""]


def test_a_view_with_no_annotation_does_not_publish_the_states_schema():
    registry.register(bare := replace(auction.GAME, version=2, view=lambda state, seat: None))
    schemas = add_rules({"components": {"schemas": {}}})["components"]["schemas"]
    registry.unregister(bare)
    assert schemas["AuctionState"]["properties"] == {}
