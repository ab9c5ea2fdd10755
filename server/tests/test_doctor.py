from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from config import __version__
from config.tests.postgres import free_port
from core.outbound.models import Delivery
from games.services import clocks


@pytest.fixture(autouse=True)
def healthy(db, settings, tmp_path):
    settings.DATA_DIR, settings.PUBLIC_URL = tmp_path, ""
    settings.THROTTLE = True
    tmp_path.chmod(0o700)
    clocks.worker_beat()


def doctor(*arguments):
    out = StringIO()
    try:
        call_command("doctor", *arguments, stdout=out)
    except CommandError as verdict:
        out.write(str(verdict))
    return out.getvalue()


def test_mail_goes_only_to_an_address_that_is_given(mail_server, settings):
    settings.PUBLIC_URL = "https://play.example.org"
    report = doctor()
    assert ("Error" in report, "Warning" in report, mail_server.letters) == (False, False, [])
    assert "not an email address" in doctor("--mail-to", "ana@example.org\nBcc: ben@example.org")
    assert "To be fixed" not in doctor("--mail-to", " ana@example.org ")
    assert [letter["To"] for letter in mail_server.letters] == ["ana@example.org"]


def test_a_test_mail_that_cannot_leave_is_an_error(mail_server, settings):
    settings.EMAIL_PORT = free_port()
    assert "did not take the letter" in doctor("--mail-to", "ana@example.org")
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert doctor("--mail-to", "ana@example.org").endswith("To be fixed: Mail.")


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"PUBLIC_URL": "https://play.example.org", "NUM_PROXIES": 0}, "Set NUM_PROXIES"),
        ({"PUBLIC_URL": "https://play.example.org", "HOST": "0.0.0.0"}, "Set NUM_PROXIES"),
        ({"EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend"}, "set PUBLIC_URL"),
        ({"NUM_PROXIES": 1, "HOST": "0.0.0.0"}, "Set HOST=127.0.0.1"),
        ({"THROTTLE": False}, "PARLOUR_THROTTLE is off"),
    ],
)
def test_settings_that_do_not_fit_get_advice(settings, changes, advice):
    assert advice not in doctor()
    for name, value in changes.items():
        setattr(settings, name, value)
    assert advice in doctor()


def test_the_data_folder_must_be_private_and_writable(tmp_path, settings):
    tmp_path.chmod(0o755)
    assert f"chmod 700 {tmp_path}" in doctor()
    settings.DATA_DIR = tmp_path / "gone"
    assert doctor().endswith("To be fixed: Data folder.")


def test_a_missing_migration_is_named_and_hides_what_needs_it():
    MigrationRecorder.Migration.objects.filter(app="sessions").delete()
    report = doctor()
    assert ("1 migrations are not applied" in report, report.count("Not checked")) == (True, 2)


def test_a_database_of_a_later_release_is_named():
    MigrationRecorder.Migration.objects.create(app="games", name="9999_from_the_future")
    assert "Error: The database is newer than Parlour" in doctor()


def test_a_silent_or_late_worker_and_failing_deliveries_show(ana):
    ana.send_json("/invites", 201, kind="pig", open_seats=1)
    with time_machine.travel(timezone.now() + timedelta(days=60)):
        assert doctor().endswith("To be fixed: Worker.")
        clocks.worker_beat()
        Delivery.objects.create(channel="mail", key="1", last_error="Refused.")
        report = doctor()
    assert "The job 'invites' is" in report
    assert "Deliveries by mail that are failing or were given up this week: 1." in report


def test_the_command_reports_services_that_are_away(site):
    done = site.run(
        "doctor",
        DATABASE_URL=f"postgres://parlour:hush@127.0.0.1:{free_port()}/parlour",
        CACHE_URL=f"redis://:hush@127.0.0.1:{free_port()}/0",
    )
    assert (done.returncode, done.stderr) == (1, "CommandError: To be fixed: Database, Redis.\n")
    assert "hush" not in done.stdout


def test_the_version_needs_no_working_settings(site):
    assert site.run("--version", PORT="none").stdout == f"Parlour {__version__}\n"
