"""Checks JWTs that another service signed."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import jwt

from core.outbound import http_client

KEEP_SECONDS = 3600
MAX_FETCHES_PER_MINUTE = 6
CLOCK_SKEW_SECONDS = 10


class KeySet:
    """A service's public keys. They are fetched again when a token fits none of them.

    PyJWT's own client is not used, because it has neither a deadline nor a bound on fetches.
    """

    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: list[jwt.PyJWK] = []
        self._fresh_until = 0.0
        self._fetches: deque[float] = deque(maxlen=MAX_FETCHES_PER_MINUTE)

    def verify(
        self, token: str, *, audience: str, issuers: Sequence[str], until: float
    ) -> dict[str, Any]:
        """Returns the token's claims. Raises jwt.PyJWTError, or outside.Unreachable."""
        if time.monotonic() < self._fresh_until:
            with suppress(jwt.InvalidSignatureError):
                return self._decode(token, audience, issuers)
        self._refresh(until)
        return self._decode(token, audience, issuers)

    def _decode(self, token: str, audience: str, issuers: Sequence[str]) -> dict[str, Any]:
        key_id = jwt.get_unverified_header(token).get("kid")
        for key in self._keys:
            if key_id in (None, key.key_id) and key.algorithm_name == "RS256":
                with suppress(jwt.InvalidSignatureError):
                    return jwt.decode(
                        token,
                        key,
                        algorithms=["RS256"],
                        audience=audience,
                        issuer=issuers,
                        leeway=CLOCK_SKEW_SECONDS,
                        options={"require": ["exp", "sub"]},
                    )
        raise jwt.InvalidSignatureError("The signature fits none of the issuer's keys")

    def _refresh(self, until: float) -> None:
        now = time.monotonic()
        if len(self._fetches) == MAX_FETCHES_PER_MINUTE and now - self._fetches[0] < 60:
            if now < self._fresh_until:
                return
            raise http_client.Unreachable("its keys could not be fetched")
        self._fetches.append(now)
        keys = http_client.call("GET", self._url, until=until).field("keys")
        try:
            self._keys = jwt.PyJWKSet(keys).keys
        except jwt.PyJWTError:
            raise http_client.Unreachable("it published no usable keys") from None
        self._fresh_until = now + KEEP_SECONDS


@cache
def key_set(url: str) -> KeySet:
    return KeySet(url)
