"""Checks the signatures of JWTs that another service signed."""

import time
from collections import deque
from contextlib import suppress
from functools import cache
from typing import Any

from joserfc import jwk, jws, jwt
from joserfc.errors import BadSignatureError, DecodeError, InvalidKeyIdError, JoseError

from core.outbound import http_client

ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512")
KEEP_SECONDS = 3600
MAX_FETCHES_PER_MINUTE = 6
CLOCK_SKEW_SECONDS = 10
# What joserfc raises for JSON of the wrong shape, besides its own errors.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


class PublishedKeys:
    """A service's public keys. They are fetched again when a token fits none of them.

    Authlib's own cache is not used, because it never drops a key that was withdrawn, and lets
    anybody with a made-up token cause a fetch.
    """

    def __init__(self, url: str) -> None:
        self._url = url
        self._keys = jwk.KeySet([])
        self._fresh_until = 0.0
        self._fetches: deque[float] = deque(maxlen=MAX_FETCHES_PER_MINUTE)

    def decode(self, token: str, *, until: float) -> jwt.Token:
        """Checks the signature, and leaves the claims to the caller.

        Raises JoseError, or `http_client.Unreachable`.
        """
        if time.monotonic() < self._fresh_until:
            with suppress(InvalidKeyIdError, BadSignatureError):
                return self._decode(token)
        self._refresh(until)
        return self._decode(token)

    def _decode(self, token: str) -> jwt.Token:
        # Some services add headers of their own.
        registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        try:
            # A token need not name its key, and joserfc then accepts only a set of one.
            if "kid" not in jws.extract_compact(token.encode(), registry=registry).headers():
                for key in self._keys:
                    with suppress(JoseError):
                        return jwt.decode(token, key, registry=registry)
            return jwt.decode(token, self._keys, registry=registry)
        except MALFORMED:
            raise DecodeError("It is not a JWT") from None

    def _refresh(self, until: float) -> None:
        now = time.monotonic()
        if len(self._fetches) == MAX_FETCHES_PER_MINUTE and now - self._fetches[0] < 60:
            if now < self._fresh_until:
                return
            raise http_client.Unreachable("its keys could not be fetched")
        self._fetches.append(now)
        keys = _usable(http_client.call("GET", self._url, until=until).field("keys"))
        if not keys:
            raise http_client.Unreachable("it published no usable keys")
        self._keys, self._fresh_until = jwk.KeySet(keys), now + KEEP_SECONDS


def _usable(published: Any) -> list[jwk.Key]:
    """One key that cannot be read does not spoil the others."""
    keys: list[jwk.Key] = []
    for key in published if isinstance(published, list) else []:
        with suppress(JoseError, *MALFORMED):
            keys.append(jwk.JWKRegistry.import_key(dict(key)))
    return keys


@cache
def keys_at(url: str) -> PublishedKeys:
    return PublishedKeys(url)


def reason(error: JoseError) -> str:
    return (error.description or error.error.replace("_", " ")).rstrip(".")
