"""Settings as people really write them, and machines as they really are."""

import os
import re
import resource
import runpy
import socket
import ssl
import subprocess
from urllib.parse import quote

import pytest
import redis
from aiosmtpd.controller import Controller
from django.core import mail
from django.core.cache.backends.redis import RedisCache
from django.test import Client

from config.environment import ROOT, SettingError
from config.tests.postgres import free_port
from config.tests.servers import MANAGE
from core.outbound.mail import is_on, send
from server.ops import checks
from server.play import process
from server.tests.test_serve import one_line


@pytest.fixture
def read(monkeypatch):
    def settings_from(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(ROOT / "config/settings.py")

    return settings_from


@pytest.mark.parametrize("spell", [str, lambda password: quote(password, safe="")])
@pytest.mark.parametrize("password", [*(f"12{sign}b" for sign in "/?#;,@:+[é"), "a@b/c?d=e#f"])
def test_a_password_in_a_url_may_hold_any_sign(read, password, spell):
    login = f"me:{spell(password)}@there"
    got = read(
        DATABASE_URL=f"postgres://{login}/db?application_name=a@b",
        EMAIL_URL=f"smtp+tls://{login}:587",
        CACHE_URL=f"redis://{login}/0",
    )
    database = got["DATABASES"]["default"]
    assert (database["HOST"], database["PASSWORD"], database["NAME"]) == ("there", password, "db")
    assert (got["EMAIL_HOST"], got["EMAIL_HOST_PASSWORD"]) == ("there", password)
    [server] = RedisCache(got["CACHES"]["default"]["LOCATION"], {})._servers
    cache = redis.connection.parse_url(server)
    assert (cache["host"], cache["password"]) == ("there", password)


def test_letters_are_printed_only_when_that_is_asked_for(read, settings, capsys):
    for url, printed in [("", False), ("consolemail://", True)]:
        settings.EMAIL_BACKEND = read(EMAIL_URL=url)["EMAIL_BACKEND"]
        send("ana@example.org", "Reset", "#token=secret")
        assert (is_on(), "secret" in "".join(capsys.readouterr())) == (printed, printed)


def test_smtps_on_465_speaks_tls_from_the_start(read, tmp_path, monkeypatch):
    assert read(EMAIL_URL="smtps://localhost:587")["EMAIL_USE_TLS"]
    got = read(EMAIL_URL="smtps://localhost:465")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    server = Controller(object(), "127.0.0.1", free_port(), ssl_context=tls)
    server.start()
    try:
        how = {"use_tls": got["EMAIL_USE_TLS"], "use_ssl": got.get("EMAIL_USE_SSL"), "timeout": 5}
        line = mail.get_connection(got["EMAIL_BACKEND"], host="localhost", port=server.port, **how)
        assert mail.send_mail("Hello", "", "a@example.org", ["b@example.org"], connection=line) == 1
    finally:
        server.stop()


@pytest.mark.parametrize(
    ("typed", "sent"),
    [("Würfel.example", "xn--wrfel-kva.example"), ("spaß.example", "xn--spa-7ka.example")],
)
def test_an_international_domain_is_spelled_as_browsers_send_it(read, typed, sent):
    got = read(PUBLIC_URL=f"https://{typed}:8443/", ALLOWED_HOSTS=f".{typed}")
    assert got["CSRF_TRUSTED_ORIGINS"] == [f"https://{sent}:8443"]
    assert got["ALLOWED_HOSTS"][-2:] == [f".{sent}", sent]


@pytest.mark.parametrize(
    ("name", "value"), [("PUBLIC_URL", "http://a_b"), ("ALLOWED_HOSTS", "a_b")]
)
def test_a_name_that_could_never_match_is_refused(read, name, value):
    with pytest.raises(SettingError, match=f"{name}: a host name"):
        read(**{name: value})


@pytest.mark.parametrize(
    ("public", "said"), [("", ["Links in mail lead to http://a.lan:8000."]), ("http://b.lan", [])]
)
def test_links_that_are_guessed_are_warned_of(db, settings, public, said):
    settings.EMAIL_BACKEND = "core.outbound.smtp.EmailBackend"
    settings.HOST, settings.NAMED_HOSTS, settings.PUBLIC_URL = "0.0.0.0", ["a.lan"], public
    assert [f.msg for f in checks.run(checks.SETTINGS) if "PUBLIC_URL" in f.hint] == said


def test_serve_prints_that_warning(site):
    server = site.serve(HOST="0.0.0.0", EMAIL_URL="smtp://127.0.0.1:1")
    assert server.url
    assert re.search("^Warning: .*PUBLIC_URL", server.output, re.MULTILINE)


def test_a_form_refused_behind_a_tunnel_names_the_setting(db):
    browser = Client(enforce_csrf_checks=True)
    answer = browser.post("/admin/login/", headers={"Origin": "https://testserver"})
    assert (answer.status_code, "PUBLIC_URL" in answer.text) == (403, True)


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_two_colons_take_both_families():
    with process.listen("::", 0) as listener:
        assert not listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()


def test_the_limit_on_open_files_rises_where_the_hard_limit_is_refused(monkeypatch):
    granted = []

    def as_macos_does(_, limits):
        if limits[0] > 10_240:
            raise ValueError
        granted.append(limits[0])

    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, 2**63 - 1))
    monkeypatch.setattr(resource, "setrlimit", as_macos_does)
    process.raise_open_file_limit()
    assert granted == [10_240]


@pytest.mark.slow
def test_a_read_only_data_folder_gets_one_line(site):
    (data := site.folder / "data").mkdir(exist_ok=True)
    data.chmod(0o500)
    # Root may write anywhere, unless it gives that up.
    plain_user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    env = site.env | {"SECRET_KEY": "0123456789abcdef" * 2}
    ran = subprocess.run(
        [*plain_user, *MANAGE, "serve"], env=env, capture_output=True, text=True, timeout=60
    )
    assert str(data) in one_line(ran)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["createsuperuser --noinput --username ana", "cleanup", "rebuild_leaderboard"]
)
def test_a_command_works_before_the_first_serve(site, command):
    ran = site.run(*command.split())
    assert ran.returncode == 0, ran.stderr
