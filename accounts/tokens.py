"""Issuing, checking and revoking tokens."""

import time
from datetime import timedelta
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar, cast
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from rest_framework_simplejwt.backends import TokenBackend
from rest_framework_simplejwt.exceptions import TokenError
from rest_framework_simplejwt.tokens import Token

from accounts.callers import Caller
from accounts.models import Session, User
from accounts.scopes import Scope
from accounts.signals import tokens_revoked
from core.api.refusals import Unauthorized
from core.db.prepared import Lookup
from core.i18n import gettext as _
from core.i18n import prefer
from core.outbound.jwks import CLOCK_SKEW_SECONDS

MAX_SESSIONS = 100
"""Of one user. A further sign-in ends the one that was refreshed longest ago."""
PERSONAL = "parlour_"
"""The prefix of every personal token, so that secret scanners can recognise one."""


class OwnToken(Token):
    leeway = timedelta(seconds=CLOCK_SKEW_SECONDS)
    """The clock skew allowed on its time of issue. `read` allows none on its expiry."""

    @property
    def token_backend(self) -> TokenBackend:
        return TokenBackend("HS256", settings.JWT_SECRET, leeway=self.leeway)

    @cached_property
    def caller(self) -> Caller:
        game = UUID(self["game"]) if "game" in self else None
        return Caller(UUID(self["user_id"]), self["epoch"], self["session"], self["exp"], game)


class AccessToken(OwnToken):
    token_type = "access"
    lifetime = timedelta(minutes=15)


class PersonalAccess(AccessToken):
    """A personal token.

    It is valid only while its user's row lists its digest. It is signed too, so that its claims can
    be read with no query.
    """

    token_type = "personal"
    lifetime = timedelta(days=365_000)
    leeway = timedelta(days=1)

    @cached_property
    def caller(self) -> Caller:
        digest = digest_of(f"{PERSONAL}{self.token}")
        return Caller(
            UUID(self["user_id"]), self["epoch"], digest, self["exp"], scope=self["scope"]
        )


class RefreshToken(OwnToken):
    token_type = "refresh"
    lifetime = timedelta(days=30)
    # So that setting the clock back signs nobody out.
    leeway = timedelta(days=1)


TokenT = TypeVar("TokenT", bound=OwnToken)
_user = Lookup(lambda key: User.objects.filter(pk=key))


class Pair(NamedTuple):
    access: str
    refresh: str


def issue(kind: type[TokenT], user: User, **claims: object) -> TokenT:
    token = kind()
    # A token that belongs to no session gets a session id of its own.
    own = {"user_id": str(user.pk), "epoch": user.token_epoch, "session": str(uuid4())}
    token.payload.update(own | claims)
    return token


def digest_of(personal_token: str) -> str:
    return sha256(personal_token.encode()).hexdigest()


def find_user(user_id: UUID) -> User | None:
    return _user.first(User, user_id)


def check(
    kind: type[TokenT], encoded: str, *, game: str = "", need: Scope | None = None
) -> tuple[User, TokenT]:
    """Validates a token fully, and returns it with its user.

    A token that was issued for one game is refused unless that is `game`.
    """
    token = read(kind, encoded)
    user = find_user(token.caller.user_id)
    return token.caller.admit(user, UUID(game) if game else None, need), token


def read(kind: type[TokenT], encoded: str) -> TokenT:
    """Checks a token's signature and expiry. `Caller.admit` checks whether it was revoked."""
    try:
        token: TokenT = _decode(cast(Any, kind), encoded)
        if time.time() < token.caller.expires:
            return token
    except (TokenError, KeyError, ValueError):
        pass
    raise Unauthorized


@lru_cache(maxsize=10_000)
def _decode(kind: Any, encoded: str) -> Any:
    """Verifies and decodes a token. Caching is safe, since expiry is checked on every use."""
    if kind is AccessToken and encoded.startswith(PERSONAL):
        kind, encoded = PersonalAccess, encoded.removeprefix(PERSONAL)
    return kind(encoded)


def open_session(user: User) -> Pair:
    session = Session.objects.create(user=user, expires_at=timezone.now() + RefreshToken.lifetime)
    latest_first = user.sessions.order_by("-expires_at").values_list("pk", flat=True)
    if surplus := list(latest_first[MAX_SESSIONS:]):
        Session.objects.filter(pk__in=surplus).delete()
    return _pair(user, str(session.pk), session.generation)


def rotate(refresh: str, retry_key: str = "") -> tuple[User, Pair]:
    user, token = _check_refresh(refresh)
    session, generation = token["session"], token["generation"]
    # Of any number of racing calls, this update succeeds for one. The row is behind the token only
    # after a restore, and a guest must still get in then.
    rotated = Session.objects.filter(pk=session, generation__lte=generation).update(
        generation=generation + 1,
        retry_key=retry_key,
        expires_at=timezone.now() + RefreshToken.lifetime,
    )
    repeat = Session.objects.filter(pk=session, generation=generation + 1, retry_key=retry_key)
    if not rotated and not (retry_key and repeat.exists()):
        raise Unauthorized(
            _("This session was signed out, or its refresh token was already used. Sign in again.")
        )
    return user, _pair(user, session, generation + 1)


def _check_refresh(refresh: str) -> tuple[User, RefreshToken]:
    """Like `check`, but a refusal tells the player why their session has ended."""
    try:
        token = read(RefreshToken, refresh)
    except Unauthorized:
        raise Unauthorized(
            _("This session has expired, or its token is invalid. Sign in again.")
        ) from None
    user = find_user(token.caller.user_id)
    if user is None or user.deleted_at:
        raise Unauthorized(_("This account was deleted."))
    prefer(user.language)
    if not user.is_active:
        raise Unauthorized(ban_notice(user))
    if not token.caller.is_honoured_by(user):
        raise Unauthorized(
            _("This account was signed out everywhere, or its password was changed. Sign in again.")
        )
    return user, token


def ban_notice(user: User) -> str:
    if not user.banned_until:
        return _("This account is banned.")
    until = f"{user.banned_until:%Y-%m-%d %H:%M}"
    return _("This account is banned until {time} UTC.", time=until)


def close_session(refresh: str) -> None:
    Session.objects.filter(pk=check(RefreshToken, refresh)[1]["session"]).delete()


def holder_of(refresh: str) -> User:
    user, token = check(RefreshToken, refresh)
    current = Session.objects.filter(pk=token["session"], generation__lte=token["generation"])
    if not current.exists():
        raise Unauthorized
    return user


@transaction.atomic
def revoke_all(user: User, *, keep: str = "") -> None:
    """Revokes every token, except those of the session named by `keep`."""
    User.objects.filter(pk=user.pk).update(
        token_epoch=F("token_epoch") + 1, kept_session=keep, token_digests=""
    )
    user.personal_tokens.all().delete()
    user.sessions.exclude(pk__in=[keep] if keep else []).delete()
    user.refresh_from_db(fields=["token_epoch", "token_digests"])
    tokens_revoked.send(User, user=user)


def _pair(user: User, session: str, generation: int) -> Pair:
    refresh = issue(RefreshToken, user, session=session, generation=generation)
    return Pair(str(issue(AccessToken, user, session=session)), str(refresh))
