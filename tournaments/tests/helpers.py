from uuid import UUID

from config.tests.api import Api
from core.jobs.registry import jobs
from games import admin
from games.models import Game
from games.rules.chance import commitment_to, new_secret
from games.services import playing
from tournaments.formats import draw_order
from tournaments.models import Tournament


def people(count):
    return [Api.new_user(f"p{number}") for number in range(count)]


def organise(organiser, *players, format="round_robin", start=True, **terms):
    """Its path. Each player's nonce is their name."""
    terms = {"name": "Club night", "kind": "pig", "format": format} | terms
    path = f"/tournaments/{organiser.send_json('/tournaments', 201, **terms)['id']}"
    for player in players:
        player.send_json(f"{path}/join", nonce=player.name)
    if start:
        organiser.send_json(f"{path}/start")
    return path


def organise_in_order(organiser, *players, start=True, **terms):
    """Like `organise`, with a secret whose draw is the order of joining. For up to 7 players."""
    path = organise(organiser, *players, start=False, **terms)
    nonces, secret = [player.name for player in players], new_secret()
    while draw_order(secret, nonces) != list(range(len(players))):
        secret = new_secret()
    Tournament.objects.filter(pk=key_of(path)).update(
        secret=secret, commitment=commitment_to(secret)
    )
    if start:
        organiser.send_json(f"{path}/start")
    return path


def key_of(path):
    return UUID(path.rpartition("/")[2])


def work():
    while jobs()["tournaments"].drain():
        pass


def names(pairing):
    return [player["username"] for player in pairing["players"]]


def tables(client, path, **query):
    return [(names(p), p["points"]) for p in client.everything(f"{path}/pairings", **query)]


def lose(player, path):
    player.resign(player.fetch(path)["you"]["game"])


def scores(client, path):
    rows = client.everything(f"{path}/standings")
    return [(row["rank"], row["user"]["username"], row["points"]) for row in rows]


def play_out(path, *players):
    """In every game, whoever joined later resigns."""
    while players[0].fetch(path)["status"] == "running":
        for player in reversed(players):
            if player.fetch(path)["you"]["game"]:
                lose(player, path)
        work()


def statuses(client, path):
    rows = client.everything(f"{path}/standings")
    return [(row["rank"], row["user"]["username"], row["status"]) for row in rows]


def game_of(player, path):
    return Game.objects.get(pk=player.fetch(path)["you"]["game"])


def time_out(path, *players):
    """They run out of time together, in the game that they share."""
    with playing.locked(game_of(players[0], path).pk) as game:
        playing.withdraw(game, [game.seat_of(player.user) for player in players], "timed_out")


def swiss_with_a_no_show(organiser):
    """Its path, once it is over. p0 wins both games, and p1 is withdrawn without a move."""
    _, p1, p2, p3 = players = people(4)
    path = organise_in_order(organiser, *players, format="swiss")
    for loser in (p3, p2):
        time_out(path, p1)
        lose(loser, path)
        work()
    return path


def void(game_id):
    admin.void(Game.objects.get(pk=game_id))


def columns(client, path, *keys, **query):
    """Some fields of each pairing."""
    return [[p[key] for key in keys] for p in client.everything(f"{path}/pairings", **query)]
