"""Parlour against boardgame.io: `make bench`. See docs/performance.md."""

import argparse
import json
import os
import re
import signal
import subprocess
import time
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table

from benchmarks import harness
from config.tests.postgres import free_port
from notifications.tests.stand_ins import PushService

Job = dict[str, Any]

PEER = harness.ROOT / "benchmarks/peer"
HTTP = {"protocol": "streams"}
GAMES, MOVES = 32, 50
AT = ", at "
BASELINE = "boardgame.io, PostgreSQL"


def start_all(stack: ExitStack, against: str) -> dict[str, Job]:
    """The job for each row of the report. A row of the other revision follows its own."""
    postgres = stack.enter_context(harness.own_postgres())
    jobs: dict[str, Job] = {}
    others = stack.enter_context(harness.installation())
    for name, store in [(BASELINE, [postgres.url]), ("boardgame.io, memory", [])]:
        server = others.start(
            ["node", PEER / "server.js", str(free_port()), *store], NODE_ENV="production"
        )
        jobs[name] = {"protocol": "peer", "url": server.url, "processes": [server.process.pid]}
    ours = parlour_jobs(stack, postgres.url, "")
    theirs = parlour_jobs(stack, postgres.url, against) if against else {}
    for name, job in ours.items():
        jobs[name] = job
        if theirs:
            jobs[f"{name}{AT}{against}"] = theirs[name]
    return jobs


def parlour_jobs(stack: ExitStack, postgres_url: str, revision: str) -> dict[str, Job]:
    jobs: dict[str, Job] = {}
    for name, url in [("PostgreSQL", postgres_url), ("SQLite", "")]:
        job = start_parlour(stack, url, revision)
        alone = job | {"pairs": job["pairs"][:1], "moves": 300}
        jobs |= {
            f"Socket, {name}": job,
            f"HTTP, {name}": job | HTTP,
            f"One game, socket, {name}": alone,
            f"One game, HTTP, {name}": alone | HTTP,
        }
    return jobs | {
        "Socket, SQLite, Yahtzee": job | {"kind": "yahtzee"},
        "Socket, SQLite, Five Cucumbers": job | {"kind": "cucumbers"},
        "Socket, SQLite, 16 logins at once": job
        | {"login": {"username": "p0-0", "password": harness.PASSWORD}},
        "Socket, SQLite, all get push": job | {"pairs": subscribed(stack, job["url"])},
        "Bots' moves, SQLite": job | {"protocol": "bot"},
        "One game, 100 spectators, SQLite": alone
        | {"spectators": [*chain(*job["pairs"][1:26])] * 2, "moves": 100},
    }


def start_parlour(stack: ExitStack, database_url: str, revision: str) -> Job:
    server = stack.enter_context(
        harness.installation(database_url, revision, PARLOUR_OUTBOUND_HOSTS="127.0.0.1")
    ).serve()
    url = server.url
    return {
        "protocol": "socket",
        "url": url,
        "pairs": [[harness.register(url, f"p{n}-{seat}") for seat in (0, 1)] for n in range(GAMES)],
        "processes": [server.process.pid, *server.children()],
        "kind": "pig",
    }


def subscribed(stack: ExitStack, url: str) -> list[list[str]]:
    service = PushService()
    stack.callback(service.stop)
    pairs = [[harness.register(url, f"s{n}-{seat}") for seat in (0, 1)] for n in range(GAMES)]
    for number, token in enumerate(chain(*pairs)):
        given = service.subscription(f"/{number}")
        harness.client(url, token).post("/me/push-subscriptions", json=given).raise_for_status()
    return pairs


def run_alone(job: Job, jobs: Iterable[Job], core: int) -> list[float]:
    """The other servers are paused, since even an idle Parlour would take some of the core."""
    others = {pid for other in jobs for pid in other["processes"]} - set(job["processes"])
    with ExitStack() as stack:
        for pid in others:
            stack.callback(os.kill, pid, signal.SIGCONT)
            os.kill(pid, signal.SIGSTOP)
        figures = run_round(job, core)
    # The peer is still writing its last moves. Paused now, it would time out on them and crash.
    time.sleep(1 if job["protocol"] == "peer" else 0.1)
    return figures


def run_round(job: Job, core: int) -> list[float]:
    given = json.dumps({"pairs": [None] * GAMES, "moves": MOVES, "core": core, **job})
    try:
        printed = subprocess.check_output(
            ["node", PEER / "load.js"], input=given.encode(), timeout=45
        )
    except subprocess.TimeoutExpired:
        if job["protocol"] != "peer":
            raise
        print("A round against the peer stalled, and is run again.", flush=True)
        return run_round(job, core)
    result = json.loads(printed)
    moves = len(result["latencies"])
    return [
        moves / result["seconds"],
        *np.percentile(result["latencies"], [50, 99]),
        1000 * result["cpu"] / moves,
    ]


def summary(values: Any, digits: int) -> str:
    return f"{np.median(values):.{digits}f} ({values.min():.{digits}f}–{values.max():.{digits}f})"


def main(rounds: int, against: str, only: str) -> None:
    server_core, load_core, *_ = sorted(os.sched_getaffinity(0))
    with ExitStack() as stack:
        os.sched_setaffinity(0, {server_core})
        started = start_all(stack, against)
        jobs = {
            name: job for name, job in started.items() if name == BASELINE or re.search(only, name)
        }
        os.sched_setaffinity(0, {load_core})
        # By round, row and figure. The first round only warms up.
        runs = np.array(
            [
                [run_alone(job, started.values(), server_core) for job in jobs.values()]
                for _ in range(rounds + 1)
            ]
        )[1:]

    report = Table(
        "",
        "Moves/s",
        "× peer",
        "× the next row",
        "p50 ms",
        "p99 ms",
        "CPU ms/move",
        caption=f"Medians (and ranges) of {rounds} rounds",
    )
    for row, name in enumerate(jobs):
        rate, p50, p99, cpu = runs[:, row].T
        # Each ratio is taken within its round, since the machine's speed changes between them.
        beside = rate / runs[:, row + 1, 0] if f"{name}{AT}{against}" in jobs else None
        figures = [(rate, 0), (rate / runs[:, 0, 0], 2), (beside, 2), (p50, 1), (p99, 0), (cpu, 2)]
        report.add_row(
            name, *(summary(v, digits) if v is not None else "" for v, digits in figures)
        )
    Console(width=200).print(report)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="?", type=int, default=7)
    parser.add_argument("--against", default="", help="a git revision to measure beside this one")
    parser.add_argument("--only", default="", help="a pattern for the rows to measure")
    main(**vars(parser.parse_args()))
