"""Gives the mover whatever commands are waiting. On a quiet server, a batch is one move."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import OperationalError, connection

from core.api.problems import Problem
from core.i18n.choice import answering
from core.jobs.budget import Budget
from games import store
from games.services import mover
from games.services.mover import Command, Outcome
from games.services.playing import Played
from server.play.answers import with_connection
from server.site.errors import problem_of

GAMES_IN_A_BATCH = 64
MIN_MOVES_A_SECOND, MOVES_AT_ONCE = 50, 8
"""A user's rate limit is spread evenly over its window, since a burst would slow everybody."""
# Only one is played, but refusals should not each make the game wait for a batch.
COMMANDS_OF_A_GAME = 32
LOCK_MILLISECONDS = 100
LOCK_NOT_AVAILABLE = "55P03"
STALLED_SECONDS = 1

Done = Callable[[Played | Problem], object]


class Waiting(NamedTuple):
    command: Command
    done: Done


class MoveQueue:
    """Lives on the event loop. One game's commands are decided in the order that they came."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "moves")
        self._locking_threads = ThreadPoolExecutor(2, "locked moves")
        self._cache = store.GameCache()
        self._waiting: dict[UUID, deque[Waiting]] = {}
        self._awaiting_lock: dict[UUID, deque[Waiting]] = {}
        """Games whose first command is being made under a lock, on another thread."""
        self._batch_began: float | None = None
        self._draining: asyncio.Task[None] | None = None
        count, seconds = settings.RATES["user"]
        self._pace = Budget(share=max(MIN_MOVES_A_SECOND, count / seconds), burst=MOVES_AT_ONCE - 1)
        self._alarm: asyncio.TimerHandle | None = None

    def is_stalled(self) -> bool:
        began = self._batch_began
        return began is not None and time.monotonic() - began > STALLED_SECONDS

    async def ping(self) -> None:
        """Returns once the thread that makes moves has had a free moment."""
        await asyncio.get_running_loop().run_in_executor(self._thread, lambda: None)

    def submit(self, command: Command, done: Done) -> None:
        if command.game in self._awaiting_lock:
            self._awaiting_lock[command.game].append(Waiting(command, done))
        else:
            self._waiting.setdefault(command.game, deque()).append(Waiting(command, done))
            self._start()

    def _start(self) -> None:
        self._draining = self._draining or asyncio.create_task(self._drain())

    def _wake(self) -> None:
        self._alarm = None
        self._start()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while lines := list(islice(self._due(), GAMES_IN_A_BATCH)):
            batch = [move.command for line in lines for move in islice(line, COMMANDS_OF_A_GAME)]
            self._batch_began = time.monotonic()
            try:
                outcomes = await loop.run_in_executor(
                    self._thread, with_connection, partial(self._move, batch)
                )
            except Exception as error:
                # The commit may have gone through, so trying again could play a move twice.
                # Those still waiting are refused too, or each batch would sit out its own timeout.
                problem, refused, self._waiting = problem_of(error), self._waiting, {}
                for move in (move for line in refused.values() for move in line):
                    with answering(mover.language_of_refusal(move.command, error)):
                        worded = problem.worded()
                    move.done(worded)
            else:
                for command, outcome in zip(batch, outcomes, strict=True):
                    if outcome is not None:
                        self._settle(command, outcome)
        self._draining = self._batch_began = None
        if self._waiting and not self._alarm:
            self._alarm = loop.call_later(1 / MIN_MOVES_A_SECOND, self._wake)

    def _due(self) -> Iterator[deque[Waiting]]:
        for line in self._waiting.values():
            user, *others = {getattr(move.command.caller, "user_id", None) for move in line}
            if others:  # Never slowed, since another player's clock is running too.
                yield line
            elif not self._pace.wait(user):
                self._pace.spend(user, 1)
                yield line

    def _move(self, batch: Sequence[Command]) -> list[Outcome]:
        outcomes = mover.move_all(batch, self._cache.read)
        for outcome in outcomes:
            if isinstance(outcome, Played):
                self._cache.keep(outcome.game)
        return outcomes

    def _settle(self, command: Command, outcome: Played | Exception) -> None:
        # Taken out and put back last, so that games take turns.
        line = self._waiting.pop(command.game)
        if isinstance(outcome, store.NeedsLock):
            self._awaiting_lock[command.game] = line
            self._move_under_lock(command)
        else:
            self._answer_first(line, outcome)

    def _move_under_lock(self, command: Command) -> None:
        work = partial(_move_unless_locked, command)
        made = asyncio.get_running_loop().run_in_executor(
            self._locking_threads, with_connection, work
        )
        made.add_done_callback(partial(self._resume, command))

    def _resume(self, command: Command, made: "asyncio.Future[Played | None]") -> None:
        error = made.exception()
        outcome = error if isinstance(error, Exception) else made.result()
        if outcome is None:
            self._move_under_lock(
                command
            )  # Behind the others, so that it keeps no thread from them.
        else:
            self._answer_first(self._awaiting_lock.pop(command.game), outcome)
            self._start()

    def _answer_first(self, line: deque[Waiting], outcome: Played | Exception) -> None:
        command, done = line.popleft()
        if line:
            self._waiting[command.game] = line
        if isinstance(outcome, Played):
            done(outcome)
        else:
            with answering(mover.language_of_refusal(command, outcome)):
                problem = problem_of(outcome).worded()
            done(problem)


def _move_unless_locked(command: Command) -> Played | None:
    """Gives None, with nothing written, if a lock did not come soon."""
    if connection.vendor == "postgresql":
        # For the whole connection, which does no other work.
        with connection.cursor() as cursor:
            cursor.execute(f"SET lock_timeout = {LOCK_MILLISECONDS}")
    try:
        return mover.move_under_lock(command)
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) == LOCK_NOT_AVAILABLE:
            return None
        raise
