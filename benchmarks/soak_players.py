"""The soak's clients. They drop connections, repeat requests, and note what they are told."""

import json
import random
import socket
import threading
import time
from collections import Counter
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any, NamedTuple

import httpx
from websockets.exceptions import WebSocketException

from benchmarks import harness
from config.tests.sockets import Socket
from games.rules import registry, wire

PATIENCE_SECONDS = 120
VOLLEY_SECONDS = 0.25
OPENING_SECONDS = 30
"""Longer than any freeze, because a play process that starts during one waits for its end."""

Entries = Generator[Any, None, None]


class Played(NamedTuple):
    id: str
    answered: list[list[Any]]
    """By seat: the entries that came back with a 200. A socket's have only `seq` and `action`."""
    streamed: list[list[Any]]


def attempts() -> Iterator[None]:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up:
        yield
        time.sleep(0.05)
    raise TimeoutError("The servers did not come back.")


def is_over(log: list[Any]) -> bool:
    return bool(log) and log[-1]["events"][-1]["type"] == "finished"


class Unavailable(Exception):
    """A 503 on a socket."""


LINK_TROUBLE = (ConnectionError, WebSocketException, Unavailable)


def ask(line: Socket, kind: str, **fields: object) -> Any:
    reply = line.ask(kind, **fields)
    if reply["type"] == "ok":
        return reply
    raise (Unavailable if reply["problem"]["status"] == 503 else AssertionError)(reply)


class Table:
    def __init__(
        self, urls: list[str], tokens: list[str], by_socket: list[bool], rng: random.Random
    ) -> None:
        self.clients = [[harness.client(url, token) for url in urls] for token in tokens]
        self.urls, self.tokens, self.by_socket, self.rng = urls, tokens, by_socket, rng
        self.lines: dict[int, Socket] = {}
        """By seat: the socket that it moves on, for as long as that lasts."""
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
        for line in self.lines.values():
            line.close()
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
        hang_up = self.rng.random() < 0.1
        if self.by_socket[seat]:
            send = partial(self._move_by_socket, seat, game, body)
        else:
            send = partial(self._move_by_http, seat, path, body)
        answer = send(hang_up=hang_up)
        if self.rng.random() < 0.1:
            self.mishaps["moves repeated"] += 1
            if send(hang_up=False) != answer:
                raise AssertionError(f"A repeat of {path} gave another entry.")
        return answer

    def _move_by_http(self, seat: int, path: str, body: Any, *, hang_up: bool) -> Any:
        if hang_up:
            self._send_and_hang_up(seat, path, json.dumps(body))
        return self.call(seat, "POST", path, body)["entry"]

    def _move_by_socket(self, seat: int, game: Any, body: Any, *, hang_up: bool) -> Any:
        # The log has an action without its hints, such as what a box would score.
        logged = wire.dump(wire.parse_action(registry.get(game["kind"]), body["action"]))
        for _ in attempts():
            with suppress(*LINK_TROUBLE):
                line = self.lines[seat] = self.lines.get(seat) or self._dial(seat, self.rng)
                if not hang_up:
                    seq = ask(line, "move", game=game["id"], **body)["seq"]
                    self.mishaps["answers by socket"] += 1
                    return {"seq": seq, "action": logged}
                line.send("move", game=game["id"], **body)
            self.mishaps["sockets dropped" if hang_up else "failed requests retried"] += 1
            hang_up = False
            if seat in self.lines:
                self.lines.pop(seat).close()
        return None

    def _dial(self, seat: int, rng: random.Random) -> Socket:
        with ExitStack() as unless_greeted:
            line = unless_greeted.enter_context(
                Socket(rng.choice(self.urls), open_timeout=OPENING_SECONDS)
            )
            ask(line, "hello", token=self.tokens[seat])
            unless_greeted.pop_all()
        return line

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
        follow = self._watch if self.by_socket[seat] else self._stream
        while not is_over(heard):
            before = len(heard)
            for _ in attempts():
                entries = follow(played.id, seat, heard[-1]["seq"] if heard else -1, rng)
                with suppress(httpx.TransportError, *LINK_TROUBLE), closing(entries):
                    for entry in entries:
                        heard.append(entry)
                        if is_over(heard) or rng.random() < 0.05:
                            break
                if len(heard) > before:
                    break

    def _stream(self, game: str, seat: int, after: int, rng: random.Random) -> Entries:
        resume = {"Last-Event-ID": str(after)} if after >= 0 else {}
        client = rng.choice(self.clients[seat])
        with client.stream("GET", f"/games/{game}/stream", headers=resume) as stream:
            for line in stream.iter_lines():
                if line.startswith("data: "):
                    yield json.loads(line[6:])

    def _watch(self, game: str, seat: int, after: int, rng: random.Random) -> Entries:
        with self._dial(seat, rng) as line:
            ask(line, "watch", game=game, after=after)
            while True:
                yield line.entry()["entry"]
