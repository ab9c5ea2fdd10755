"""Backing up, playing on and restoring; and a database that a later release has migrated."""

import re
import shutil
import sqlite3
import stat
import subprocess
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

import psycopg
import pytest
from django.contrib.auth.tokens import default_token_generator
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect as see

from accounts import tokens
from accounts.models import Session, User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, expect, play_to_the_end, refusal, start_game
from config.tests.browser import press, screen
from config.tests.postgres import PROGRAMS, Cluster
from config.tests.servers import MANAGE, Site
from core.outbound.models import Delivery
from games.models import Commitment
from invites.models import Invite
from notifications.models import PushSubscription, Webhook
from server.ops import database, recovery
from web.tests.browser.people import rolls_left

only_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="it is about SQLite's files")
FUTURE = "INSERT INTO django_migrations VALUES (9999, 'games', '9999_x', '2099-01-01')"
REDO = "Bans, deletions and password changes since the copy was made are lost, and must be redone."


def restore_in_place():
    recovery.mark(connection.cursor(), timezone.now())
    return recovery.finish_if_marked()


def live_file(site):
    return site.folder / "data/parlour.sqlite3"


def execute(site, statement):
    url = site.env["DATABASE_URL"]
    with closing(psycopg.connect(url) if url else sqlite3.connect(live_file(site))) as link:
        link.execute(statement)
        link.commit()


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def refused(done):
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def back_up(site):
    copy = site.folder / "copy"
    if url := site.env["DATABASE_URL"]:
        subprocess.run([PROGRAMS / "pg_dump", "--format=custom", f"--file={copy}", url], check=True)
    else:
        succeeded(site.run("backup", copy))
    return copy


def restore(site, copy):
    if not (url := site.env["DATABASE_URL"]):
        return succeeded(site.run("restore", copy))
    site._administer(f"DROP DATABASE {site.database} WITH (FORCE)")
    site._administer(f"CREATE DATABASE {site.database}")
    assert "Put the backup there first" in refused(site.run("restore"))
    subprocess.run([PROGRAMS / "pg_restore", "--no-owner", f"--dbname={url}", copy], check=True)
    return succeeded(site.run("restore"))


def stop(server):
    server.process.terminate()
    server.process.wait()


def test_no_token_from_before_or_after_the_copy_works(ana, anyone):
    program, pair = ana.program("play"), tokens.open_session(ana.user)
    User.objects.update(kept_session=tokens.read(tokens.AccessToken, pair.access)["session"])
    later = [str(tokens.issue(tokens.AccessToken, ana.user, epoch=n)) for n in range(1, 4)]
    restore_in_place()
    for token in (ana.token, program.token, pair.access, *later):
        assert refusal(Api(token=token).get("/me")) == (401, "invalid_token")
    expect(401, anyone.post("/auth/refresh", json={"refresh": pair.refresh}))
    again = anyone.send_json("/auth/login", username="ana", password=PASSWORD)
    assert Api(token=again["access"]).everything("/me/tokens") == []


def test_a_second_restore_of_one_copy_ends_the_tokens_issued_after_the_first(ana):
    restore_in_place()
    between = Api.of(User.objects.get())
    expect(200, between.get("/me"))
    User.objects.update(token_epoch=0)
    restore_in_place()
    expect(401, between.get("/me"))


def test_guests_keep_their_tokens(anyone):
    guest = anyone.send_json("/auth/guest", 201)
    restore_in_place()
    expect(200, Api(token=guest["access"]).get("/me"))
    anyone.send_json("/auth/refresh", refresh=guest["refresh"])


def test_a_guest_whose_token_was_rotated_since_the_copy_still_gets_in(anyone):
    refresh = anyone.send_json("/auth/guest", 201)["refresh"]
    for _ in range(3):
        refresh = anyone.send_json("/auth/refresh", refresh=refresh)["refresh"]
    Session.objects.update(generation=0)
    restore_in_place()
    assert tokens.holder_of(refresh).is_guest
    anyone.send_json("/auth/refresh", refresh=refresh)
    anyone.send_json("/auth/refresh", 401, refresh=refresh)


