import pytest

from config.tests.api import expect, on_turn, refusal, start_game
from games.models import Game


def all_that_is_shown(client, game):
    reads = [f"/games/{game}", "/games", f"/games/{game}/log", f"/games/{game}/record", "/invites"]
    return [client.get(path).text for path in reads] + [
        client.move(game, {"type": "play", "card": card}, move=9).text for card in (1, 15)
    ]


def change_hands(game_id, seats):
    game = Game.objects.get(pk=game_id)
    start = game.log.get(seq=0)
    for seat in seats:
        other = [card % 15 + 1 for card in game.stored_match["state"]["hands"][seat]]
        game.stored_match["state"]["hands"][seat] = start.events[2 + seat]["hand"] = other
    game.save()
    start.save()


@pytest.mark.parametrize(("viewer", "hidden"), [("ana", [1, 2]), ("anyone", [0, 1, 2])])
def test_other_peoples_cards_change_nothing_that_is_shown(request, ana, ben, cleo, viewer, hidden):
    game, client = (
        start_game("cucumbers", ana, ben, cleo, public=True),
        request.getfixturevalue(viewer),
    )
    before, bens = all_that_is_shown(client, game), all_that_is_shown(ben, game)
    change_hands(game, hidden)
    assert all_that_is_shown(client, game) == before
    assert all_that_is_shown(ben, game) != bens


def test_the_move_that_ends_a_round_shows_only_the_movers_new_hand(ana, ben, cleo, known_secret):
    game = start_game("cucumbers", ana, ben, cleo)
    for _ in range(21):
        mover = on_turn(game, ana, ben, cleo)[0]
        entry = expect(200, mover.move(game, mover.game(game)["you"]["legal_actions"][-1]))["entry"]
    assert "round_started" in [event["type"] for event in entry["events"]]
    assert [e["seat"] for e in entry["events"] if e["type"] == "dealt"] == [entry["seat"]]


def test_anyone_can_watch_a_public_game_but_not_play(ana, ben, cleo, anyone):
    game_id = start_game("cucumbers", ana, ben, public=True)
    game = anyone.game(game_id)
    assert (game["you"], game["state"]["hand"], game["state"]["hand_sizes"]) == (None, None, [7, 7])
    assert cleo.game(game_id) == game
    assert refusal(cleo.move(game_id, {"type": "play", "card": 1})) == (403, "not_a_player")
