"""The order of a socket's messages, at moments that a real client cannot choose."""

import asyncio

from core.live.feeds import Feed, Listener
from core.live.wakeups import WakeUp
from server.play.outflow import Outflow


class Told(Feed):
    """Has one message, its own topic, and runs `meanwhile` as it is asked for it."""

    def __init__(self, out, topic, meanwhile=lambda: None):
        super().__init__(Listener(None, "", woken=out), topic)
        self.hints, self.behind, self.meanwhile = [WakeUp("game", topic, [])], False, meanwhile

    def recall(self, hints):
        self.meanwhile()
        return self.topic.encode()

    def read(self, hints, *, everything):
        raise AssertionError


def written(start, on_send=lambda out, text: None):
    sent = []

    async def run():
        async def send(message):
            if "text" in message:
                on_send(out, message["text"])
                sent.append(message["text"])

        out = Outflow(send)
        start(out)
        await out.flushed()
        out.close(1000, "")
        await out.flushed()

    asyncio.run(run())
    return sent


def test_a_watch_that_starts_during_a_write_follows_its_reply():
    def on_send(out, text):
        if text == "earlier":
            out.follow(Told(out, "entry"))
            out.reply(b"watching")

    assert written(lambda out: out.reply(b"earlier"), on_send) == ["earlier", "watching", "entry"]


def test_a_reply_does_not_wait_for_every_feed():
    def start(out):
        out.follow(Told(out, "one", lambda: out.reply(b"reply")))
        out.follow(Told(out, "two"))

    assert written(start) == ["one", "reply", "two"]


def test_a_socket_that_uvicorn_has_closed_is_no_bug(caplog):
    def on_send(out, text):
        raise RuntimeError("Unexpected ASGI message 'websocket.send'")

    assert written(lambda out: out.reply(b"late"), on_send) == []
    assert caplog.records == []
