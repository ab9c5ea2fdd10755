"""The three processes of `serve`, as they start, die and end."""

import os
import resource
import signal
import socket
import sys
from pathlib import Path

import pytest
from django.db import connection

from config.tests.api import Api, expect
from config.tests.postgres import free_port
from config.tests.servers import eventually, has_ended
from config.tests.sockets import Socket
from config.tests.streams import Stream

pytestmark = pytest.mark.skipif(not Path("/proc/self").exists(), reason="finds processes in /proc")

ON_SQLITE = connection.vendor == "sqlite"
NAMES = ("play", "site", "worker", *["site-writes"] * ON_SQLITE)


def test_each_child_is_replaced_if_it_dies_and_none_outlives_serve(site):
    server = site.serve()
    ana = Api.register(server.url, "ana")
    for name in NAMES:
        os.kill(server.child(name), signal.SIGKILL)
        eventually(lambda name=name: f"The {name} process ended with code -9" in server.output)
        ana = ana.at(server.url)
        game = ana.send_json("/games", 201, kind="yahtzee")["id"]
        expect(200, ana.move(game, "roll", move=0))
        assert ana.game(game)["seq"] == 1
    children = [server.child(name) for name in NAMES]
    server.process.kill()
    eventually(lambda: all(map(has_ended, children)))


@pytest.mark.parametrize("name", ["play", "site"])
def test_a_child_that_starts_on_a_full_disk_answers_and_recovers(site, name):
    def limit_files(pid, size):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    server = site.serve()
    ana = Api.register(server.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    limit_files(server.process.pid, 0)  # The next child inherits it.
    os.kill(killed := server.child(name), signal.SIGKILL)
    eventually(lambda: has_ended(killed))
    ana = ana.at(server.url)
    assert ana.get(f"/games/{game}").status_code in (200, 503)
    assert ana.move(game, "roll", move=0).status_code in (200, 503)

    for pid in (server.process.pid, *server.children()):
        limit_files(pid, resource.RLIM_INFINITY)
    stream = Stream(ana, f"/games/{game}/stream?after=0")
    eventually(lambda: ana.move(game, "roll", move=0).status_code == 200)
    assert [entry["seq"] for entry in stream.take(1)] == [1]
    assert ana.game(game)["seq"] == 1


def test_games_go_on_while_the_site_is_away(site):
    server = site.serve()
    ana = Api.register(server.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    inner = server.child("site")
    assert os.getpriority(os.PRIO_PROCESS, inner) > os.getpriority(os.PRIO_PROCESS, 0)
    with socket.create_connection(("127.0.0.1", int(server.port)), 30) as waiting:
        os.kill(inner, signal.SIGSTOP)
        waiting.sendall(b"GET /api/v1/rules HTTP/1.1\r\nHost: localhost\r\n\r\n")
        stream = Stream(ana, f"/games/{game}/stream?after=0")
        expect(200, ana.move(game, "roll"))
        with Socket(server.url) as link:
            link.ok("hello", token=ana.token)
            link.ok("move", game=game, action={"type": "roll"})
        assert [entry["seq"] for entry in stream.take(2)] == [1, 2]
        ana.fetch(f"{server.url}/health")
        os.kill(inner, signal.SIGKILL)
        # It had not been taken up yet, so it waits for the next site process.
        assert waiting.recv(100).startswith(b"HTTP/1.1 200")


@pytest.mark.skipif(not ON_SQLITE, reason="only SQLite has one write lock")
def test_a_write_does_not_wait_for_the_process_that_reads(site):
    server = site.serve()
    os.kill(server.child("site"), signal.SIGSTOP)
    assert Api.register(server.url, "ana").send_json("/games", 201, kind="yahtzee")["seq"] == 0


@pytest.mark.parametrize(("number", "workers"), [(signal.SIGTERM, 2), (signal.SIGINT, 1)])
def test_a_signal_finishes_requests_closes_streams_and_ends_every_process(site, number, workers):
    server = site.serve("--workers", str(workers))
    stream = Stream(Api.register(server.url, "ana"), "/me/stream")
    eventually(lambda: len(server.children()) == 2 * workers + 1 + ON_SQLITE)
    children = server.children()
    with socket.create_connection(("127.0.0.1", int(server.port)), 30) as slow:
        slow.sendall(
            b"POST /api/v1/auth/guest HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
            b"Content-Type: application/json\r\nContent-Length: 2\r\n\r\n"
        )
        assert b"100" in slow.recv(100)
        os.killpg(server.process.pid, number)  # As a terminal sends Ctrl-C.
        assert list(stream) == []
        slow.sendall(b"{}")
        assert slow.recv(100).startswith(b"HTTP/1.1 201")
    assert server.process.wait(30) == 0
    assert all(map(has_ended, children))
    assert ("ERROR" in server.output, "Traceback" in server.output) == (False, False)
    assert not list(site.folder.glob("parlour-*"))


def test_host_and_port_can_be_given_as_flags_and_win_over_the_settings(site):
    port = free_port()
    server = site.serve("--host", "127.0.0.2", f"--port={port}", PORT="1")
    assert server.url == f"http://127.0.0.2:{port}"
    assert Api(server.url).fetch("/rules")["results"]


def test_the_asgi_application_alone_serves_everything(site):
    assert site.run("migrate").returncode == 0
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "config.asgi:application", f"--port={port}"]
    server = site.start(command, DJANGO_SETTINGS_MODULE="config.settings")
    eventually(lambda: "Uvicorn running" in server.output, 60)
    ana = Api.register(url := f"http://127.0.0.1:{port}", "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    stream = Stream(ana, f"/games/{game}/stream?after=0")
    with Socket(url) as link:
        link.ok("hello", token=ana.token)
        link.ok("watch", game=game)
        expect(200, ana.move(game, "roll"))
        assert (link.entry()["entry"]["seq"], next(stream)["seq"]) == (1, 1)
    assert ana.get(f"{url}/static/client/main.js").status_code == 200
