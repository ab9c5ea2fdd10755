"""What the play process does with the requests that it passes on, against a stand-in site."""

import asyncio
import tempfile
from contextlib import asynccontextmanager

import httpx
import pytest

from config.tests.api import refusal
from server.play import gateway, in_flight
from server.play.application import Application
from server.play.gateway import Gateway

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}"
CHUNKED = b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n"


@asynccontextmanager
async def gateway_to(answer):
    """`answer` gets a request's head and the connection's writer."""

    async def serve(reader, writer):
        await answer(await reader.readuntil(b"\r\n\r\n"), writer)
        writer.close()

    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        async with await asyncio.start_unix_server(serve, f"{folder}/site"):
            yield Gateway(f"{folder}/site", f"{folder}/site")


def client_of(site, address="203.0.113.7"):
    app = site if isinstance(site, Application) else Application(site)
    transport = httpx.ASGITransport(app, client=(address, 1))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


def run(story):
    return asyncio.run(asyncio.wait_for(story(), 30))


def test_the_site_hears_only_the_address_and_scheme_that_play_decided():
    heads = []

    async def note(head, writer):
        heads.append(head.decode().split("\r\n"))
        writer.write(OK)

    async def story():
        claims = {"X-Forwarded-For": "192.0.2.1", "X_Forwarded_For": "192.0.2.2"}
        async with gateway_to(note) as site:
            return await client_of(site).get(
                "/api/v1/users/a%2Fb?x=%20", headers=claims | {"X-Forwarded-Proto": "https"}
            )

    answer = run(story)
    [[line, *headers]] = heads
    assert (line, answer.json()) == ("GET /api/v1/users/a%2Fb?x=%20 HTTP/1.1", {})
    assert [header for header in headers if "forwarded" in header.lower()] == [
        "x-forwarded-for: 203.0.113.7",
        "x-forwarded-proto: http",
    ]
    assert "connection" not in answer.headers


def test_a_site_that_dies_before_it_answers_is_a_503_in_the_callers_format():
    async def die(head, writer):
        writer.write(b"HTTP/1.1 2")

    async def story():
        async with gateway_to(die) as site:
            client, origin = client_of(site), {"Origin": "https://client.test"}
            return [await client.get(path, headers=origin) for path in ("/api/v1/me", "/api/games")]

    ours, dice = run(story)
    assert (refusal(ours), ours.headers["retry-after"]) == ((503, "unavailable"), "1")
    assert ours.headers["access-control-allow-origin"] == "*"
    assert (dice.status_code, list(dice.json())) == (503, ["error"])


def test_a_site_that_says_nothing_is_not_ready(monkeypatch):
    monkeypatch.setattr(gateway, "SECONDS_TO_BE_READY", 0.05)

    async def story():
        async with gateway_to(lambda head, writer: asyncio.sleep(0.5)) as site:
            return await client_of(site).get("/ready")

    assert refusal(run(story)) == (503, "unavailable")


def test_a_head_request_keeps_its_slot_until_the_site_has_finished():
    events = []

    async def work_on_after_the_headers(head, writer):
        writer.write(CHUNKED)
        await asyncio.sleep(0.05)
        events.append("finished")

    async def story():
        async with gateway_to(work_on_after_the_headers) as site:
            events.append((await client_of(site).head("/api/v1/me/export")).status_code)

    run(story)
    assert events == ["finished", 200]


def relayed(site, send):
    scope = {"method": "GET", "path": "/", "raw_path": b"/", "query_string": b"", "headers": []}

    async def receive():
        return {"body": b""}

    return site(scope | {"client": None, "scheme": "http"}, receive, send)


def test_an_answer_that_breaks_off_never_passes_for_a_whole_one():
    sent = []

    async def break_off(head, writer):
        writer.write(CHUNKED + b"2\r\n[1\r\n")

    async def send(message):
        sent.append(message)

    async def story():
        async with gateway_to(break_off) as site:
            await relayed(site, send)

    run(story)
    assert sent[-1] == {"type": "http.response.body", "body": b"[1", "more_body": True}


def test_a_long_answer_is_read_no_faster_than_the_client_takes_it():
    chunk, written, taken, ahead = b"10000\r\n" + b"x" * 0x10000 + b"\r\n", [0], [0], []

    async def write_64_megabytes(head, writer):
        writer.write(CHUNKED)
        for _ in range(1024):
            writer.write(chunk)
            written[0] += 0x10000
            await writer.drain()
        writer.write(b"0\r\n\r\n")

    async def send(message):
        taken[0] += len(message.get("body", b""))
        ahead.append(written[0] - taken[0])
        for _ in range(10):
            await asyncio.sleep(0)

    async def story():
        async with gateway_to(write_64_megabytes) as site:
            await relayed(site, send)

    run(story)
    assert (taken[0], max(ahead) < 2**21) == (2**26, True)


class HeldSite:
    """Answers nothing until it is released."""

    def __init__(self):
        self.serving, self.released = [], asyncio.Event()

    async def __call__(self, scope, receive, send):
        self.serving.append(scope["path"])
        await self.released.wait()
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})


async def settle():
    for _ in range(100):
        await asyncio.sleep(0)


def test_a_caller_gets_a_quarter_of_the_threads_and_an_address_three_quarters(ana, ben, settings):
    settings.THREADS = 8

    async def story():
        client = client_of(app := Application(site := HeldSite()))
        callers = {
            "/ana": ("GET", ana.headers),
            "/ben": ("GET", ben.headers),
            "/sign-in": ("POST", {}),
            "/page": ("GET", {}),
        }
        answers = asyncio.gather(
            *(
                client.request(method, path, headers=headers)
                for path, (method, headers) in callers.items()
                for _ in range(5)
            )
        )
        await settle()
        assert sorted(site.serving) == sorted(["/ana", "/ben", "/sign-in"] * 2)
        elsewhere = asyncio.ensure_future(client_of(app, "192.0.2.1").get("/elsewhere"))
        await settle()
        assert site.serving[6:] == ["/elsewhere"]
        site.released.set()
        assert {answer.status_code for answer in [*await answers, await elsewhere]} == {204}

    run(story)


@pytest.mark.usefixtures("limits")
def test_a_request_that_finds_its_line_full_is_refused_at_once(ana, monkeypatch):
    monkeypatch.setattr(in_flight, "MAX_PENDING", 1)

    async def story():
        client = client_of(site := HeldSite())
        first = asyncio.ensure_future(client.get("/api/v1/me", headers=ana.headers))
        await settle()
        refused = await client.get("/api/v1/me", headers=ana.headers)
        site.released.set()
        return (await first).status_code, refusal(refused), refused.headers["retry-after"]

    assert run(story) == (204, (429, "rate_limited"), "1")


def test_a_request_whose_client_has_gone_while_it_waited_is_dropped(settings):
    settings.THREADS = 4

    async def story():
        client = client_of(app := Application(site := HeldSite()))
        first = asyncio.ensure_future(client.get("/first"))
        await settle()
        heard = iter([{"type": "http.request"}, {"type": "http.disconnect"}])

        async def receive():
            return next(heard)

        scope = {"type": "http", "method": "GET", "path": "/gone", "headers": []}
        await app(scope | {"client": ("203.0.113.7", 1)}, receive, None)
        site.released.set()
        await asyncio.gather(first, client.get("/last"))
        return site.serving

    assert run(story) == ["/first", "/last"]
