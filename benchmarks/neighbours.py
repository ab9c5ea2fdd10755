"""What ordinary players feel while somebody else does costly things: `make bench-neighbours`."""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import os
import random
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import httpx
import numpy as np
from websockets.asyncio.client import connect

from benchmarks import harness
from config.tests.sockets import address

PLAYERS, SECONDS_APART = 8, 0.1
GREEDY_CONNECTIONS, GREEDY_MOVES_AT_ONCE = 8, 64
ROLL = {"action": {"type": "roll"}}
HABITS = ("reads", "hints", "polls", "starts", "moves", "logins")
CHAT_TABLES, CHAT_SEATS = 100, 4
"""Four take turns, so that a message a second keeps each under the limit of 20 a minute."""
VOID = """
import time
from games.admin import Game, void
from leaderboard.replay import kinds_to_replay
void(Game.objects.filter(seats__user__username="rival").first())
while kinds_to_replay(1):
    time.sleep(0.5)
"""
SPAM = """
from django.test import Client
from accounts.models import User
names = [f"spam{number}" for number in range(1000)]
spam = User.objects.bulk_create(User(username=name, username_key=name) for name in names)
client = Client()
client.force_login(
    User.objects.create(username="root", is_staff=True, is_superuser=True),
    "django.contrib.auth.backends.AllowAllUsersModelBackend",
)
print(client.cookies["sessionid"].value, *(user.pk for user in spam))
"""

TABLES = f"""
from django.db import transaction
from accounts import tokens
from accounts.models import User
from games.rules import registry
from games.services import starting
rules = registry.get("cucumbers")
for table in range({CHAT_TABLES}):
    with transaction.atomic():
        users = [User.objects.create_user(f"talker{{table}}-{{n}}") for n in range({CHAT_SEATS})]
        sitters = [starting.Sitter(user) for user in users]
        game = starting.start(rules=rules, options=rules.options(), sitters=sitters)
    print(game.pk, *(tokens.issue(tokens.AccessToken, user) for user in users))
"""

Strain = Callable[[], Callable[[], object]]
"""Sets a neighbour up, and gives a call that lasts as long as they are busy."""

answers: Counter[int] = Counter()
"""Shown, so that a user who is only ever refused cannot pass for a costly one."""


def guest(url: str) -> httpx.Client:
    return harness.client(url, harness.client(url).post("/auth/guest").json()["access"])


def endless_game(url: str, player: httpx.Client) -> str:
    """They have both seats, so it is always their turn."""
    name = player.get("/me").json()["username"]
    seats = {"player1Username": name, "player2Username": name, "winningScore": 10_000}
    return str(player.post(f"{url}/api/games", json=seats).raise_for_status().json()["id"])


@contextmanager
def repeating(calls: list[Callable[[], object]]) -> Iterator[None]:
    stop = threading.Event()

    def repeat(call: Callable[[], object]) -> None:
        while not stop.is_set():
            call()

    with ThreadPoolExecutor(len(calls)) as pool:
        running = [pool.submit(repeat, call) for call in calls]
        try:
            yield
        finally:
            stop.set()
    for thread in running:
        thread.result()


def ordinary_play(url: str, strain: Strain) -> tuple[list[float], list[float]]:
    """The milliseconds that each move took, and that each wait for a bot did."""
    moves: list[float] = []
    waits: list[float] = []

    def roll(player: httpx.Client, game: str) -> None:
        time.sleep(random.uniform(0, 2 * SECONDS_APART))
        answer = player.post(f"/games/{game}/moves", json=ROLL)
        moves.append(1000 * answer.raise_for_status().elapsed.total_seconds())

    def await_a_bot(player: httpx.Client) -> None:
        began = time.perf_counter()
        game = player.post("/games", json={"kind": "yahtzee", "bots": ["easy"]}).json()
        while player.get(f"/games/{game['id']}").json()["seq"] == 0:
            time.sleep(0.05)
        waits.append(1000 * (time.perf_counter() - began))
        player.post(f"/games/{game['id']}/resign")
        time.sleep(0.5)

    calls: list[Callable[[], object]] = [partial(await_a_bot, guest(url))]
    for player in (guest(url) for _ in range(PLAYERS)):
        calls.append(partial(roll, player, endless_game(url, player)))
    # Only now, or the players would still be signing up behind it when it ends.
    meanwhile = strain()
    with repeating(calls):
        meanwhile()
    return moves, waits


def insist(
    client: httpx.Client, method: str, path: str, body: object = None, tries: int = 20
) -> httpx.Response:
    """Asks again while it is refused for its rate, for up to a second."""
    for _ in range(tries):
        answer = client.request(method, path, json=body, timeout=None)
        answers[answer.status_code] += 1
        if answer.status_code != 429:
            break
        time.sleep(1 / tries)
    return answer


