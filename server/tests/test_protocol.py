"""The limits on each part of a request, over a real connection to a small application."""

import asyncio
import re
import socket
import threading
from contextlib import suppress

import pytest
import uvicorn

from config.tests.sockets import Socket
from server.play import protocol
from server.play.asgi import read_body

CHUNKED = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
LAST = b"GET /last HTTP/1.1\r\nConnection: close\r\n\r\n"


async def echo(scope, receive, send):
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        while (await receive())["type"] == "websocket.receive":
            await send({"type": "websocket.send", "text": "{}"})
    elif (body := await read_body(scope, receive)) is not None:
        await asyncio.sleep(0)
        said = b"<%s %s>%r" % (scope["raw_path"], body, scope["headers"])
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": said})


@pytest.fixture(scope="module")
def address():
    kinds = {"http": protocol.BoundedProtocol, "ws": protocol.BoundedSocket}
    server = uvicorn.Server(uvicorn.Config(echo, lifespan="off", log_config=None, **kinds))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield listener.getsockname()
        server.should_exit = True
        thread.join()


def exchange(address, data):
    """All that the server says until it hangs up."""

    def write():
        with suppress(OSError):
            link.sendall(data)

    heard = b""
    with socket.create_connection(address, 8) as link, suppress(ConnectionResetError):
        threading.Thread(target=write).start()
        while more := link.recv(65536):
            heard += more
    return heard


@pytest.mark.parametrize(
    "start",
    [b"GET /", b"GET / HTTP/1.1\r\nA: ", CHUNKED + b"1;a=", CHUNKED + b"0\r\nA: ", CHUNKED],
    ids=["line", "header", "extension", "trailer", "chunk size"],
)
def test_every_part_of_a_request_has_a_size(address, start):
    assert b"at most 65536 bytes" in exchange(address, start + b"0" * 70_000)


@pytest.mark.parametrize("start", [b"\r\n", b"GET /", CHUNKED + b"1;a", CHUNKED + b"0\r\nA: b\r\n"])
def test_every_part_of_a_request_has_a_time(address, monkeypatch, start):
    monkeypatch.setattr(protocol, "BODY_SECONDS", 0.2)
    assert exchange(address, b"GET / HTTP/1.1\r\n\r\n" + start).count(b"200 OK") == 1


def test_a_trailer_is_no_header(address):
    heard = exchange(address, CHUNKED + b"1\r\nx\r\n0\r\nX-Forwarded-For: a\r\n\r\n" + LAST)
    assert (b"</ x>" in heard, b"forwarded" in heard) == (True, False)


def test_pipelined_requests_are_all_answered_in_order(address):
    shapes = [
        b"GET /%d HTTP/1.1\r\nPadding: " + b"x" * 900 + b"\r\n\r\n",
        b"POST /%d HTTP/1.1\r\nContent-Length: 5\r\n\r\na\r\n\r\n",
        CHUNKED.replace(b"/ ", b"/%d ") + b"1\r\na\r\n0\r\n\r\n",
    ]
    heard = exchange(address, b"".join(shapes[n % 3] % n for n in range(3000)) + b"nonsense\r\n")
    assert re.findall(rb"</(\d+) ", heard) == [b"%d" % n for n in range(3000)]
    assert heard.count(b"HTTP/1.1 400") == 1


def test_a_message_in_fragments_has_a_time(address, monkeypatch):
    monkeypatch.setattr(protocol, "BODY_SECONDS", 0.5)
    with Socket(f"http://127.0.0.1:{address[1]}") as client:
        client.link.send(["{", "}"])
        assert client.receive() == {}
        client.link.socket.sendall(b"\x01\x81\0\0\0\0{")
        assert client.close_code() == 1008
