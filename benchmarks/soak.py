"""Plays through two servers while killing them, then checks that nothing was lost or doubled.

Every ten kills the database is frozen, and its writes are made to fail as on a full disk (by a
file size limit of 0 on the processes that write it). PostgreSQL is also restarted.
"""

import argparse
import json
import os
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from typing import Any

from benchmarks import harness, soak_faults, soak_tournaments
from benchmarks.soak_players import Played, Table
from config.tests.postgres import free_port
from config.tests.servers import eventually, has_ended
from games.rules import record, wire

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
VICTIMS = ("play", "site", "serve", "worker")
"""Each child by itself, or the whole server."""
TABLES = ("pig", "yahtzee", "cucumbers") * 4
# Which of a table's two seats use a socket. Each kind of game meets each mix.
BY_SOCKET = ([False, False], [True, False], [False, True], [True, True])


def require(condition: object, problem: str) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {problem}")


def wreck(
    site: Any, servers: list[Any], postgres: Any, kills: int, rng: random.Random
) -> Counter[str]:
    done: Counter[str] = Counter()
    for number in range(kills):
        time.sleep(rng.uniform(0.1, 0.5))
        which = rng.randrange(len(servers))
        server, port = servers[which], servers[which].port
        victim = VICTIMS[number % len(VICTIMS)]
        done[f"kills of {victim}"] += 1
        if victim != "serve":
            os.kill(pid := server.child(victim), signal.SIGKILL)
            eventually(partial(has_ended, pid))
        else:
            server.kill()
            servers[which] = site.serve(PORT=port)
            harness.client(servers[which].url).get("/rules").raise_for_status()
        if postgres and number % 10 == 1:
            postgres.stop(rng.choice(["immediate", "fast"]))
            postgres.start()
            done["PostgreSQL restarts"] += 1
        if number % 10 == 0:
            soak_faults.freeze(site, postgres, rng.uniform(2, 12))
            done["freezes"] += 1
        if number % 10 == 3:
            soak_faults.fill_disk(servers, postgres, rng.uniform(1, 4))
            done["full disks"] += 1
    return done


def check(table: Table, played: Played) -> None:
    path = f"/games/{played.id}"
    document = table.call(0, "GET", f"{path}/record")
    log, match = document["log"], record.verify(document)
    for seat, answered in enumerate(played.answered):
        stored = [entry | {"events": wire.visible(entry["events"], seat)} for entry in log]
        moves = [entry for entry in stored if entry["seat"] == seat and entry["action"]]
        if table.by_socket[seat]:
            moves = [{"seq": entry["seq"], "action": entry["action"]} for entry in moves]
        require(moves == answered, f"{path}: seat {seat}'s moves are not those that were answered")
        require(stored == played.streamed[seat], f"{path}: seat {seat}'s stream is not its log")
        state = table.call(seat, "GET", path)["state"]
        require(state == wire.dump(match.view(seat)), f"{path} does not replay to its stored state")


def soak(postgres: Any, kills: int, seed: int) -> Counter[str]:
    with harness.installation(postgres.url if postgres else "", PARLOUR_THROTTLE="off") as site:
        servers = [site.serve(PORT=str(free_port())) for _ in range(2)]
        urls = [server.url for server in servers]
        tokens = [harness.register(urls[0], f"player{number}") for number in range(len(TABLES))]
        # Every player sits at two tables, so that games end together on the same standings.
        tables = [
            Table(urls, [tokens[n], tokens[n - 1]], BY_SOCKET[n % 4], random.Random(seed + n))
            for n in range(len(TABLES))
        ]
        club = Table(urls, tokens[: soak_tournaments.PLAYERS], [], random.Random(seed))
        stop = threading.Event()
        with ThreadPoolExecutor(len(tables) + 1) as pool:
            contests = pool.submit(soak_tournaments.play_until, stop, club)
            playing = [
                pool.submit(t.play_until, stop, kind)
                for t, kind in zip(tables, TABLES, strict=True)
            ]
            try:
                done = wreck(site, servers, postgres, kills, random.Random(seed))
            finally:
                stop.set()
        if any(games.exception() for games in playing) or contests.exception():
            print(*(p.output for p in site.processes if " 500 " in p.output), sep="\n")
        for table, games in zip(tables, playing, strict=True):
            for played in games.result():
                check(table, played)
                done.update(games=1, moves=sum(map(len, played.answered)))
            done += table.mishaps
        problems = list(soak_tournaments.problems(club, contests.result()))
        require(not problems, "; ".join(problems))
        done.update(tournaments=len(contests.result()))
        rebuilt = site.run("rebuild_leaderboard").stdout
        require(
            "Corrected 0 standings and 0 results" in rebuilt, f"the standings differ: {rebuilt}"
        )
    return done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="on each database")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", type=str.lower, choices=DATABASES, help="default: both")
    options = parser.parse_args()
    for name in [options.database] if options.database else DATABASES:
        with nullcontext() if name == "sqlite" else harness.own_postgres() as postgres:
            done = soak(postgres, options.kills, options.seed)
        print(f"{DATABASES[name]}: nothing lost. {json.dumps(done)}", flush=True)


if __name__ == "__main__":
    main()
