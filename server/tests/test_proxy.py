"""Runs the nginx configuration that docs/deployment.md shows."""

import re
import shutil
import socket
import ssl
import subprocess

import httpx
import pytest

from config.tests.postgres import free_port
from config.tests.servers import Process, eventually
from config.tests.sockets import Socket
from config.tests.walks import ROOT

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not NGINX or not shutil.which("openssl"), reason="needs nginx")


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start_nginx(site, port, upstream):
    folder = site.folder
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem"
    subprocess.run(
        [*certify.split(), "-out", "fullchain.pem"], cwd=folder, check=True, capture_output=True
    )
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[
        1
    ]
    for shown, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "/var/log/nginx": str(folder),
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "/etc/letsencrypt/live/play.example.org": str(folder),
    }.items():
        assert shown in block
        block = block.replace(shown, ours)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}"
        f"http {{ access_log off; {scratch} {block} }}"
    )
    site.processes.append(
        Process([NGINX, "-p", folder, "-c", "nginx.conf"], site.env, folder / "nginx.log")
    )
    eventually(lambda: accepts(port))
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


def test_the_manuals_proxy_serves_tls_streams_sockets_and_the_admin(site):
    port = free_port()
    public = f"https://localhost:{port}"
    limits = {"PARLOUR_THROTTLE": "on", "PARLOUR_RATE_SIGN_UP": "1/day"}
    limits["CORS_ALLOWED_ORIGINS"] = "https://client.test"
    trust = start_nginx(site, port, site.serve(PUBLIC_URL=public, **limits).port)

    def browser(address):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=public, transport=transport, timeout=30, trust_env=False)

    ana = browser("127.0.0.1")
    token = ana.post("/api/v1/auth/guest").json()["access"]
    ana.headers["Authorization"] = f"Bearer {token}"
    assert (
        ana.post("/api/v1/auth/guest", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 429
    )
    owner, stranger = browser("127.0.0.2"), browser("127.0.0.3")
    login = {"username": "ben", "password": "a long phrase"}
    assert owner.post("/api/v1/auth/register", json=login).status_code == 201
    for _ in range(10):
        stranger.post("/api/v1/auth/login", json=login | {"password": "a guess"})
    claim = {"X-Forwarded-For": "127.0.0.2"}
    assert stranger.post("/api/v1/auth/login", json=login, headers=claim).status_code == 429
    assert owner.post("/api/v1/auth/login", json=login).status_code == 200

    with ana.stream("GET", "/api/v1/me/stream") as stream:
        invite = ana.post("/api/v1/invites", json={"kind": "pig", "open_seats": 1}).json()
        assert f"{public}/invites/{invite['id']}" in next(
            x for x in stream.iter_lines() if "data" in x
        )

    with Socket(public, ssl=trust, origin=public) as line:
        line.ok("hello", token=token)
        assert line.notice()["invite"]["url"] == f"{public}/invites/{invite['id']}"
        game = ana.post("/api/v1/games", json={"kind": "yahtzee"}).json()["id"]
        line.ok("watch", game=game)
        line.ok("move", game=game, action={"type": "roll"})
        assert line.entry()["game"]["seq"] == 1

    ana.get("/admin/login/")
    form = {"csrfmiddlewaretoken": ana.cookies["csrftoken"], "username": "x", "password": "y"}
    assert (
        "correct username" in ana.post("/admin/login/", data=form, headers={"Origin": public}).text
    )


def test_the_manuals_proxy_logs_no_token_while_the_server_is_down(site):
    port = free_port()
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        trust = start_nginx(site, port, down.getsockname()[1])
        page = f"https://localhost:{port}/games/1?token=lobby-secret"
        answer = httpx.get(page, headers={"Referer": page}, verify=trust, trust_env=False)
    assert answer.status_code == 502
    eventually(lambda: "/games/1 502" in (site.folder / "parlour.log").read_text())
    assert not any("lobby-secret" in log.read_text() for log in site.folder.glob("*.log"))
