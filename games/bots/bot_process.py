"""A bot's file in a process of its own, with a time limit.

The process starts afresh, so its memory holds nothing but what it is sent. That guards against
mistakes, and not against malice: it has all of its user's rights.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from games.bots import bot_host
from games.bots.files import BadBot

LOAD_SECONDS = 20
MAX_REPLY_BYTES = 64 * 1024


class Fault(Exception):
    """The bot gave no action. The text says why, in one line."""


class BotProcess:
    """Plays one seat of one game at a time. After a fault, the next game gets a new process."""

    def __init__(self, path: Path, seconds: float, load_seconds: float = LOAD_SECONDS) -> None:
        """Raises BadBot if there is no such file, or it has no `choose`."""
        self.path, self.seconds, self.load_seconds = path, seconds, load_seconds
        self._process: subprocess.Popen[bytes] | None = None
        self.load_fault = ""
        self._start()

    @contextmanager
    def game(self, seed: int) -> Iterator[None]:
        """Begins a game, with `random` and `numpy.random` seeded."""
        # A file that failed to load is not tried again, since that may take long each time.
        if not self._process and not self.load_fault:
            self._start()
        self._send(b"%d" % seed)
        yield
        if self._process:
            self._send(b"")
            with suppress(Fault):
                if self._receive(self.seconds) != {"ended": 0}:
                    self.close()

    def choose(self, game: bytes) -> tuple[object, float]:
        """What the bot returns for a game's JSON, and the seconds that it took. Raises Fault."""
        if self.load_fault:
            raise Fault(self.load_fault)
        self._send(game)
        reply = self._receive(self.seconds)
        if "action" in reply:
            return reply["action"], reply["seconds"]
        self.close()
        raise Fault(reply.get("fault") or f"It ended its process, with status {reply['ended']}")

    def close(self) -> None:
        if self._process:
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter.
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._connection.close()
            self._process = None

    def _start(self) -> None:
        self._connection, theirs = Pipe()
        path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        arguments = (theirs.fileno(), self.path, self.seconds, self.load_seconds)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", bot_host.__name__, *map(str, arguments)],
                # A fixed hash seed makes the order of a set of strings repeat.
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(filter(None, path)), "PYTHONHASHSEED": "0"},
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        try:
            reply = self._receive(self.load_seconds)
        except Fault as fault:
            reply = {"fault": f"{self.path} could not be loaded. {fault}"}
        if reply:
            self.close()
            if not reply.get("is_a_bot", True):
                raise BadBot(reply["fault"])
            self.load_fault = reply["fault"]

    def _send(self, message: bytes) -> None:
        with suppress(OSError):  # The process has gone, which the next `_receive` reports.
            self._connection.send_bytes(message)

    def _receive(self, seconds: float) -> dict[str, Any]:
        try:
            if self._connection.poll(seconds + bot_host.GRACE_SECONDS):
                return dict(json.loads(self._connection.recv_bytes(MAX_REPLY_BYTES)))
            fault = f"It took more than {seconds:g} s"
        except (EOFError, ConnectionError):
            fault = "It ended its process"
        except (OSError, RecursionError):
            fault = "What it returned is too large"
        self.close()
        raise Fault(fault)
