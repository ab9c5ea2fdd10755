"""One writer at a time, among real processes."""

import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from django.db import OperationalError, connection, transaction
from filelock import FileLock, Timeout

from config.tests.servers import eventually
from core.db.sqlite import base
from core.outbound.models import Delivery

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="it is about SQLite")

PREAMBLE = """
import sys, time
from django.conf import settings
settings.configure(DATABASES={"default": {"ENGINE": "core.db.sqlite", "NAME": sys.argv[1]}})
from django.db import connection, transaction
run = connection.cursor().execute
"""
HOLD = """
with transaction.atomic():
    print("holding", flush=True)
    sys.stdin.read()
"""
NEVER_REST = """
while True:
    with transaction.atomic():
        run("INSERT INTO rows (who) VALUES ('busy')")
        time.sleep(0.005)
"""
# 300 rows of 50 KB are nearly four times what SQLite lets the WAL hold before a checkpoint.
FILL = """
for _ in range(150):
    with transaction.atomic():
        run("INSERT INTO rows (bulk) VALUES (zeroblob(50000))")
    run("INSERT INTO rows (bulk) VALUES (zeroblob(50000)) RETURNING rowid").fetchone()
"""


@pytest.fixture
def start():
    """Runs a script in another process, on a database."""
    with ExitStack() as stack:

        def started(file, script):
            process = subprocess.Popen(
                [sys.executable, "-c", PREAMBLE + script, file],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


@pytest.fixture
def file(tmp_path):
    """A database with one table. It is held open, so that its WAL outlasts the writers."""
    with closing(sqlite3.connect(path := tmp_path / "rows.sqlite3")) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE rows (who, bulk)")
        yield path


def read(file, query):
    with closing(sqlite3.connect(file)) as database:
        return [row[0] for row in database.execute(query)]


def is_locked(path):
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True


def in_a_transaction():
    with transaction.atomic():
        Delivery.objects.create(channel="mail")


WRITES = {
    "a transaction": in_a_transaction,
    "an insert that returns its row": lambda: Delivery.objects.create(channel="mail"),
    "an insert written by hand": lambda: connection.cursor().execute(
        " insert into games_pulse (at) values ('2026-01-01')"
    ),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_write_has_committed_before_it_lets_go_of_the_lock(transactional_db, monkeypatch, write):
    """A checkpoint is the last part of a commit, so no other write can overlap it."""
    name, seen, release = connection.settings_dict["NAME"], [], base.WritersLock.release
    rows = "SELECT (SELECT count(*) FROM outbound_delivery) + (SELECT count(*) FROM games_pulse)"

    def look_and_release(lock):
        seen.append((is_locked(f"{name}.write-lock"), *read(name, rows)))
        release(lock)

    with monkeypatch.context() as patch:
        patch.setattr(base.WritersLock, "release", look_and_release)
        write()
    assert (seen, is_locked(f"{name}.write-lock")) == ([(True, 1)], False)


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_waiter_gives_up_and_a_killed_holder_frees_the_lock(
    transactional_db, monkeypatch, start, write
):
    holder = start(connection.settings_dict["NAME"], HOLD)
    assert holder.stdout.readline() == b"holding\n"
    monkeypatch.setattr(base, "BUSY_SECONDS", 0.05)
    with pytest.raises(OperationalError, match="database is locked"):
        write()
    assert Delivery.objects.count() == 0
    holder.kill()
    holder.wait()
    write()


def test_a_process_that_waits_goes_before_the_one_that_has_just_written(file, start):
    twice = start(file, HOLD + """run("INSERT INTO rows (who) VALUES ('again')")""")
    assert twice.stdout.readline() == b"holding\n"
    waiter = start(file, """run("INSERT INTO rows (who) VALUES ('waiter')")""")
    eventually(lambda: is_locked(f"{file}.gate-lock"))
    twice.stdin.close()
    assert (twice.wait(), waiter.wait()) == (0, 0)
    assert read(file, "SELECT who FROM rows ORDER BY rowid") == ["waiter", "again"]


def test_two_processes_that_never_rest_do_not_starve_a_third(file, start):
    for _ in range(2):
        start(file, NEVER_REST)
    eventually(lambda: read(file, "SELECT 1 FROM rows"))
    third = start(file, """for _ in range(30): run("INSERT INTO rows (who) VALUES ('third')")""")
    assert third.wait() == 0


def test_three_processes_lose_no_row_and_the_wal_stays_small(file, start):
    writers = [start(file, FILL) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0] * 3
    assert read(file, "SELECT count(*) FROM rows") == [900]
    assert read(file, "PRAGMA integrity_check") == ["ok"]
    assert Path(f"{file}-wal").stat().st_size < file.stat().st_size / 4
