"""The soak's clients. They drop connections, repeat requests, and note what they are told."""

import json
import random
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

import httpx

from benchmarks import harness

PATIENCE_SECONDS = 120
VOLLEY_SECONDS = 0.25


class Played(NamedTuple):
    id: str
    answered: list[list[Any]]
    """By seat: the entries that came back with a 200."""
    streamed: list[list[Any]]


def attempts() -> Iterator[None]:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up:
        yield
        time.sleep(0.05)
    raise TimeoutError("The servers did not come back.")


class Table:
    def __init__(self, urls: list[str], tokens: list[str], rng: random.Random) -> None:
        self.clients = [[harness.client(url, token) for url in urls] for token in tokens]
        self.rng = rng
        self.mishaps: Counter[str] = Counter()

    def call(self, seat: int, method: str, path: str, body: object = None) -> Any:
        for _ in attempts():
            with suppress(httpx.TransportError):
                answer = self.rng.choice(self.clients[seat]).request(method, path, json=body)
                if answer.status_code != 503:
                    return answer.raise_for_status().json()
            self.mishaps["failed requests retried"] += 1
        return None

    def play_until(self, stop: threading.Event, kind: str) -> list[Played]:
        games = [self._play(kind, bots=0)]
        while not stop.is_set():
            games.append(self._play(kind, bots=len(games) % 2 if kind != "pig" else 0))
        return games

    def _play(self, kind: str, bots: int) -> Played:
        invite = self.call(
            0, "POST", "/invites", {"kind": kind, "open_seats": 1, "bots": ["easy"] * bots}
        )
        played = Played(
            self.call(1, "POST", f"/invites/{invite['id']}/accept")["game"], [[], []], [[], []]
        )
        with ThreadPoolExecutor(2) as pool:
            listeners = [pool.submit(self._listen, played, seat) for seat in (0, 1)]
            idle = attempts()
            while (game := self.call(self.rng.randrange(2), "GET", f"/games/{played.id}"))[
                "status"
            ] == "active":
                if game["you"]["legal_actions"]:
                    played.answered[game["you"]["seat"]].append(self._move(game))
                    idle = attempts()
                elif not any(seat["awaiting"] for seat in game["seats"][:2]):
                    next(idle)
            for listener in listeners:
                listener.result()
        return played

    def _move(self, game: Any) -> Any:
        seat, path = game["you"]["seat"], f"/games/{game['id']}/moves"
        body = {
            "action": self.rng.choice(game["you"]["legal_actions"]),
            "move": game["you"]["moves"],
        }
        # All tables move on the same beat, so that their moves share commits.
        time.sleep(-time.monotonic() % VOLLEY_SECONDS)
        if self.rng.random() < 0.1:
            self._send_and_hang_up(seat, path, json.dumps(body))
        entry = self.call(seat, "POST", path, body)["entry"]
        if self.rng.random() < 0.1:
            self.mishaps["moves repeated"] += 1
            if self.call(seat, "POST", path, body)["entry"] != entry:
                raise AssertionError(f"A repeat of {path} gave another entry.")
        return entry

    def _send_and_hang_up(self, seat: int, path: str, body: str) -> None:
        client = self.rng.choice(self.clients[seat])
        with (
            suppress(OSError),
            socket.create_connection(("127.0.0.1", client.base_url.port), 5) as line,
        ):
            line.sendall(
                f"POST /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n"
                "Content-Type: application/json\r\n"
                f"Authorization: {client.headers['Authorization']}\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            self.mishaps["connections dropped"] += 1

    def _listen(self, played: Played, seat: int) -> None:
        heard, rng = played.streamed[seat], random.Random(played.id)
        while not (heard and heard[-1]["events"][-1]["type"] == "finished"):
            before = len(heard)
            for _ in attempts():
                resume = {"Last-Event-ID": str(heard[-1]["seq"])} if heard else {}
                opening = rng.choice(self.clients[seat]).stream(
                    "GET", f"/games/{played.id}/stream", headers=resume
                )
                with suppress(httpx.TransportError), opening as stream:
                    for line in stream.iter_lines():
                        if line.startswith("data: "):
                            heard.append(json.loads(line[6:]))
                            if rng.random() < 0.05:
                                break
                if len(heard) > before:
                    break
