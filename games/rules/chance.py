"""Verifiable chance. This is a public format, described in docs/fairness.md: never change it."""

import hashlib
import hmac
import secrets
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import TypeVar

T = TypeVar("T")

SECRET_BYTES = 32
NONCE_PATTERN = r"^[A-Za-z0-9_-]{0,64}$"


def new_secret() -> str:
    return secrets.token_hex(SECRET_BYTES)


def commitment_to(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


class Draw:
    """The numbers of one label, in order."""

    def __init__(self, key: bytes, label: str) -> None:
        self._bytes: Iterator[int] = (
            byte
            for block in count()
            for byte in hmac.digest(key, f"{label}:{block}".encode(), "sha256")
        )

    def below(self, n: int) -> int:
        if not 1 <= n <= 2**32:
            raise ValueError(f"A draw is a number below 1 to 2**32, not below {n}.")
        width = max(1, ((n - 1).bit_length() + 7) // 8)
        # Values past the last whole multiple of n would favour the low numbers.
        limit = 256**width - 256**width % n
        while (value := int.from_bytes(islice(self._bytes, width))) >= limit:
            pass
        return value % n

    def dice(self, how_many: int) -> tuple[int, ...]:
        return tuple(self.below(6) + 1 for _ in range(how_many))

    def shuffled(self, items: Iterable[T]) -> list[T]:
        deck = list(items)
        for i in range(len(deck) - 1, 0, -1):
            j = self.below(i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        return deck


class Chance:
    """Every draw of one game. A label always gives the same numbers, so use each label once."""

    def __init__(self, secret: str, nonces: Iterable[str]) -> None:
        self.key = hmac.digest(bytes.fromhex(secret), ",".join(nonces).encode(), "sha256")

    def draw(self, label: str) -> Draw:
        return Draw(self.key, label)
