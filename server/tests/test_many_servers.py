"""Real processes that start, stop and fail."""

import shutil
import signal
import subprocess
import time
from datetime import datetime
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from config.tests import postgres
from config.tests.api import Api, at_once, expect, play_to_the_end, refusal, start_game
from config.tests.servers import eventually
from config.tests.sockets import Socket
from config.tests.streams import Stream

needs_proc = pytest.mark.skipif(not Path("/proc/self").exists(), reason="finds processes in /proc")


def pair(url):
    return Api.register(url, "ana"), Api.register(url, "ben")


def test_a_clock_runs_out_once_with_no_request_and_several_workers(site):
    server = site.serve()
    for worker in [site.spawn("worker") for _ in range(2)]:
        eventually(lambda worker=worker: "running" in worker.output, 60)
    ana, ben = pair(server.url)
    game = start_game("pig", ana, ben, turn_seconds=5)
    start, end = Stream(ana, f"/games/{game}/stream")
    assert [event["reason"] for event in end["events"]] == ["timed_out", "timed_out"]
    assert (datetime.fromisoformat(end["at"]) - datetime.fromisoformat(start["at"])).seconds >= 5
    assert ana.fetch("/users/ana/stats")["kinds"]["pig"]["played"] == 1


def test_time_without_a_server_is_given_back_even_if_a_worker_ran(site):
    server = site.serve()
    ana, ben = pair(server.url)
    site.spawn("worker")
    game = ana.game(start_game("yahtzee", ana, ben, turn_seconds=5))
    server.kill()
    time.sleep(6)
    later = ana.at(site.serve().url).game(game["id"])
    before, after = (datetime.fromisoformat(g["seats"][0]["deadline"]) for g in (game, later))
    assert later["status"] == "active"
    assert (after - before).seconds >= 6


@pytest.fixture
def cluster():
    if not postgres.PROGRAMS:
        pytest.skip("PostgreSQL is not installed")
    own = postgres.Cluster.create()
    yield own
    own.destroy()


def test_servers_and_streams_recover_from_postgres_restarting(site, cluster):
    # Separate data folders, as on separate machines.
    shared = {"DATABASE_URL": cluster.url, "SECRET_KEY": "0123456789abcdef" * 2}
    one, two = (site.serve(PARLOUR_DATA_DIR=str(site.folder / name), **shared) for name in "ab")
    ana = Api.register(one.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    stream = Stream(ana.at(two.url), f"/games/{game}/stream")
    assert next(stream)["seq"] == 0

    with psycopg.connect(cluster.url, autocommit=True) as link:
        drop = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE query ^@ 'LIS'"
        eventually(lambda: link.execute(drop).fetchall())
    expect(200, ana.move(game, "roll", move=0))
    assert next(stream)["seq"] == 1

    cluster.stop()
    refused = ana.move(game, "roll", move=1)
    assert (refusal(refused), refused.headers["retry-after"]) == ((503, "unavailable"), "2")
    ana.fetch(f"{one.url}/health")
    cluster.start()
    expect(200, ana.move(game, "roll", move=1))
    assert next(stream)["seq"] == 2


@needs_proc
def test_a_frozen_postgres_gets_503_but_a_slow_query_is_waited_for(site, cluster):
    server = site.serve(DATABASE_URL=cluster.url)
    ana = Api.register(server.url, "ana")
    game = ana.send_json("/games", 201, kind="yahtzee")["id"]
    roll = {"game": game, "action": {"type": "roll"}, "move": 0}
    with Socket(server.url) as link:
        link.ok("hello", token=ana.token)
        with cluster.frozen():
            sent = link.send("move", **roll)
            asks = [partial(ana.get, "/me")] * 30 + [partial(ana.get, f"{server.url}/health")]
            assert [answer.status_code for answer in at_once(*asks)] == [503] * 30 + [200]
            assert link.reply(sent)["problem"]["status"] == 503
        eventually(lambda: link.ask("move", **roll).get("seq") == 1)
    with psycopg.connect(cluster.url) as rival:
        rival.execute("LOCK games_game")
        held = partial(rival.execute, "SELECT pg_sleep(3); COMMIT")
        assert at_once(held, partial(ana.game, game))[1]["seq"] == 1


@pytest.mark.skipif(not Path("/usr/sbin/pgbouncer").exists(), reason="PgBouncer is not installed")
def test_a_pooler_works_in_session_mode_and_is_refused_in_the_others(site, cluster):
    port, config = postgres.free_port(), cluster.folder / "pgbouncer.ini"
    target = f"host=127.0.0.1 port={urlsplit(cluster.url).port} dbname=postgres user=parlour"
    modes = ("session", "transaction", "statement")
    lines = ["[databases]", *(f"in_{mode} = {target} pool_mode={mode}" for mode in modes)]
    lines += ["[pgbouncer]", "listen_addr = 127.0.0.1", f"listen_port = {port}"]
    lines += ["auth_type = any", "unix_socket_dir =", "default_pool_size = 50"]
    config.write_text("\n".join(lines) + "\n")
    owner = ["-u", postgres.OWNER] if postgres.OWNER else []
    pooler = site.start(["/usr/sbin/pgbouncer", *owner, str(config)])
    eventually(lambda: "process up" in pooler.output)
    servers = [
        site.serve(DATABASE_URL=f"postgres://parlour@127.0.0.1:{port}/in_{m}") for m in modes
    ]
    for refused in servers[1:]:
        assert (refused.process.wait(60), refused.output.count("\n")) == (1, 1)
        assert "PgBouncer" in refused.output
    players = pair(servers[0].url)
    game = start_game("pig", *players, options={"winning_score": 20})
    assert play_to_the_end(game, *players)["end_reason"] == "completed"


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed")
def test_redis_shares_rate_limits_and_play_goes_on_without_it(site):
    place = site.folder / "redis.sock"
    command = ["redis-server", "--port", "0", "--unixsocket", place, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=site.folder) as redis:
        try:
            eventually(place.exists)
            limits = {"PARLOUR_THROTTLE": "on", "PARLOUR_RATE_SIGN_UP": "3/day"}
            servers = [site.serve(CACHE_URL=f"unix://{place}", **limits) for _ in range(2)]
            answers = [Api(server.url).post("/auth/guest") for server in servers * 2]
            assert [answer.status_code for answer in answers] == [201, 201, 201, 429]
            redis.send_signal(signal.SIGSTOP)
            Api(servers[1].url, token=answers[0].json()["access"]).fetch("/me")
        finally:
            redis.send_signal(signal.SIGCONT)
            redis.terminate()
    Api(servers[0].url, token=answers[0].json()["access"]).fetch("/me")
