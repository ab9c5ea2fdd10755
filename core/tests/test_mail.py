"""Letters, sent to a real mail server on loopback."""

import socket
import threading

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError, call_command

from config.tests.api import Api
from config.tests.servers import eventually
from core.jobs.registry import CONNECTIONS
from core.outbound import mail, smtp
from core.outbound.http_client import Unreachable
from core.outbound.outbox import Refused
from core.outbound.own_names import contact
from notifications.tests.stand_ins import MailServer


def send(to="ana@example.org", **options):
    mail.send(to, "Hello", "A letter.", **options)


@pytest.mark.parametrize(
    ("public", "domain"),
    [
        ("https://play.example.org:8443", "play.example.org"),
        ("http://192.168.1.5", "[192.168.1.5]"),
        ("http://[fd00::1]", "[IPv6:fd00::1]"),
        ("http://nas", "[127.0.0.1]"),
    ],
)
def test_a_letter_names_the_site_and_asks_for_no_reply(mail_server, settings, public, domain):
    settings.PUBLIC_URL = public
    send()
    [letter] = mail_server.letters
    assert mail_server.greetings == [domain]
    assert dict(letter.raw_items())["Message-ID"].endswith(f"@{domain}>")
    assert letter["Auto-Submitted"] == "auto-generated"


@pytest.mark.parametrize(("code", "outcome"), [(550, Refused), (451, Unreachable)])
def test_only_a_5xx_is_final_and_its_words_name_nobody(mail_server, code, outcome):
    mail_server.answer = f"{code}-<Ana@example.org>: ana is full\r\n{code} of http://x/#token=1.2"
    with pytest.raises(outcome) as failure:
        send()
    words = "[hidden] [hidden] is full of [hidden]"
    assert str(failure.value) == f"The mail server answered: {code} {words}"


def test_doctor_gives_the_servers_words(db, mail_server, capsys):
    with pytest.raises(CommandError, match="Mail"):
        call_command("doctor", "--mail-to", "nobody@example.org")
    assert "Error: The mail server answered: 550 No such user\n" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("missing", ["PLAIN", "LOGIN"])
def test_a_password_may_hold_any_letter(mail_server, settings, missing):
    def check(server, session, envelope, method, given):
        return AuthResult(success=given == ("jörg".encode(), "grün".encode()), handled=False)

    strict = MailServer(
        authenticator=check, auth_require_tls=False, auth_exclude_mechanism=[missing]
    )
    settings.EMAIL_PORT, settings.EMAIL_HOST_USER = strict.port, "jörg"
    try:
        settings.EMAIL_HOST_PASSWORD = "grün"
        send()
        settings.EMAIL_HOST_PASSWORD = "grÿn"
        with pytest.raises(Refused, match="535"):
            send()
    finally:
        strict.stop()
    assert len(strict.letters) == 1


def test_the_acknowledgement_may_take_longer_than_any_other_step(
    mail_server, settings, monkeypatch
):
    settings.EMAIL_TIMEOUT = 0.5
    monkeypatch.setattr(smtp._Connection, "reply_seconds", 0.5)
    threading.Timer(1, mail_server.released.set).start()
    send("slow@example.org")
    assert len(mail_server.letters) == 1


def test_a_letter_that_is_given_up_is_not_sent_after_all(mail_server, settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings.EMAIL_PORT = listener.getsockname()[1]
        with pytest.raises(Unreachable, match="did not answer in time"):
            send(seconds=0.1)
        with listener.accept()[0] as line:
            line.sendall(b"220 Here at last\r\n")
            assert line.recv(100) == b""


def test_hanging_letters_delay_neither_another_nor_the_workers_stop(site, mail_server):
    server = site.serve(EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}", PARLOUR_THROTTLE="off")
    anyone = Api(server.url)
    slow = [f"slow{number}" for number in range(CONNECTIONS + 2)]
    make = f"for n in {[*slow, 'ana']}: User.objects.create(username=n, email=n + '@example.org')"
    assert site.run("shell", "-c", make).returncode == 0
    for names in (slow, ["ana"]):
        expected = len(mail_server.letters) + len(names)
        for name in names:
            anyone.send_json("/auth/password-reset", 204, email=f"{name}@example.org")
        eventually(lambda: len(mail_server.letters) == expected)  # noqa: B023
    server.process.terminate()
    server.process.wait(60)
    # A worker that had to be killed would have left them claimed.
    left = "print(list(Delivery.objects.values_list('sending', flat=True)))"
    assert site.run("shell", "-v0", "-c", left).stdout == f"{[False] * len(slow)}\n"


@pytest.mark.parametrize(
    ("names", "host", "proxies", "url"),
    [
        ([], "127.0.0.1", 0, "http://127.0.0.1:8000"),
        (["*"], "0.0.0.0", 0, "http://127.0.0.1:8000"),
        ([], "192.168.1.5", 0, "http://192.168.1.5:8000"),
        ([], "fd00::1", 0, "http://[fd00::1]:8000"),
        (["localhost", "[::1]", ".tunnel.example", "a.lan", "b.lan"], "::", 0, "http://a.lan:8000"),
        (["play.example.org"], "0.0.0.0", 1, "https://play.example.org"),
        (["play.example.org"], "127.0.0.1", 0, "https://play.example.org"),
    ],
)
def test_without_a_public_url_links_use_the_best_name(settings, names, host, proxies, url):
    settings.NAMED_HOSTS, settings.HOST, settings.NUM_PROXIES = names, host, proxies
    assert mail.link("/account") == f"{url}/account"


@pytest.mark.parametrize(
    ("public", "sender", "given"),
    [
        ("https://play.example.org", "parlour@localhost", "https://play.example.org"),
        ("https://nas.local", "Parlour <club@example.org>", "mailto:club@example.org"),
        ("https://192.168.1.5", "parlour@192.168.1.5", "mailto:parlour@example.com"),
        ("", "parlour@localhost", "mailto:parlour@example.com"),
    ],
)
def test_push_services_are_given_a_contact_at_a_public_domain(settings, public, sender, given):
    settings.PUBLIC_URL, settings.DEFAULT_FROM_EMAIL = public, sender
    assert contact() == given
