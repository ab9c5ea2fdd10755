"""Serves the moves that are waiting as one batch, with one read and one commit.

Going to the database and back costs a move more than Django does, since each trip switches threads
and cools the processor's caches. No move waits for company: on a quiet server, a batch is one move.
"""

import asyncio
import contextvars
import logging
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections

from config.repeating import DATABASE_TROUBLE
from config.serving.body import COUNTED, NO_DATABASE, Scope, Send
from config.serving.bridge import Answer, Bridge, call
from games import store
from games.drafts import DRAFT, Draft, save_all

logger = logging.getLogger(__name__)

LARGEST_BATCH = 16


class Waiting(NamedTuple):
    scope: Scope
    body: bytes
    answer: asyncio.Future[Answer | None]


class Batcher:
    def __init__(self, django: WSGIHandler, alone: Bridge) -> None:
        """`alone` takes a move that needs a lock, so that the others never wait for one."""
        self._django, self._alone = django, alone
        self._thread = ThreadPoolExecutor(1, "moves")
        self._waiting: dict[UUID, deque[Waiting]] = {}
        self._draining: asyncio.Task[None] | None = None

    async def __call__(self, game_id: UUID, scope: Scope, body: bytes, send: Send) -> None:
        move = Waiting(scope, body, asyncio.get_running_loop().create_future())
        self._waiting.setdefault(game_id, deque()).append(move)
        self._draining = self._draining or asyncio.create_task(self._drain())
        # Shielded, so that the batch can settle it even if this request is cancelled.
        answer = await asyncio.shield(move.answer)
        await (answer.send_by(send) if answer else self._alone(scope, body, send))

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._next_batch():
            try:
                answers = await loop.run_in_executor(self._thread, self._serve, batch)
            except Exception as bug:
                for move in batch.values():
                    move.answer.set_exception(bug)
            else:
                for move, answer in zip(batch.values(), answers, strict=True):
                    move.answer.set_result(answer)
        self._draining = None

    def _next_batch(self) -> dict[UUID, Waiting]:
        """One move from each game, since its next depends on it. Games take turns."""
        batch = {}
        for game_id in list(islice(self._waiting, LARGEST_BATCH)):
            line = self._waiting.pop(game_id)
            batch[game_id] = line.popleft()
            if line:
                self._waiting[game_id] = line
        return batch

    def _serve(self, batch: dict[UUID, Waiting]) -> list[Answer | None]:
        """An answer for each move, or None for one that is to go through Django again."""
        try:
            close_old_connections()
            tables = store.read_tables(list(batch))
            drafts = [Draft(tables.get(game_id)) for game_id in batch]
            answers = list(map(self._work_out, batch.values(), drafts))
            save_all(drafts)
        except DATABASE_TROUBLE as error:
            logger.error("The database cannot be used: %s", " ".join(str(error).split()))
            # The commit may have gone through, so trying again could play a move twice.
            for move in batch.values():
                move.scope[NO_DATABASE] = True
            return [None] * len(batch)
        for draft in drafts:
            if draft.stands:
                draft.log()
        return [a if draft.stands else None for a, draft in zip(answers, drafts, strict=True)]

    def _work_out(self, move: Waiting, draft: Draft) -> Answer:
        scope = {**move.scope, DRAFT: draft}
        move.scope[COUNTED] = True
        return contextvars.copy_context().run(call, self._django, scope, move.body)
