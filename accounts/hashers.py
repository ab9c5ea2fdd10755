import os
import threading
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher

# A hash takes 100 MB, and more hashes than cores would finish no sooner.
_cores = threading.BoundedSemaphore(min(os.cpu_count() or 1, 4))


class Argon2Hasher(Argon2PasswordHasher):
    """Django's Argon2 settings, but on one core for each hash instead of up to eight."""

    parallelism = 1

    def encode(self, password: Any, salt: Any) -> str:
        with _cores:
            return super().encode(password, salt)

    def verify(self, password: Any, encoded: str) -> bool:
        with _cores:
            return super().verify(password, encoded)
