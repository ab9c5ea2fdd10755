"""Moves that are worked out first and saved later, so that several can share one commit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import DataError, IntegrityError, OperationalError
from django.http import HttpRequest
from rest_framework.exceptions import APIException

from games import store

DRAFT = "parlour.draft"
TROUBLE = "parlour.trouble"
"""In the scope of a move whose batch failed, with the cause. All that is left is to say so."""


class Abandoned(APIException):
    """Ends a request whose answer will not be sent."""

    status_code = 503


@dataclass
class Draft:
    """Stands between one request and the database. Its answer is held back until `save_all`."""

    table: store.LoadedGame | None
    step: store.Write | None = None
    stands: bool = True
    """If not, nothing was written: the answer must be dropped, and the request made again."""
    log: Callable[[], None] = lambda: None
    """Writes the request's line, which has to wait until the answer is known to stand."""

    def hold(self, step: store.Write) -> None:
        self.step = step

    def abandon(self) -> Abandoned:
        self.stands = False
        return Abandoned()


def draft_of(request: HttpRequest) -> Draft | None:
    draft: Draft | None = request.META.get("asgi.scope", {}).get(DRAFT)
    return draft


def table_for(request: HttpRequest, game_id: UUID) -> store.LoadedGame | None:
    """From the read that the request's batch has made, if it is in one."""
    if (cause := request.META.get("asgi.scope", {}).get(TROUBLE)) is not None:
        raise OperationalError(cause)
    draft = draft_of(request)
    return draft.table if draft else store.read_tables([game_id]).get(game_id)


def save_all(drafts: Sequence[Draft]) -> None:
    """If this raises, the moves may have been committed or not."""
    moves = [(draft, draft.step) for draft in drafts if draft.step]
    try:
        saved = store.save_steps([step for _, step in moves]) if moves else []
    except (DataError, IntegrityError):
        # The database refused one and undid all. Made again singly, only that one fails.
        saved = [False] * len(moves)
    for (draft, _), stands in zip(moves, saved, strict=True):
        draft.stands = stands
