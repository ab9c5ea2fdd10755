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
FIELDS: tuple[tuple[int, dict[str, object]], ...] = (
    (5, {"format": "knockout", "games": 3}),
    (7, {"format": "swiss", "kind": "cucumbers", "table_size": 4}),
    (3, {"format": "round_robin", "games": 2}),
    (5, {"format": "swiss", "pause": True}),
    (6, {"format": "swiss"}),
)
PLAYERS = max(players for players, _ in FIELDS)


def play_until(stop: threading.Event, club: Table) -> list[str]:
    """Gives their ids, having played each format at least once. The first of the club organises."""
    played: list[str] = []
    while len(played) < len(FIELDS) or not stop.is_set():
        played.append(_play(club, *FIELDS[len(played) % len(FIELDS)]))
    return played


def _play(club: Table, players: int, terms: dict[str, object]) -> str:
    terms = {"name": "Soak", "kind": "pig", "ranked": True} | terms
    key: str = club.call(0, "POST", "/tournaments", terms)["id"]
    path = f"/tournaments/{key}"
    for player in range(players):
        club.call(player, "POST", f"{path}/join", {"nonce": f"nonce{player}"})
    club.call(0, "POST", f"{path}/start")
    idle = attempts()
    while (tournament := club.call(0, "GET", path))["status"] == "running":
        next(idle)
        if tournament["paused_until"]:
            club.call(0, "POST", f"{path}/start")
        for pairing in club.call(0, "GET", f"{path}/pairings")["results"]:
            if pairing["status"] == "playing":
                _resign(club, pairing)
                idle = attempts()
    return key


def _resign(club: Table, pairing: Any) -> None:
    """Here it is rounds that count, so each game is as short as can be."""
    for user in club.rng.sample(pairing["players"], len(pairing["players"]) - 1):
        loser = int(user["username"].removeprefix("player"))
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
        # This checks a knockout's and a round robin's tables, and the length of every match.
        record.verify(document)
        terms, pairings = document["tournament"], document["pairings"]
        if terms["round"] != ROUNDS:
            yield f"tournament {key} ended after {terms['round']} rounds"
        seated = Counter(player for pairing in pairings for player in pairing["players"])
        if terms["format"] != "knockout" and list(seated.values()) != [ROUNDS] * terms["players"]:
            yield f"tournament {key} did not pair each player once in each round"
        meetings = {frozenset(pairing["players"]) for pairing in pairings}
        if terms["table_size"] == 2 and len(meetings) < len(pairings):
            yield f"tournament {key} repeated a pair or a bye"
        # By the games' own account, so that one which no pairing names would show.
        made = {
            game["id"]: [seat["rank"] == 1 for seat in game["seats"]]
            for game in games.values()
            if game["tournament"] == key
        }
        named = [outcome for pairing in pairings for outcome in pairing["outcomes"]]
        if made != {each["game"]: [points == 1 for points in each["points"]] for each in named}:
            yield f"tournament {key} does not name exactly its games, with their winners"


def _games_of(club: Table, player: int) -> Iterator[Any]:
    query = "limit=100"
    while query:
        page = club.call(player, "GET", f"/games?{query}")
        yield from page["results"]
        query = (page["next"] or "").partition("?")[2]
