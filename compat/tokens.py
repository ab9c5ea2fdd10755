"""Long-lived access tokens, for clients that know no refresh token. They work in every API."""

import time
from datetime import timedelta

from accounts import tokens
from accounts.models import User
from core.api.refusals import Unauthorized

RENEWABLE_SECONDS = timedelta(days=30).total_seconds()


def issue(user: User, lifetime: timedelta) -> str:
    now, seconds = int(time.time()), int(lifetime.total_seconds())
    return _encode(user, exp=now + seconds, auth_time=now, lifetime=seconds)


def renew(user: User, old: tokens.AccessToken) -> str:
    if "auth_time" not in old:
        raise Unauthorized("This token cannot be renewed. Use /api/v1/auth/refresh.")
    now, last_chance = int(time.time()), old["auth_time"] + RENEWABLE_SECONDS
    if now > last_chance:
        raise Unauthorized("It is over 30 days since you signed in. Sign in again.")
    # Later than the old expiry even within the same second, but never past the last renewal's.
    expiry = min(max(now + old["lifetime"], old["exp"] + 1), last_chance + old["lifetime"])
    return _encode(user, exp=int(expiry), auth_time=old["auth_time"], lifetime=old["lifetime"])


def _encode(user: User, **times: int) -> str:
    key = str(user.pk)
    names = {"userId": key, "username": user.username, "user_key": key}
    return str(tokens.issue(tokens.AccessToken, user, **names, **times))