def greedy(url: str, habit: str) -> list[Callable[[], object]]:
    """Starts as many games as a user may have. Each call is then one step of their habit."""
    token = harness.register(url, "greedy")
    user, signed_out = harness.client(url, token), harness.client(url)

    def start(kind: str, bots: int, **options: int) -> str:
        terms = {"kind": kind, "bots": ["expert"] * bots, "options": options, "public": True}
        return str(insist(user, "POST", "/games", terms).json().get("id", ""))

    own = [endless_game(url, user) for _ in range(GREEDY_MOVES_AT_ONCE * (habit == "moves"))]
    pigs = [start("pig", 1, winning_score=target) for target in range(60, 100)]
    cards = [start("cucumbers", 5) for _ in range(160 - len(own))]
    for game in cards[10:]:
        user.post(f"/games/{game}/resign").raise_for_status()
    hints = [f"/games/{game}/hint" for game in cards[:10] + pigs[:10]]
    reads = [*hints, *["/games?limit=100"] * 20, "/me/export", f"/games/{cards[10]}/record"]

    def asking(client: httpx.Client, *paths: str) -> Callable[[], object]:
        endless = itertools.cycle(paths)
        return lambda: insist(client, "GET", next(endless))

    def replace_a_game() -> None:
        insist(user, "POST", f"/games/{(game := pigs.pop(0))}/resign")
        pigs.append(start("pig", 1) or game)

    def moving(game: str) -> Callable[[], object]:
        return partial(insist, harness.client(url, token), "POST", f"/games/{game}/moves", ROLL, 2)

    password = {"username": "greedy", "password": harness.PASSWORD}
    habits: dict[str, Callable[[], object]] = {
        "reads": asking(user, *reads),
        "hints": asking(user, *hints[:10]),
        "polls": asking(user, f"/games/{cards[0]}"),
        "starts": replace_a_game,
        "logins": partial(insist, signed_out, "POST", "/auth/login", password),
    }
    public = asking(signed_out, "/games/live?limit=100", f"{url}/api/schema")
    calls = [*map(moving, own)] or [habits[habit]] * GREEDY_CONNECTIONS
    return calls + [public] * 2


def report(name: str, quiet: list[float], busy: list[float]) -> None:
    (before, after) = (np.percentile(times, [50, 99, 100]) for times in (quiet, busy))
    print(
        f"{name}: p50 {before[0]:.1f} then {after[0]:.1f} ms, p99 {before[1]:.1f} then "
        f"{after[1]:.1f} ms: × {after[1] / before[1]:.2f}; "
        f"slowest of {len(busy)}: {after[2]:.0f} ms",
        flush=True,
    )


def compare(name: str, url: str, seconds: int, strain: Strain) -> None:
    ordinary_play(url, lambda: partial(time.sleep, 3))  # Only warms up.
    quiet = ordinary_play(url, lambda: partial(time.sleep, seconds))
    busy = ordinary_play(url, strain)
    report(f"Moves beside {name}", quiet[0], busy[0])
    report(f"Bots beside {name}", quiet[1], busy[1])


def apart(clients: Callable[[], object]) -> Callable[[], None]:
    """Starts these in a process of their own, where they do not slow the threads that time others.

    Returns a function that waits for them.
    """

    def run() -> None:
        os.nice(19)  # A real user's client does not run on the server's cores.
        clients()

    def join() -> None:
        process.join()
        if process.exitcode:
            raise RuntimeError("The neighbours stopped early.")

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return join


def beside_a_greedy_user(site: Any, seconds: int, habit: str) -> None:
    usual = {"USER": 3000, "ANONYMOUS": 12000, "SIGN_IN": 200}
    url = site.serve(**{f"PARLOUR_RATE_{name}": f"{n}/minute" for name, n in usual.items()}).url

    def strain() -> Callable[[], object]:
        calls = greedy(url, habit)

        def persist() -> None:
            answers.clear()
            with repeating(calls):
                time.sleep(seconds)
            print(f"The greedy user's answers, by status: {dict(sorted(answers.items()))}")

        return apart(persist)

    compare(f"a greedy user's {habit}", url, seconds, strain)


def beside_a_void(site: Any, seconds: int) -> None:
    url = site.serve().url
    harness.register(url, "visitor")
    if site.start([sys.executable, "-m", "benchmarks.fill", "10000", "100000"]).process.wait():
        raise RuntimeError(site.processes[-1].output)

    def void() -> None:
        if site.spawn("shell", "-c", VOID).process.wait():
            raise RuntimeError(site.processes[-1].output)

    compare("a void among 100,000 results", url, seconds, lambda: void)