def test_reset_links_and_admin_sessions_end(ana, anyone, staff):
    link = f"{ana.user.pk.hex}.{default_token_generator.make_token(ana.user)}"
    assert staff.get("/admin/").status_code == 200
    restore_in_place()
    assert staff.get("/admin/").status_code == 302
    anyone.send_json("/auth/password-reset/confirm", 400, token=link, new_password="a new phrase")


def test_nothing_more_is_sent_out(ana):
    Webhook.objects.create(user=ana.user, url="http://127.0.0.1/hook")
    PushSubscription.objects.create(user=ana.user, endpoint="http://127.0.0.1/push")
    Delivery.objects.create(channel="mail", due_at=timezone.now())
    restore_in_place()
    assert Webhook.objects.get().disabled_reason == "The server was restored from a backup."
    assert (PushSubscription.objects.count(), Delivery.objects.count()) == (0, 0)


def test_no_secret_from_the_copy_decides_a_ranked_game(ana, ben):
    over, live = (start_game("yahtzee", ana, ben) for _ in range(2))
    ana.resign(over)
    invite = ana.send_json("/invites", 201, kind="pig", to=["ben"])["id"]
    ana.send_json("/commitments", 201)
    terms = {"name": "Cup", "kind": "pig", "format": "swiss", "turn_seconds": 86400}
    cup = ana.send_json("/tournaments", 201, ranked=True, **terms)["id"]
    restore_in_place()
    ana, ben = (Api.of(User.objects.get(pk=player.user.pk)) for player in (ana, ben))
    assert [ana.game(game)["unranked_reason"] for game in (over, live)] == [None, "restored"]
    assert ana.fetch(f"/tournaments/{cup}")["ranked"] is False
    assert refusal(ben.post(f"/invites/{invite}/accept")) == (409, "invite_closed")
    assert (Invite.objects.get(pk=invite).secret, Commitment.objects.count()) == ("", 0)


