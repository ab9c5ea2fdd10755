"""Argon2 at the lowest priority, so that a burst of sign-ins leaves the cores to the games."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher


def _give_way() -> None:
    """Puts this thread last in line for a core. Only Linux can do that for a single thread."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


# Only the hash runs here. A thread this low must not hold the GIL or a database lock for long.
_pool = ThreadPoolExecutor(2, "argon2", _give_way)


class YieldingArgon2(Argon2PasswordHasher):
    def encode(self, password: Any, salt: Any) -> str:
        return _pool.submit(super().encode, password, salt).result()

    def verify(self, password: Any, encoded: str) -> bool:
        return _pool.submit(super().verify, password, encoded).result()
