"""The program in which a bot's file runs. `bot_process` starts it, and talks to it.

It loads the file once, and forks for each game, so every game finds the file's globals as they were
after loading. Each reply is a JSON object with `action` and `seconds`, or `fault`, or `ended`.
"""

import json
import os
import random
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from types import FrameType
from typing import NoReturn

from games.bots import files

GRACE_SECONDS = 2


class Host:
    def __init__(self, connection: Connection, path: Path, seconds: float) -> None:
        self.connection, self.path, self.seconds = connection, path, seconds

    def serve(self, load_seconds: float) -> None:
        _seed(0)
        try:
            with self.time_limit(load_seconds, "to load"):
                choose = files.load(self.path)
        except files.BadBot as error:
            self.reply(fault=str(error), is_a_bot=error.__cause__ is not None)
            return
        _seed(0)  # Again, so that numpy imports its `random` here, and not in every game.
        self.reply()
        while True:
            seed = int(self.connection.recv_bytes())
            if not (child := os.fork()):
                try:
                    _seed(seed)
                    self.play(choose)
                finally:
                    os._exit(0)
            self.reply(ended=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))

    def play(self, choose: files.Choose) -> None:
        """Answers each position of one game. An empty message ends it."""
        while game := self.connection.recv_bytes():
            began = time.perf_counter()
            try:
                with self.time_limit(self.seconds, "for a move"):
                    action = choose(json.loads(game))
            except BaseException as error:
                self.reply(fault=f"It raised {files.describe(error, self.path)}")
                return
            try:
                self.reply(action=action, seconds=time.perf_counter() - began)
            except (TypeError, ValueError, RecursionError) as error:
                self.reply(fault=f"It returned something that is not JSON: {error}")

    @contextmanager
    def time_limit(self, seconds: float, what_for: str) -> Iterator[None]:
        def give_up(number: int, frame: FrameType | None) -> NoReturn:
            # It ends the process, since a bot's `except:` would swallow an exception.
            file = str(self.path.resolve())
            lines = [n for f, n in traceback.walk_stack(frame) if f.f_code.co_filename == file]
            place = f" (line {lines[0]})" if lines else ""
            try:
                self.reply(fault=f"It took more than {seconds:g} s {what_for}{place}")
            finally:
                os._exit(0)

        signal.signal(signal.SIGALRM, give_up)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        # This one has no handler, so it also ends a loop in C that outlives the arena.
        signal.setitimer(signal.ITIMER_PROF, (seconds + 2 * GRACE_SECONDS) * (os.cpu_count() or 1))
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_PROF, 0)

    def reply(self, **fields: object) -> None:
        self.connection.send_bytes(json.dumps(fields).encode())


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


if __name__ == "__main__":
    descriptor, file, seconds, load_seconds = sys.argv[1:]
    sys.argv = [file]
    with suppress(EOFError, ConnectionError):
        Host(Connection(int(descriptor)), Path(file), float(seconds)).serve(float(load_seconds))
