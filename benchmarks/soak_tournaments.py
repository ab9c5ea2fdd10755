"""The soak's tournaments. They are small, so that many a kill falls between two rounds."""

import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any

import httpx

from benchmarks.soak_players import Table, attempts
from tournaments import record

ROUNDS = 3
# Each has three rounds, and a Swiss of five or six always has a pairing for them.
FIELDS = (("swiss", 6), ("round_robin", 3), ("swiss", 5))
PLAYERS = max(players for _, players in FIELDS)


def play_until(stop: threading.Event, club: Table) -> list[str]:
    """Gives their ids. The first of the club organises."""
    played: list[str] = []
    while not (played and stop.is_set()):
        played.append(_play(club, *FIELDS[len(played) % len(FIELDS)]))
    return played


def _play(club: Table, format: str, players: int) -> str:
    terms = {"name": "Soak", "kind": "pig", "ranked": True, "format": format}
    key: str = club.call(0, "POST", "/tournaments", terms)["id"]
    path = f"/tournaments/{key}"
    for player in range(players):
        club.call(player, "POST", f"{path}/join", {"nonce": f"nonce{player}"})
    club.call(0, "POST", f"{path}/start")
    idle = attempts()
    while club.call(0, "GET", path)["status"] == "running":
        next(idle)
        for pairing in club.call(0, "GET", f"{path}/pairings")["results"]:
            if pairing["game"] and not pairing["points"]:
                _resign(club, pairing)
                idle = attempts()
    return key


def _resign(club: Table, pairing: Any) -> None:
    """Here it is rounds that count, so each game is as short as can be."""
    loser = int(club.rng.choice(pairing["players"])["username"].removeprefix("player"))
    try:
        club.call(loser, "POST", f"/games/{pairing['game']}/resign")
    except httpx.HTTPStatusError as refusal:
        # The first try counted, and its answer was lost.
        if refusal.response.status_code != 409:
            raise


def problems(club: Table, played: list[str]) -> Iterator[str]:
    games = {game["id"]: game for player in range(PLAYERS) for game in _games_of(club, player)}
    for key in played:
        document = club.call(0, "GET", f"/tournaments/{key}/record")
        record.verify(document)
        pairings, players = document["pairings"], range(len(document["players"]))
        seated = Counter((p["round"], player) for p in pairings for player in p["players"])
        if seated != {(round, player): 1 for round in range(1, ROUNDS + 1) for player in players}:
            yield f"tournament {key} did not pair each player once in each round"
        if len({tuple(p["players"]) for p in pairings}) < len(pairings):
            yield f"tournament {key} repeated a pair or a bye"
        # By the games' own account, so that one which no pairing names would show.
        made = {
            game["id"]: [float(seat["rank"] == 1) for seat in game["seats"]]
            for game in games.values()
            if game["tournament"] == key
        }
        if made != {p["game"]: p["points"] for p in pairings if len(p["players"]) == 2}:
            yield f"tournament {key} does not have one game for each pairing, with its result"


def _games_of(club: Table, player: int) -> Iterator[Any]:
    query = "limit=100"
    while query:
        page = club.call(player, "GET", f"/games?{query}")
        yield from page["results"]
        query = (page["next"] or "").partition("?")[2]
