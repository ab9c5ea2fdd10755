import pytest

from server.play.proxies import resolve_client

CLIENT, FORGED, PROXY = "203.0.113.7", "192.0.2.66", "10.0.0.2"


def resolved(peer, *forwarded, proto=""):
    headers = [(b"x-forwarded-for", line.encode()) for line in forwarded]
    scope = {"client": (peer, 4711), "scheme": "http"}
    scope["headers"] = [*headers, (b"x-forwarded-proto", proto.encode())]
    resolve_client(scope)
    return f"{scope['scheme']} {scope['client'][0]}"


@pytest.mark.parametrize("loopback", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_a_peer_on_loopback_is_believed_for_one_hop_by_default(loopback):
    assert resolved(loopback, f"{FORGED}, {CLIENT}", proto="https") == f"https {CLIENT}"
    assert resolved(loopback, FORGED, CLIENT) == f"http {CLIENT}"


def test_no_other_peer_is_believed_by_default():
    assert resolved(f"::ffff:{CLIENT}", FORGED, proto="https") == f"http {CLIENT}"


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, PROXY), (2, CLIENT)])
def test_num_proxies_says_how_many_hops_are_believed(settings, proxies, address):
    settings.NUM_PROXIES = proxies
    assert resolved("127.0.0.1", f"{FORGED},{CLIENT}, {PROXY}") == f"http {address}"


@pytest.mark.parametrize(
    ("written", "address"),
    [
        (f"{CLIENT}:50123", CLIENT),
        ("[2001:DB8::1]:50123", "2001:db8::"),
        ("2001:db8:0:7:a:b:c:d%eth0", "2001:db8:0:7::"),
        ("unknown", "127.0.0.1"),
        ("[", "127.0.0.1"),
        ("", "127.0.0.1"),
    ],
)
def test_an_address_is_read_however_the_proxy_writes_it(written, address):
    assert resolved("127.0.0.1", written) == f"http {address}"
