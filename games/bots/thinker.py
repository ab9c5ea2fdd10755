"""Runs searches in a process of low priority, so that they share no interpreter with anybody.

Questions and answers are lines of JSON. The process ends with its input, and so with its parent.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from games.bots import search
from games.rules import Action, registry, wire
from games.rules.engine import Match

PATIENCE_SECONDS = 20
"""By the wall clock: the process may have to start, and gives way to all other work."""


class NoAnswer(Exception):
    """The rules raised or hung in the search, or the machine had no time for it."""


class Thinker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        atexit.register(self.close)

    def answer(self, question: search.Question) -> Action:
        """What `search.answer` gives, one question at a time."""
        guess, seat, seed = question
        if len(actions := guess.legal_actions(seat)) == 1:
            return actions[0].canonical()
        game = guess.game
        modules = [module.__name__ for module in registry.modules_of(game.kind)]
        asked = json.dumps([modules, game.kind, game.version, guess.dump(), seat, seed])
        with self._lock:
            if not (line := self._exchange(asked.encode() + b"\n")):
                self.close()
                raise NoAnswer(f"The search of {game.kind} gave no move.")
        return wire.parse_action(game, json.loads(line))

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.communicate()

    def _exchange(self, line: bytes) -> bytes:
        if self._process is None or self._process.poll() is not None:
            self.close()
            path = [str(Path(__file__).parents[2]), *sys.path]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "games.bots.thinker"],
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(path)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        process = self._process
        assert process.stdin
        assert process.stdout
        watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            process.stdin.write(line)
            process.stdin.flush()
            return process.stdout.readline()
        except OSError:
            return b""
        finally:
            watchdog.cancel()


def main() -> None:
    # What a game prints must not pass for an answer.
    answers, sys.stdout = sys.stdout, sys.stderr
    if hasattr(os, "nice"):
        os.nice(5)
    for line in sys.stdin:
        modules, kind, version, stored, seat, seed = json.loads(line)
        for module in modules:
            registry.register_module(module)
        guess = Match.load(registry.get(kind, version), stored)
        action = search.answer(search.Question(guess, seat, seed))
        print(json.dumps(wire.dump(action)), file=answers, flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()
