"""Serves the moves that are waiting as one batch, with one read and one commit.

Going to the database and back costs a move more than Django does, since each trip switches threads
and cools the processor's caches. No move waits for company: on a quiet server, a batch is one move.
"""

import asyncio
import contextvars
import logging
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections

from config.server.body import Scope, Send
from config.server.bridge import Answer, Bridge, call
from core.api.throttling import COUNTED
from core.jobs.repeating import DATABASE_TROUBLE
from games import store
from games.drafts import DRAFT, TROUBLE, Draft, save_all

logger = logging.getLogger(__name__)

LARGEST_BATCH = 16


class Waiting(NamedTuple):
    scope: Scope
    body: bytes
    answer: asyncio.Future[Answer | None]
    """None means that the request is to go through Django by itself."""


class Batcher:
    def __init__(self, django: WSGIHandler, alone: Bridge) -> None:
        """`alone` takes a move that needs a lock, so that the others never wait for one."""
        self._django, self._alone = django, alone
        self._thread = ThreadPoolExecutor(1, "moves")
        self._waiting: dict[UUID, Waiting] = {}
        self._draining: asyncio.Task[None] | None = None

    async def __call__(self, game_id: UUID, scope: Scope, body: bytes, send: Send) -> None:
        answer = None
        # A batch has one move from each game, since a second would depend on the first.
        if game_id not in self._waiting:
            move = Waiting(scope, body, asyncio.get_running_loop().create_future())
            self._waiting[game_id] = move
            self._draining = self._draining or asyncio.create_task(self._drain())
            # Shielded, so that the batch can settle it even if this request is cancelled.
            answer = await asyncio.shield(move.answer)
        await (answer.send_by(send) if answer else self._alone(scope, body, send))

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._take(LARGEST_BATCH):
            try:
                answers = await loop.run_in_executor(self._thread, self._serve, batch)
            except Exception as error:
                if not isinstance(error, DATABASE_TROUBLE):
                    logger.exception("A batch of moves failed.")
                # The commit may have gone through, so trying again could play a move twice.
                # Those still waiting are refused too, or each batch would sit out its own timeout.
                for move in [*batch.values(), *self._take(len(self._waiting)).values()]:
                    move.scope[TROUBLE] = str(error)
                    move.answer.set_result(None)
            else:
                for move, answer in zip(batch.values(), answers, strict=True):
                    move.answer.set_result(answer)
        self._draining = None

    def _take(self, most: int) -> dict[UUID, Waiting]:
        return {key: self._waiting.pop(key) for key in list(islice(self._waiting, most))}

    def _serve(self, batch: dict[UUID, Waiting]) -> list[Answer | None]:
        close_old_connections()
        try:
            tables = store.read_tables(list(batch))
        except ValueError:
            # A row cannot be decoded. Read singly, only that game fails.
            return [None] * len(batch)
        drafts = [Draft(tables.get(game_id)) for game_id in batch]
        answers = list(map(self._work_out, batch.values(), drafts))
        save_all(drafts)
        for draft in drafts:
            if draft.stands:
                draft.log()
        return [a if draft.stands else None for a, draft in zip(answers, drafts, strict=True)]

    def _work_out(self, move: Waiting, draft: Draft) -> Answer:
        scope = {**move.scope, DRAFT: draft}
        move.scope[COUNTED] = True
        return contextvars.copy_context().run(call, self._django, scope, move.body)