def test_the_steps_are_done_once_and_a_failure_leaves_them_to_do(ana, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(recovery, "_empty_outbox", lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            restore_in_place()
    assert REDO in recovery.finish_if_marked()
    assert recovery.finish_if_marked() is None


def test_back_up_play_on_and_restore(site):
    server = site.serve()
    ana, ben = Api.register(server.url, "ana"), Api.register(server.url, "ben")
    game = start_game("yahtzee", ana, ben)
    saved = expect(200, ana.move(game, "roll"))["game"]
    copy = back_up(site)
    ana.resign(game)
    for arguments in [[]] if site.postgres else [[], [copy]]:
        assert "Stop it, and try again" in refused(site.run("restore", *arguments))
    if site.postgres:
        assert "Use pg_dump" in refused(site.run("backup", copy))
        assert "Use pg_restore" in refused(site.run("restore", copy))
    assert ana.game(game)["status"] == "finished"
    stop(server)

    assert re.search(rf"(?s)restored from .* at 20\d\d-.* UTC.*{REDO}", restore(site, copy))
    server = site.serve()
    expect(401, ana.at(server.url).get("/me"))
    assert REDO not in server.output
    ana, ben = (
        Api(server.url, token=answer["access"])
        for name in ("ana", "ben")
        for answer in [Api(server.url).send_json("/auth/login", username=name, password=PASSWORD)]
    )
    now = ana.game(game)
    assert (now["state"], now["unranked_reason"]) == (saved["state"], "restored")
    beyond = ana.get(f"/games/{game}/stream?after={saved['seq'] + 1}")
    assert refusal(beyond) == (409, "past_the_end")
    assert play_to_the_end(game, ana, ben)["end_reason"] == "completed"
    assert ana.everything(f"/games/{game}/ratings") == []


@only_sqlite
def test_a_backup_copied_over_a_crashed_database_is_restored_by_the_first_start(site):
    server, copy = site.serve(), site.folder / "copy.sqlite3"
    ana = Api.register(server.url, "ana")
    guest = Api(server.url, token=Api(server.url).send_json("/auth/guest", 201)["access"])
    game = guest.send_json("/games", 201, kind="yahtzee")["id"]
    assert "Saved 1 game to" in succeeded(site.run("backup", copy))
    assert "--force" in refused(site.run("backup", copy))
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    guest.resign(game)
    # Taken while the server runs, as a crash would leave it.
    wal = Path(f"{live_file(site)}-wal")
    stale = wal.read_bytes()
    stop(server)
    wal.write_bytes(stale)
    shutil.copy(copy, live_file(site))
    server = site.serve()
    expect(401, ana.at(server.url).get("/me"))
    assert Api(server.url, token=guest.token).game(game)["status"] == "active"
    assert REDO in server.output


def users_in(file):
    with closing(sqlite3.connect(file)) as link:
        return [name for (name,) in link.execute("SELECT username FROM accounts_user")]


@pytest.fixture
def backed_up(site):
    """A backup that holds `before`, who has been renamed `after` in the live database."""
    succeeded(site.run("createsuperuser", "--noinput", "--username", "before"))
    copy = back_up(site)
    execute(site, "UPDATE accounts_user SET username = 'after'")
    return copy


@only_sqlite
def test_a_file_that_cannot_be_restored_changes_nothing(site, backed_up):
    whole, file = backed_up.read_bytes(), site.folder / "odd ?#% name"
    with closing(sqlite3.connect(backed_up)) as link:
        link.executescript(FUTURE)
    with closing(sqlite3.connect(other := site.folder / "other")) as link:
        link.execute("CREATE TABLE notes (text)")
    for content, reason in [
        (b"", "is not a Parlour database"),
        (b"shopping list " * 100, "is not a Parlour database"),
        (other.read_bytes(), "is not a Parlour database"),
        (whole[: len(whole) // 2], "is damaged"),
        (whole[:40960] + bytes(8192) + whole[49152:], "is damaged"),
        (backed_up.read_bytes(), "is newer than Parlour"),
    ]:
        file.write_bytes(content)
        assert reason in refused(site.run("restore", file))
    assert "is the live database" in refused(site.run("restore", live_file(site)))
    assert "There is no file" in refused(site.run("restore", site.folder))
    assert users_in(live_file(site)) == ["after"]
    assert list((site.folder / "data").glob("*.re*")) == []


@only_sqlite
def test_a_backup_with_no_mark_is_restored_and_the_replaced_database_is_kept(site, backed_up):
    with closing(sqlite3.connect(backed_up)) as link:
        link.executescript(f"DROP TABLE {recovery.MARK}; PRAGMA journal_mode=WAL")
    unmarked = backed_up.read_bytes()
    said = restore(site, backed_up)
    kept = re.search(r"is kept as (.*)\.\n", said)[1]
    assert REDO in said
    assert (users_in(live_file(site)), users_in(kept)) == (["before"], ["after"])
    assert backed_up.read_bytes() == unmarked
    restore(site, kept)
    assert users_in(live_file(site)) == ["after"]


@only_sqlite
def test_a_live_database_that_is_unreadable_newer_or_gone_is_replaced(site, backed_up):
    live = live_file(site)
    for spoil in (
        lambda: live.write_text("ruined " * 999),
        lambda: execute(site, FUTURE),
        live.unlink,
    ):
        spoil()
        assert REDO in restore(site, backed_up)
        assert users_in(live) == ["before"]
    assert Path(f"{live}.replaced-1").read_text() == "ruined " * 999
    assert stat.S_IMODE(live.stat().st_mode) == 0o600


KILLED_AT = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
sys.path.insert(0, os.path.dirname(sys.argv.pop(1)))
django.setup()
from unittest.mock import patch
from config.cli import main
with patch(sys.argv.pop(1), lambda *_, **__: os._exit(9)):
    main()
"""


@only_sqlite
def test_a_restore_that_is_killed_leaves_the_old_database_or_is_finished_later(site, backed_up):
    python, manage = MANAGE
    for step, user in [("backups._replace", "after"), ("recovery._retire_secrets", "before")]:
        command = [python, "-c", KILLED_AT, manage, f"server.ops.{step}", "restore", backed_up]
        assert site.start(command).process.wait() == 9
        said = succeeded(site.run("cleanup"))
        assert (users_in(live_file(site)), REDO in said) == ([user], user == "before")


def test_every_command_that_uses_the_tables_refuses_a_newer_database(site):
    succeeded(site.run("cleanup"))
    execute(site, FUTURE)
    for command in ("serve", "worker", "seed_demo", "cleanup", "migrate", "dumpdata", "restore"):
        said = refused(site.run(command))
        assert re.search(r"database is newer .* games.9999_x .* Install that release", said)
    assert "The database is newer" in site.run("doctor").stdout
    if not site.postgres:
        succeeded(site.run("backup", site.folder / "copy"))


def test_an_app_that_only_a_later_release_has_counts_as_newer():
    applied = [("games", "0001_initial"), ("clubs", "0001_initial")]
    assert database.unknown_migrations(applied) == ["clubs.0001_initial"]


@pytest.fixture(params=["sqlite", "postgresql"])
def either_site(request, tmp_path):
    with ExitStack() as stack:
        url = ""
        if request.param == "postgresql":
            if not PROGRAMS:
                pytest.skip("needs PostgreSQL")
            stack.callback((cluster := Cluster.create()).destroy)
            url = cluster.url
        yield stack.enter_context(closing(Site(tmp_path, url)))


def test_pages_left_open_across_a_restore_load_their_games_afresh(browser, either_site):
    site, server = either_site, either_site.serve()
    url, port = server.url, server.port
    session = Api(url).send_json("/auth/guest", 201)
    guest = Api(server.url, token=session["access"])
    shortened, replayed = (guest.send_json("/games", 201, kind="yahtzee")["id"] for _ in range(2))
    copy = back_up(site)
    lost = guest.send_json("/games", 201, kind="yahtzee")["id"]
    guest.move(shortened, "roll")
    guest.move(replayed, "roll")

    def open_page(game, rolls, sockets):
        page = browser.person(url, sockets=sockets, hurry=False)
        page.goto("/health")
        kept = session | {"user": session["user"] | {"guest": True}}
        page.evaluate("(kept) => localStorage['parlour.session'] = JSON.stringify(kept)", kept)
        page.goto(f"/games/{game}")
        see(rolls_left(page, rolls)).to_be_visible()
        page.evaluate("window.fromBefore = true")
        return page

    pages = [
        [open_page(game, rolls, sockets) for sockets in (True, False)]
        for game, rolls in [(shortened, 2), (replayed, 2), (lost, 3)]
    ]
    stop(server)
    restore(site, copy)
    # On another port, so that this log is as long as it was before the pages come back.
    elsewhere = site.serve()
    expect(200, Api(elsewhere.url, token=guest.token).move(replayed, "roll"))
    stop(elsewhere)
    assert site.serve(PORT=port).url == url

    for page in chain(*pages):
        page.wait_for_function("() => !window.fromBefore", timeout=90_000)
    for page in pages[0]:
        see(rolls_left(page, 3)).to_be_visible()
    press(pages[0][0], "Roll (3 left)")
    see(rolls_left(pages[0][1], 2)).to_be_visible()
    for page in pages[1]:
        see(rolls_left(page, 2)).to_be_visible()
    for page in pages[2]:
        see(page.get_by_role("main")).to_contain_text("Sign in to open this game")
    screen(pages[2][0], "game-lost-in-a-restore")
