"""Who may watch a tournament's games, and that nobody is helped in them."""

import pytest

from config.tests.api import Api, expect, on_turn, refusal
from games.models import Game
from tournaments.tests.helpers import organise, people

DOORS = ("", "/log", "/stream", "/ratings")


@pytest.fixture
def event(ana, db):
    """Ana's private tournament, a game of it, its two players, and an entrant at another table."""
    players = people(4)
    path = organise(ana, *players, kind="cucumbers")
    game = players[0].fetch(path)["you"]["game"]
    seated = [player for player in players if player.fetch(path)["you"]["game"] == game]
    return path, game, seated, next(player for player in players if player not in seated)


def statuses(client, game):
    return {client.get(f"/games/{game}{door}").status_code for door in DOORS}


def test_the_organiser_and_entrants_watch_and_strangers_do_not(ana, ben, anyone, event):
    _, game, seated, entrant = event
    organise(ben, ben, start=False)
    assert [statuses(c, game) for c in (ana, entrant, ben, anyone)] == [{200}, {200}, {404}, {404}]
    seated[0].resign(game)
    expect(200, entrant.get(f"/games/{game}/record"))


def test_they_see_only_what_a_public_games_visitor_would(ana, event):
    _, game, _, entrant = event
    watched = [(c.game(game)["state"], c.everything(f"/games/{game}/log")) for c in (ana, entrant)]
    Game.objects.update(public=True)
    visitor = Api()
    assert watched == 2 * [(visitor.game(game)["state"], visitor.everything(f"/games/{game}/log"))]


def test_they_can_neither_play_nor_read_the_chat(ana, event):
    _, game, _, entrant = event
    for spectator in (ana, entrant):
        assert refusal(spectator.post(f"/games/{game}/resign")) == (403, "not_a_player")
        assert refusal(spectator.get(f"/games/{game}/hint")) == (403, "not_a_player")
        assert refusal(spectator.get(f"/games/{game}/chat")) == (403, "no_chat")


def test_somebody_who_is_removed_watches_no_more(ana, event):
    path, game, _, entrant = event
    ana.send_json(f"{path}/leave", username=entrant.name)
    assert statuses(entrant, game) == {404}


@pytest.mark.parametrize(("ranked", "code"), [(False, "tournament_game"), (True, "ranked_game")])
def test_no_player_gets_a_hint(ana, ben, ranked, code):
    game = ana.fetch(organise(ana, ana, ben, kind="yahtzee", ranked=ranked))["you"]["game"]
    for player in on_turn(game, ana, ben):
        assert refusal(player.get(f"/games/{game}/hint")) == (403, code)
