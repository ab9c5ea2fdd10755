"""Every name here is answered by a fake resolver, and every call goes to our own listener."""

import socket
import ssl
import subprocess
import threading

import pytest
from rest_framework.exceptions import ValidationError

from core.outbound import address_guard
from core.outbound.http_client import Unreachable
from core.outbound.outbox import Refused
from notifications.tests.stand_ins import Receiver

PUBLIC = "93.184.216.34"


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """Names, and the addresses that they resolve to."""
    known, real = {}, socket.getaddrinfo

    def resolve(host, port, *arguments, **options):
        if host not in known:
            return real(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
        return [(0, socket.SOCK_STREAM, 0, "", (address, 0)) for address in known[host]]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


@pytest.fixture
def receiver():
    listener = Receiver()
    yield listener
    listener.stop()


def refusal_of(url):
    with pytest.raises(ValidationError) as refused:
        address_guard.AddressField().run_validation(url)
    return refused.value.detail[0].removeprefix("This cannot be called: ")


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.0.1",
        "100.64.0.1",
        "192.0.0.9",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "fe80::1",
        "fc00::1",
        "fec0::1",
        "ff0e::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:a00:1::",
        "2001::1",
    ],
)
def test_one_private_address_among_public_ones_refuses_the_name(dns, address):
    dns["push.example"] = [PUBLIC, address]
    assert refusal_of("https://push.example/x") == "its host is not on the public internet."


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"])
def test_a_public_name_is_accepted(dns, address):
    dns["push.example"] = [address]
    assert (
        address_guard.AddressField().run_validation(" HTTPS://Push.Example/x ")
        == "HTTPS://Push.Example/x"
    )


@pytest.mark.parametrize(
    ("url", "why"),
    [
        ("http://push.example/", "it does not start with https:// and a host."),
        ("https:///x", "it does not start with https:// and a host."),
        ("https://[::1/", "it is not a URL."),
        ("https://xn--/", "it is not a URL."),
        ("https://push.example:70000/", "its port is out of range."),
        ("https://unknown.example/", "its host was not found."),
        ("https://2130706433/", "its host is not on the public internet."),
        ("https://push.example@127.0.0.1/", "its host is not on the public internet."),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(url, why):
    assert refusal_of(url) == why


def test_a_name_that_turns_private_is_refused_at_the_send(dns, receiver):
    url = f"https://push.example:{receiver.port}/"
    dns["push.example"] = [PUBLIC]
    address_guard.AddressField().run_validation(url)
    dns["push.example"] = ["127.0.0.1"]
    with pytest.raises(Refused):
        address_guard.post(url, b"", {}, seconds=5)


def test_the_call_goes_to_the_checked_address_under_the_hosts_name(
    dns, settings, tmp_path, monkeypatch
):
    pem = tmp_path / "push.pem"
    subprocess.run(
        f"openssl req -x509 -newkey ed25519 -nodes -subj /CN=x -keyout {pem} -out {pem} "
        "-addext subjectAltName=DNS:push.example".split(),
        check=True,
        capture_output=True,
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    receiver = Receiver(tls)
    monkeypatch.setattr(address_guard, "trust", lambda: ssl.create_default_context(cafile=pem))
    settings.OUTBOUND_HOSTS = ["push.example", "other.example"]
    dns["push.example"] = dns["other.example"] = ["127.0.0.1"]
    assert (
        address_guard.post(f"https://push.example:{receiver.port}/", b"news", {}, seconds=5).status
        == 201
    )
    with pytest.raises(Unreachable):
        address_guard.post(f"https://other.example:{receiver.port}/", b"news", {}, seconds=5)
    receiver.stop()
    [(headers, body)] = receiver.calls
    assert (headers["Host"], body) == (f"push.example:{receiver.port}", b"news")


def test_a_redirect_is_not_followed(settings, receiver):
    settings.OUTBOUND_HOSTS, receiver.status = ["127.0.0.1"], 307
    assert (address_guard.post(receiver.url, b"x", {}, seconds=5).status, len(receiver.calls)) == (
        307,
        1,
    )


def test_a_receiver_that_drips_is_given_up(settings):
    settings.OUTBOUND_HOSTS, done = ["127.0.0.1"], threading.Event()

    def drip():
        with listener.accept()[0] as line:
            line.sendall(b"HTTP/1.1 200 OK\r\n")
            while not done.wait(0.05):
                line.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        with pytest.raises(Unreachable, match="did not answer in time"):
            address_guard.post(
                f"http://127.0.0.1:{listener.getsockname()[1]}", b"", {}, seconds=0.3
            )
        done.set()
