"""The keys that sign sessions and tokens. One that can be guessed never signs anything."""

import hmac
import re
from pathlib import Path

from config import environment as env

MIN_LENGTH, MIN_DISTINCT_CHARACTERS = 32, 8
PLACEHOLDER = re.compile(r"change[-_ ]?(me|this)|your[-_ ].*(secret|key)|example", re.IGNORECASE)


def is_guessable(secret: str) -> bool:
    too_plain = len(secret) < MIN_LENGTH or len(set(secret)) < MIN_DISTINCT_CHARACTERS
    return too_plain or bool(PLACEHOLDER.search(secret))


def secret_key(file: Path) -> str:
    """SECRET_KEY, or else the key in that file, which is made on first use."""
    given = env.text("SECRET_KEY")
    key = given or env.kept_secret(file)
    if is_guessable(key):
        source, undo = ("SECRET_KEY", "unset it") if given else (file, "delete it")
        raise env.SettingError(
            f"{source} can be guessed, so anybody could sign in as anybody. Give it {MIN_LENGTH} "
            f"or more random characters, as from `openssl rand -hex 32`, or {undo} and Parlour "
            "makes a key. Either signs everybody out."
        )
    return key


def token_key(secret_key: str) -> str:
    """JWT_SECRET. Clients of the Dice API come with a sample value, so a weak one is accepted,
    and is mixed with the secret key."""
    given = env.text("JWT_SECRET", secret_key)
    if is_guessable(given):
        message = f"JWT_SECRET:{given}".encode(errors="surrogateescape")
        return hmac.new(secret_key.encode(errors="surrogateescape"), message, "sha256").hexdigest()
    return given
