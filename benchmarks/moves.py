"""Parlour against boardgame.io: `make bench`. See docs/performance.md."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table

from benchmarks import harness
from config.tests.postgres import free_port
from config.tests.servers import eventually, workers_of

PEER = Path(__file__).parent / "peer"
GAMES, MOVES = 32, 50
BASELINE = "boardgame.io, PostgreSQL"


def start_all(stack: ExitStack) -> dict[str, dict[str, Any]]:
    """The job for each row of the report."""
    postgres = stack.enter_context(harness.own_postgres())
    jobs: dict[str, dict[str, Any]] = {}
    others = stack.enter_context(harness.installation())
    for name, store in [(BASELINE, [postgres.url]), ("boardgame.io, memory", [])]:
        server = others.start(
            ["node", PEER / "server.js", str(free_port()), *store], NODE_ENV="production"
        )
        jobs[name] = {"protocol": "peer", "url": server.url, "processes": [server.process.pid]}
    for name, url in [("PostgreSQL", postgres.url), ("SQLite", "")]:
        server = stack.enter_context(harness.installation(url)).serve()
        url = server.url
        pairs = [
            [harness.register(url, f"p{game}-{seat}") for seat in (0, 1)] for game in range(GAMES)
        ]
        job = jobs[f"Parlour, {name}"] = {
            "protocol": "parlour",
            "url": url,
            "processes": [server.process.pid, *eventually(partial(workers_of, server))],
            "pairs": pairs,
            "kind": "pig",
        }
    jobs |= {f"Parlour, SQLite, {kind}": job | {"kind": kind} for kind in ("yahtzee", "cucumbers")}
    jobs["Parlour, SQLite, 16 logins at once"] = job | {
        "login": {"username": "p0-0", "password": harness.PASSWORD}
    }
    empty = others.start([sys.executable, "-m", "benchmarks.empty"])
    jobs["An empty DRF view"] = {
        "protocol": "empty",
        "url": empty.url,
        "processes": [empty.process.pid],
    }
    return jobs


def run_alone(job: dict[str, Any], jobs: Iterable[dict[str, Any]], core: int) -> list[float]:
    """The other servers are paused, since even an idle Parlour would take some of the core."""
    others = {pid for other in jobs for pid in other["processes"]} - set(job["processes"])
    with ExitStack() as stack:
        for pid in others:
            stack.callback(os.kill, pid, signal.SIGCONT)
            os.kill(pid, signal.SIGSTOP)
        figures = run_round(job, core)
    # The peer is still writing its last moves. Paused now, it would time out on them and crash.
    time.sleep(1)
    return figures


def run_round(job: dict[str, Any], core: int) -> list[float]:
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


def main(rounds: int) -> None:
    server_core, load_core, *_ = sorted(os.sched_getaffinity(0))
    with ExitStack() as stack:
        os.sched_setaffinity(0, {server_core})
        jobs = start_all(stack)
        os.sched_setaffinity(0, {load_core})
        # By round, row and figure. The first round only warms up.
        runs = np.array(
            [
                [run_alone(job, jobs.values(), server_core) for job in jobs.values()]
                for _ in range(rounds + 1)
            ]
        )[1:]

    report = Table(
        "",
        "Moves/s",
        "× peer",
        "p50 ms",
        "p99 ms",
        "CPU ms/move",
        caption=f"Medians (and ranges) of {rounds} rounds",
    )
    for row, name in enumerate(jobs):
        rate, p50, p99, cpu = runs[:, row].T
        figures = [(rate, 0), (rate / runs[:, 0, 0], 2), (p50, 0), (p99, 0), (cpu, 2)]
        report.add_row(
            name, *(f"{np.median(v):.{d}f} ({v.min():.{d}f}–{v.max():.{d}f})" for v, d in figures)
        )
    Console(width=140).print(report)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 7)
