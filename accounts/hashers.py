"""Argon2, one hash at a time, with rests that leave a busy server's core to the games.

Priority alone cannot do that: a thread low enough to yield to moves starves beside other programs.
"""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.contrib.auth.hashers import Argon2PasswordHasher

T = TypeVar("T")

NICENESS = 4
REST_PER_CPU_SECOND = 4
LONGEST_REST_SECONDS = 2
GLANCE_SECONDS = 0.03
BUSY_SHARE = 0.15


def _give_way() -> None:
    """Only Linux can lower the priority of a single thread."""
    if sys.platform == "linux":
        os.nice(NICENESS)


class Pacer:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1, "argon2", _give_way)
        self._rest_until = 0.0

    def run(self, work: Callable[..., T], *arguments: Any) -> T:
        return self._pool.submit(self._after_a_rest, work, *arguments).result()

    def _after_a_rest(self, work: Callable[..., T], *arguments: Any) -> T:
        while time.monotonic() < self._rest_until and _process_is_busy():
            pass
        began = time.process_time()
        try:
            return work(*arguments)
        finally:
            rest = (time.process_time() - began) * REST_PER_CPU_SECOND
            self._rest_until = time.monotonic() + min(rest, LONGEST_REST_SECONDS)


def _process_is_busy() -> bool:
    before = time.process_time()
    time.sleep(GLANCE_SECONDS)
    return time.process_time() - before > GLANCE_SECONDS * BUSY_SHARE


_pacer = Pacer()


class YieldingArgon2(Argon2PasswordHasher):
    # The same memory and work as Django's eight lanes, which would take up to eight cores at once.
    parallelism = 1

    def encode(self, password: Any, salt: Any) -> str:
        return _pacer.run(super().encode, password, salt)

    def verify(self, password: Any, encoded: str) -> bool:
        return _pacer.run(super().verify, password, encoded)
