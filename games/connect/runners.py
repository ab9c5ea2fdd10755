"""Runs the bot's file for many games at once, each in a process of its own."""

import asyncio
import json
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from games.bots.bot_process import BotProcess, Fault
from games.bots.files import BadBot
from games.connect.client import Json

MAX_PROCESSES = 32
# More than the cores, so that a loop holds up no other game. Not many more, since the time limit
# goes by the wall clock.
MAX_THINKING = min(4 * (os.cpu_count() or 1), MAX_PROCESSES)


class Runner:
    """A bot's process, which keeps the file's globals for as long as it is asked about one game."""

    def __init__(self, path: Path, seconds: float) -> None:
        self.process = BotProcess(path, seconds)
        self.game: str | None = None
        self._playing = ExitStack()

    def choose(self, game: Json) -> object:
        if self.game != game["id"]:
            self._playing.close()
            self._playing.enter_context(self.process.game(secrets.randbits(32)))
            self.game = game["id"]
        return self.process.choose(json.dumps(game).encode())[0]


class Runners:
    def __init__(self, path: Path, seconds: float) -> None:
        """Raises BadBot if the file cannot play."""
        self.path, self.seconds = path, seconds
        first = Runner(path, seconds)
        if first.process.load_fault:
            raise BadBot(first.process.load_fault)
        self._all = {first}
        self._idle = [first]
        """The one that has waited longest comes first."""
        self._busy = 0
        self._room = asyncio.Semaphore(MAX_THINKING)
        self._threads = ThreadPoolExecutor(MAX_THINKING)

    async def choose(self, game: Json) -> object:
        """What the bot returns. Raises Fault."""
        run = asyncio.get_running_loop().run_in_executor
        async with self._room:
            runner = self._take(game["id"])
            self._busy += 1
            try:
                runner = runner or await run(self._threads, self._new_runner)
                action = await run(self._threads, runner.choose, game)
            except Fault:
                self._all.discard(runner)
                raise
            finally:
                self._busy -= 1
            self._idle.append(runner)
            return action

    def release(self, game: str) -> None:
        for runner in self._idle:
            if runner.game == game:
                runner.game = None

    def close(self) -> None:
        for runner in list(self._all):
            runner.process.close()

    def _take(self, game: str) -> Runner | None:
        """The game's own, or a free one, or at the limit another game's."""
        fitting = [runner for key in (game, None) for runner in self._idle if runner.game == key]
        if not fitting and len(self._idle) + self._busy < MAX_PROCESSES:
            return None
        runner = (fitting or self._idle)[0]
        self._idle.remove(runner)
        return runner

    def _new_runner(self) -> Runner:
        try:
            runner = Runner(self.path, self.seconds)
        except BadBot as error:  # The file has been moved or edited since the start.
            raise Fault(str(error)) from None
        self._all.add(runner)
        return runner
