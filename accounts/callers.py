"""Who asks, and what they may do. Authentication works it out once; nothing else reads a token."""

import math
import time
from typing import NamedTuple, cast
from uuid import UUID

from rest_framework.request import Request

from accounts.models import User
from accounts.scopes import Scope, require
from core.api.refusals import Unauthorized

used_digests: set[str] = set()
"""Of the personal tokens that this process has honoured and not yet recorded as used."""


class Caller(NamedTuple):
    user_id: UUID
    epoch: int
    session: str
    """For a personal token, its digest."""
    expires: float
    only_game: UUID | None = None
    """A lobby token opens this game and nothing else."""
    scope: Scope | None = None
    """The widest that a personal token has. Any other token may do all."""

    @classmethod
    def of(cls, user: User) -> "Caller":
        """For a user whose token has just been checked. It stands until all theirs are revoked."""
        return cls(user.pk, user.token_epoch, "", math.inf)

    def is_honoured_by(self, user: User | None) -> bool:
        """Whether the token still stands. `user` must be fresh from the database."""
        if not (user and time.time() < self.expires and user.honours(self.epoch, self.session)):
            return False
        if self.scope:
            if self.session not in user.token_digests:
                return False
            used_digests.add(self.session)
        return True

    def admit(self, user: User | None, game: UUID | None = None, need: Scope | None = None) -> User:
        """The user, if the token still stands, and opens `game` or with none, the whole account.

        With no `need`, a personal token is refused.
        """
        if user is None or not self.is_honoured_by(user):
            raise Unauthorized
        if self.only_game not in (None, game):
            raise Unauthorized("This token opens only its own game.")
        if self.scope:
            require(self.scope, need)
        return user


def caller_of(request: Request) -> Caller | None:
    caller: Caller | None = getattr(request.auth, "caller", None)
    return caller


def user_of(request: Request) -> User:
    """For views that require a token."""
    return cast(User, request.user)


def user_if_any(request: Request) -> User | None:
    return request.user if isinstance(request.user, User) else None