def beside_a_bulk_ban(site: Any, seconds: int) -> None:
    url = site.serve().url
    session, *rows = site.run("shell", "-v0", "-c", SPAM).stdout.split()
    csrf = "x" * 32
    staff = httpx.Client(
        cookies={"sessionid": session, "csrftoken": csrf}, timeout=600, trust_env=False
    )

    def ban() -> None:
        form = {"rows": " ".join(rows), "reason": "Spam", "csrfmiddlewaretoken": csrf}
        answer = staff.post(f"{url}/admin/accounts/user/act/ban/", data=form).raise_for_status()
        if f"Done: {len(rows)}" not in answer.text:
            raise RuntimeError(answer.text)
        print(f"Banned {len(rows):,} users in {answer.elapsed.total_seconds():.1f} s")

    compare("a ban of 1,000 users", url, seconds, lambda: ban)


async def chatter(
    url: str, tables: list[list[str]], seconds: int, ready: Callable[[], object]
) -> None:
    """Each table is a game and its players' tokens. Every player hears it on a socket."""
    delays: list[float] = []

    async def sit_down(game: str, token: str) -> Any:
        socket = await connect(address(url), proxy=None, max_queue=None, ping_interval=None)
        await socket.send(json.dumps({"id": 1, "type": "hello", "token": token, "chat": True}))
        await socket.send(json.dumps({"id": 2, "type": "watch", "game": game, "chat_after": 0}))
        while (reply := json.loads(await socket.recv())).get("id") != 2:
            pass
        if reply["type"] != "ok":
            raise RuntimeError(reply)
        return socket

    async def listen(socket: Any) -> None:
        for _ in range(seconds):
            while (push := json.loads(await socket.recv()))["type"] != "chat":
                pass
            delays.append(1000 * (time.perf_counter() - float(push["message"]["text"])))
        await socket.close()

    async def talk(game: str, *tokens: str) -> None:
        began = time.perf_counter() + random.random()
        for second in range(seconds):
            await asyncio.sleep(began + second - time.perf_counter())
            headers = {"Authorization": f"Bearer {tokens[second % len(tokens)]}"}
            body = {"text": str(time.perf_counter())}
            answer = await clients[game].post(f"/games/{game}/chat", json=body, headers=headers)
            answer.raise_for_status()

    # One each, since httpx searches the whole of a shared pool for every request.
    clients = {
        game: httpx.AsyncClient(base_url=f"{url}/api/v1", timeout=60, trust_env=False, verify=False)
        for game, *_ in tables
    }
    try:
        sockets = [await sit_down(game, token) for game, *tokens in tables for token in tokens]
    finally:
        ready()
    began = time.perf_counter()
    async with asyncio.timeout(2 * seconds + 60):  # A message that never arrives is a failure.
        await asyncio.gather(*map(listen, sockets), *(talk(*table) for table in tables))
    rate = len(tables) * seconds / (time.perf_counter() - began)
    p50, p99 = np.percentile(delays, [50, 99])
    print(
        f"{rate:.0f} messages a second reached {len(sockets)} sockets: "
        f"p50 {p50:.0f} ms, p99 {p99:.0f} ms",
        flush=True,
    )


def beside_chat(site: Any, seconds: int) -> None:
    url = site.serve().url

    def strain() -> Callable[[], object]:
        made = site.run("shell", "-v0", "-c", TABLES)
        made.check_returncode()
        tables = [line.split() for line in made.stdout.splitlines()]
        seated = multiprocessing.get_context("fork").Event()
        join = apart(lambda: asyncio.run(chatter(url, tables, seconds, seated.set)))
        seated.wait()
        return join

    compare(f"{CHAT_TABLES} tables that chat", url, seconds, strain)


def main() -> None:
    scenes: dict[str, Callable[[Any, int], None]] = {
        **{habit: partial(beside_a_greedy_user, habit=habit) for habit in HABITS},
        "void": beside_a_void,
        "bulk": beside_a_bulk_ban,
        "chat": beside_chat,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--seconds", type=int, default=45)
    parser.add_argument("--only", nargs="+", choices=[*scenes, "greedy"], default=scenes)
    parser.add_argument(
        "--against", help="a git revision to measure too, in all but `void` and `chat`"
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        url = stack.enter_context(harness.own_postgres()).url if options.postgresql else ""
        for name in (s for n in options.only for s in (HABITS if n == "greedy" else [n])):
            for revision in [
                "",
                *([options.against] if options.against and name not in ("void", "chat") else []),
            ]:
                print(f"== {name}, {revision or 'this checkout'}", flush=True)
                with harness.installation(url, revision) as site:
                    scenes[name](site, options.seconds)


if __name__ == "__main__":
    main()
