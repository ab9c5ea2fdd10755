"""A client of /api/v1/socket, for a real server."""

import itertools
import json
from contextlib import ExitStack

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE_SECONDS = 60


def address(url):
    return f"{url.replace('http', 'ws', 1)}/api/v1/socket"


class Socket(ExitStack):
    """Keeps what it has not been asked for yet, since replies and pushes come in any order."""

    def __init__(self, url, **options):
        super().__init__()
        self.link = self.enter_context(
            connect(address(url), proxy=None, max_queue=None, ping_interval=None, **options)
        )
        self.unread, self._ids = [], itertools.count(1)

    def send(self, kind, **fields):
        self.link.send(json.dumps({"id": (number := next(self._ids)), "type": kind, **fields}))
        return number

    def receive(self):
        return json.loads(self.link.recv(PATIENCE_SECONDS))

    def take(self, wanted):
        for index, message in enumerate(self.unread):
            if wanted(message):
                return self.unread.pop(index)
        while not wanted(message := self.receive()):
            self.unread.append(message)
        return message

    def reply(self, number):
        return self.take(lambda message: "id" in message and message["id"] == number)

    def ask(self, kind, **fields):
        return self.reply(self.send(kind, **fields))

    def ok(self, kind, **fields):
        reply = self.ask(kind, **fields)
        assert reply["type"] == "ok", reply
        return reply

    def refused(self, kind, **fields):
        return problem(self.ask(kind, **fields))

    def entry(self):
        return self.take(lambda message: message["type"] == "entry")

    def entries_to_the_end(self):
        pushes = [self.entry()]
        while not any(event["type"] == "finished" for event in pushes[-1]["entry"]["events"]):
            pushes.append(self.entry())
        return pushes

    def notice(self):
        return self.take(lambda message: message["type"] == "notice")["notice"]

    def close_code(self):
        """Reads until the server closes."""
        try:
            while True:
                self.unread.append(self.receive())
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code


def problem(reply):
    assert reply["type"] == "error", reply
    assert reply["problem"]["detail"]
    return reply["problem"]["status"], reply["problem"]["code"]
