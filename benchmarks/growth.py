"""Whether costs grow with a game's length, with open streams, or with the size of the database."""

import json
import os
import resource
import selectors
import socket
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from websockets.frames import Frame, Opcode

from benchmarks import harness

PARTS = ("moves", "reads", "idle", "void", "start", "lists")
STREAMS = 10_000
UPGRADE = (
    b"GET /api/v1/socket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
USERS, RESULTS = 100_000, 1_000_000
ENTRIES, EXPORTED, PLAYED = 100_000, 2000, 10_000
REPLAYED, LIVE = 100_000, 10_000
VOID = """
from pathlib import Path
from time import perf_counter
from games.admin import Game, void
from leaderboard.replay import rebuild
game = Game.objects.filter(seats__user__username="rival").first()
def peak():  # getrusage would start from the parent's peak.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000
held, began = peak(), perf_counter()
void(game)
voided = perf_counter()
rebuild("pig")
print(
    f"{1000 * (voided - began):.0f} ms, and a replay of {perf_counter() - voided:.1f} s "
    f"with {peak() - held:.0f} MB more memory"
)
"""
# Rows that name other code are treated just as they would be after an edit of the rules.
CHANGE = "from games.models import Game; Game.objects.update(checked_with='other')"
AWAIT_REPLAYS = """
import time
from games.services.holds import HELD, UNCHECKED
while UNCHECKED.exists():
    time.sleep(0.1)
assert not HELD.exists()
"""
LONG_READS = [
    ("A long game's record", "long", "/api/v1/games/{game}/record", 3),
    ("A big export", "export", "/api/v1/me/export", 3),
    ("Dice's my-games", "many", "/api/games/my-games", 3),
    ("A page of one player's many games", "many", "/api/v1/games", 25),
]
LISTS = [
    "/api/v1/leaderboards/pig?limit=25",
    "/api/v1/leaderboards/pig?limit=1&by=wins",
    "/api/v1/games",
    "/api/v1/games/live",
    "/api/v1/users/middling/games",
    "/admin/games/game/?q=middling",
    "/admin/games/game/?q=middling+rival&created_at=last+week",
    "/admin/games/game/?q=middling+rival&status__exact=finished&origin__exact=api",
    "/admin/games/game/?created_at=last+week",
    "/admin/games/game/?origin__exact=dice",
    "/admin/games/game/?table=00000000-0000-4000-8000-000000000000",
    "/admin/accounts/user/?q=rival",
    "/admin/accounts/user/?joined_at=last+week",
    "/admin/accounts/report/?q=middling+rival",
    "/admin/accounts/report/?created_at=last+week",
    *(
        f"/admin/{page}/"
        for page in ("games/game", "accounts/user", "leaderboard/result", "leaderboard/standing")
    ),
]


def compare(
    name: str, small: Callable[[], httpx.Response], large: Callable[[], httpx.Response], times: int
) -> None:
    """Interleaved, so that both meet the same noise."""

    def timed(call: Callable[[], httpx.Response]) -> float:
        began = time.perf_counter()
        call().raise_for_status()
        return 1000 * (time.perf_counter() - began)

    before, after = map(
        statistics.median, zip(*((timed(small), timed(large)) for _ in range(times)), strict=True)
    )
    print(f"{name}: {before:.2f} ms, then {after:.2f} ms: × {after / before:.2f}", flush=True)


def long_games(url: str) -> None:
    player = harness.client(url, harness.register(url, "both"))

    def mover(moves: int) -> Callable[[], httpx.Response]:
        seats = {"player1Username": "both", "player2Username": "both", "winningScore": 10_000}
        game = player.post(f"{url}/api/games", json=seats).json()["id"]
        move = partial(player.post, f"/games/{game}/moves", json={"action": {"type": "roll"}})
        for _ in range(moves):
            move()
        return move

    late = mover(1960)
    compare("Around move 50 and move 2,000", mover(10), late, 80)


def frame(**request: str) -> bytes:
    return Frame(Opcode.TEXT, json.dumps(request).encode()).serialize(mask=True)


def answer_pings(waiting: selectors.BaseSelector) -> None:
    """Or the first sockets would be closed before the last are open."""
    for key, _ in waiting.select(0):
        if not (received := os.read(key.fd, 65536)):
            raise ConnectionError("The server has closed one.")
        if ping := received.partition(b"\x89\x04")[2][:4]:
            os.write(key.fd, Frame(Opcode.PONG, ping).serialize(mask=True))


def idle(server: Any, what: str) -> None:
    token = harness.register(server.url, what)
    game = harness.client(server.url, token).post("/games", json={"kind": "yahtzee"}).json()["id"]
    # What to send, and what shows that it has been answered.
    if what == "streams":
        head = f"GET /api/v1/games/{game}/stream HTTP/1.1\r\nAuthorization: Bearer {token}"
        talk = [(f"{head}\r\nHost: localhost\r\n\r\n".encode(), b"id: 0")]
    else:
        talk = [
            (UPGRADE, b"HTTP/1.1 101"),
            (frame(type="hello", token=token), b'"type":"ok"'),
            (frame(type="watch", game=game), b'"legal_actions"'),
        ]
    process = Path(f"/proc/{server.child('play')}")

    def after_opening(stack: ExitStack, streams: int) -> tuple[int, int, int]:
        for _ in range(streams // 50):
            lines = [
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                for _ in range(50)
            ]
            for request, answer in talk:
                for line in lines:
                    line.sendall(request)
                for line in lines:
                    while answer not in (received := line.recv(65536)):
                        if not received or b'"problem"' in received:
                            raise ConnectionError(received)
            for line in lines:
                waiting.register(line, selectors.EVENT_READ)
            answer_pings(waiting)
        memory = int((process / "statm").read_text().split()[1]) * resource.getpagesize()
        return memory, len(os.listdir(process / "task")), len(os.listdir(process / "fd"))

    with ExitStack() as stack, selectors.DefaultSelector() as waiting:
        before, after = after_opening(stack, 200), after_opening(stack, STREAMS)
    print(
        f"{STREAMS} idle {what}: {(after[0] - before[0]) / STREAMS / 1000:.1f} KB each, "
        f"{after[1] - before[1]} more threads, "
        f"{after[2] - before[2] - STREAMS} other new connections or files",
        flush=True,
    )


def filled(stack: ExitStack, database_url: str, share: int) -> httpx.Client:
    site = stack.enter_context(harness.installation(database_url))
    server = site.serve()
    visitor = harness.client(server.url, harness.register(server.url, "middling"))
    fill = site.start(
        [sys.executable, "-m", "benchmarks.fill", str(USERS // share), str(RESULTS // share)]
    )
    if fill.process.wait():
        raise RuntimeError(fill.output)
    visitor.base_url = server.url
    visitor.get("/admin/login/")
    form = {
        "username": "middling",
        "password": harness.PASSWORD,
        "csrfmiddlewaretoken": visitor.cookies["csrftoken"],
    }
    visitor.post("/admin/login/", data=form)
    return visitor


def long_reads(site: Any) -> None:
    """Memory is how far the peaks of play and site rose above what they held just before."""
    names = [f"{who}_{size}" for who in ("long", "export", "many") for size in ("small", "large")]
    server = site.serve()
    tokens = {name: harness.register(server.url, name) for name in names}
    server.kill()  # On SQLite it would read every made-up entry as news, and that would be counted.
    sizes = map(str, (ENTRIES, EXPORTED, PLAYED))
    fill = site.start([sys.executable, "-m", "benchmarks.histories", *sizes])
    if fill.process.wait():
        raise RuntimeError(fill.output)
    server = site.serve()
    clients = {name: harness.client(server.url, token) for name, token in tokens.items()}
    processes = [Path(f"/proc/{server.child(name)}") for name in ("play", "site")]

    def peak() -> float:
        statuses = [(process / "status").read_text() for process in processes]
        return sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1000

    def memory_for(call: Callable[[], httpx.Response]) -> str:
        for process in processes:
            (process / "clear_refs").write_text("5")  # Resets the peak.
        before, size = peak(), len(call().raise_for_status().content)
        return f"{peak() - before:.1f} MB more memory for {size / 1e6:.2f} MB sent"

    for name, who, path, times in LONG_READS:
        small, large = (
            partial(clients[f"{who}_{size}"].get, server.url + path.format(game=game))
            for size, game in zip(("small", "large"), fill.output.split()[-2:], strict=True)
        )
        print(f"{name}: {memory_for(small)}, then {memory_for(large)}", flush=True)
        compare(name, small, large, times)


def void(database_url: str, share: int) -> None:
    with harness.installation(database_url) as site:
        server = site.serve()
        harness.register(server.url, "visitor")
        server.kill()  # Or its worker would do the replay.
        sizes = [str(REPLAYED // share // 10), str(REPLAYED // share)]
        for step in (["benchmarks.fill", *sizes], ["config", "shell", "-v0", "-c", VOID]):
            done = site.start([sys.executable, "-m", *step])
            if done.process.wait():
                raise RuntimeError(done.output)
        print(f"A void among {sizes[1]} results: {done.output.strip()}", flush=True)


def start(database_url: str) -> None:
    """A start among many live games, with the same code and then with other code."""

    def run(*step: str) -> None:
        done = site.start([sys.executable, "-m", *step])
        if done.process.wait():
            raise RuntimeError(done.output)

    def serve() -> tuple[Any, float]:
        began, server = time.perf_counter(), site.serve()
        harness.client(server.url).get("/rules").raise_for_status()
        return server, time.perf_counter() - began

    def usual_start() -> float:
        server, seconds = serve()
        server.kill()
        return seconds

    with harness.installation(database_url) as site:
        server, _ = serve()
        token = harness.register(server.url, "visitor")
        server.kill()
        run("benchmarks.live_games", str(LIVE))
        usual = statistics.median(usual_start() for _ in range(5))
        print(f"A start with {LIVE} live games: {usual:.2f} s", flush=True)
        run("config", "shell", "-v0", "-c", CHANGE)
        server, seconds = serve()
        began, player, moves = time.perf_counter(), harness.client(server.url, token), []
        waiting = site.spawn("shell", "-v0", "-c", AWAIT_REPLAYS)
        while waiting.process.poll() is None:
            game = player.post("/games", json={"kind": "yahtzee"}).json()["id"]
            moved = player.post(f"/games/{game}/moves", json={"action": {"type": "roll"}})
            moves.append(1000 * moved.raise_for_status().elapsed.total_seconds())
            player.post(f"/games/{game}/resign")
            time.sleep(0.2)
        if waiting.process.returncode:
            raise RuntimeError(waiting.output)
        print(
            f"With changed code: {seconds:.2f} s, and then {time.perf_counter() - began:.0f} s to "
            f"replay them. A move of another kind took {statistics.median(moves):.0f} ms, "
            f"and at most {max(moves):.0f} ms",
            flush=True,
        )


def main(database: str = "sqlite", *only: str) -> None:
    parts = only or PARTS
    if database not in ("sqlite", "postgresql") or set(parts) - set(PARTS):
        sys.exit(f"Give sqlite or postgresql, and then any of: {', '.join(PARTS)}.")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack:
        url = stack.enter_context(harness.own_postgres()).url if database == "postgresql" else ""
        measures: list[tuple[str, Callable[[Any], None]]] = [
            ("moves", lambda site: long_games(site.serve().url)),
            ("reads", long_reads),
            ("idle", lambda site: idle(site.serve(), "streams")),
            ("idle", lambda site: idle(site.serve(), "sockets")),
        ]
        for part, measure in measures:
            if part in parts:
                with harness.installation(url, PARLOUR_THROTTLE="off") as site:
                    measure(site)
        if "void" in parts:
            void(url, 10)
            void(url, 1)
        if "start" in parts:
            start(url)
        if "lists" in parts:
            small, large = filled(stack, url, 10), filled(stack, url, 1)
            for path in LISTS:
                compare(path, partial(small.get, path), partial(large.get, path), 25)


if __name__ == "__main__":
    main(*sys.argv[1:])
