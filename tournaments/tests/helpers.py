from config.tests.api import Api
from core.jobs.registry import jobs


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
