"""What the processes of `serve` cost: `make bench-processes`. See docs/performance.md."""

import argparse
import socket
import statistics
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks import harness
from config.tests.servers import eventually

STARTS, REQUESTS = 5, 1000
REQUEST = b"GET /api/v1/games/live HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"


def start_and_rest(site: Any) -> tuple[float, float]:
    """The seconds until a server has answered a request, and the megabytes that it then holds."""
    began = time.perf_counter()
    server = site.serve()
    visitor = harness.client(server.url)
    visitor.get("/rules").raise_for_status()
    seconds = time.perf_counter() - began
    player = harness.client(server.url, visitor.post("/auth/guest").json()["access"])
    game = player.post("/games", json={"kind": "yahtzee", "bots": ["easy"]}).json()["id"]
    player.post(f"/games/{game}/moves", json={"action": {"type": "roll"}}).raise_for_status()
    eventually(lambda: player.get(f"/games/{game}").json()["seq"] > 1)
    time.sleep(2)
    megabytes = sum(map(_pss, [server.process.pid, *server.children()])) / 1000
    server.kill()
    return seconds, megabytes


def _pss(pid: int) -> int:
    return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])


def passing_on(site: Any) -> None:
    """Sends the same request to the port and straight to the site, in turn."""
    port = ("127.0.0.1", int(site.serve().port))
    [path] = site.folder.glob("parlour-*/site")

    def milliseconds(family: socket.AddressFamily, address: Any) -> float:
        began = time.perf_counter()
        with socket.socket(family) as line:
            line.connect(address)
            line.sendall(REQUEST)
            answer = line.makefile("rb").read()
        if not answer.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(answer)
        return 1000 * (time.perf_counter() - began)

    pairs = [
        (milliseconds(socket.AF_UNIX, str(path)), milliseconds(socket.AF_INET, port))
        for _ in range(REQUESTS)
    ]
    direct, passed = map(statistics.median, zip(*pairs, strict=True))
    print(f"A request takes {direct:.2f} ms at the site, and {passed:.2f} ms through play.")


def main(against: str) -> None:
    with ExitStack() as stack:
        revisions = ["", against] if against else [""]
        sites = [stack.enter_context(harness.installation("", name)) for name in revisions]
        # Interleaved. The first round makes the database and the bytecode, and is left out.
        rounds = [[start_and_rest(site) for site in sites] for _ in range(STARTS + 1)][1:]
    for revision, runs in zip(revisions, zip(*rounds, strict=True), strict=True):
        seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
        name = revision or "This checkout"
        print(f"{name} starts in {seconds:.2f} s, and holds {megabytes:.0f} MB.")
    with harness.installation() as site:
        passing_on(site)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="", help="a git revision to measure beside this one")
    main(**vars(parser.parse_args()))
