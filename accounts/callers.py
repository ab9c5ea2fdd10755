"""Who makes a request, and what their token allows."""

import math
import time
from typing import NamedTuple, cast
from uuid import UUID

from rest_framework.request import Request

from accounts.models import User
from accounts.scopes import Scope, require
from core.api.refusals import Unauthorized
from core.i18n import gettext as _
from core.i18n import prefer

used_digests: set[str] = set()
"""The digests of personal tokens that this process has accepted and not yet recorded as used."""


class Caller(NamedTuple):
    user_id: UUID
    epoch: int
    session: str
    """The session's id, or a personal token's digest."""
    expires: float
    only_game: UUID | None = None
    """A lobby token opens this game and nothing else."""
    scope: Scope | None = None
    """A personal token's widest scope. None for other tokens, which may do everything."""

    @classmethod
    def of(cls, user: User) -> "Caller":
        """A caller for an authenticated user. It is valid until all their tokens are revoked."""
        return cls(user.pk, user.token_epoch, "", math.inf)

    def is_honoured_by(self, user: User | None) -> bool:
        """Whether the token is still valid. `user` must be fresh from the database."""
        if not (user and time.time() < self.expires and user.honours(self.epoch, self.session)):
            return False
        if self.scope:
            if self.session not in user.token_digests:
                return False
            used_digests.add(self.session)
        return True

    def admit(self, user: User | None, game: UUID | None = None, need: Scope | None = None) -> User:
        """Returns the user if the token is valid and allows the request, and raises otherwise.

        `game` is the game that the request is about, if any. `need` is the scope that a personal
        token must have; with None, personal tokens are refused.
        """
        if user is None or not self.is_honoured_by(user):
            raise Unauthorized
        prefer(user.language)
        if self.only_game not in (None, game):
            raise Unauthorized(_("This token opens only its own game."))
        if self.scope:
            require(self.scope, need)
        return user


def caller_of(request: Request) -> Caller | None:
    caller: Caller | None = getattr(request.auth, "caller", None)
    return caller


def user_of(request: Request) -> User:
    """The signed-in user, in a view that requires a token."""
    return cast(User, request.user)


def user_if_any(request: Request) -> User | None:
    return request.user if isinstance(request.user, User) else None
