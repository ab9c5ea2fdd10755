"""Names that the pages give to seats with no person in them, which no user may newly take."""

import re
import unicodedata
from functools import cache

from django.core.exceptions import ValidationError

from accounts import names
from core.i18n import catalogues, gettext_lazy

# Messages of the client's catalogue, so that a new language reserves its own words.
SEAT_NAMES = ("Easy bot", "Expert bot", "Deleted player", "Open seat")
BOT_ACCOUNT = "[Bot] {name}"
REFUSAL = gettext_lazy(
    "That name could pass for a bot, a deleted player or an open seat. Choose another."
)

# Digits, signs, and Greek, Cyrillic and Armenian letters, by the Latin letter that they pass for.
_LOOK_ALIKES = {
    "a": "4@\u03b1\u0430\u0251",
    "b": "68\u03b2\u0432\u044a\u044c",
    "d": "\u0501",
    "e": "3\u03b5\u0435\u0454\u04bd",
    "l": "1i|\u03b9\u0456\u04cf\u01c0",
    "n": "\u03b7\u03bd\u043f\u0578",
    "o": "0\u03bf\u03c3\u043e\u0585\u3007",
    "p": "\u03c1\u0440",
    "r": "\u0433",
    "s": "5$\u0455",
    "t": "7\u03c4\u0442",
    "x": "\u03c7\u0445\u00d7",
    "y": "\u03b3\u03c5\u0443\u04af",
}
_AS_LATIN = {sign: letter for letter, signs in _LOOK_ALIKES.items() for sign in signs}
# Small capitals, letters with a stroke, and letters in boxes, which normalisation leaves alone.
_DECORATED = re.compile(r"(?:LATIN|REGIONAL) .*?\b([A-Z])(?: WITH .*)?$")
_BRACKETED_START = re.compile(r"[^\w\s]+([\w\s]+)[^\w\s]")
# What the pages add to tell two names apart: "Easy bot (2)".
_SUFFIX = re.compile(r"(\([^()]*\)|\d+)$")


def is_reserved(name: str) -> bool:
    """Whether the name could pass for a bot's, a deleted player's or an open seat's."""
    seats, marks = _reserved()
    plain = _plain(name)
    if {_outline(plain), _outline(_SUFFIX.sub("", plain))} & seats:
        return True
    mark = _BRACKETED_START.match(plain)
    return bool(mark and _outline(mark[1]) in marks)


def validate(name: str) -> None:
    if is_reserved(name):
        raise ValidationError(REFUSAL)


@cache
def _reserved() -> tuple[frozenset[str], frozenset[str]]:
    """The outlines of the seats' names, and of the mark on a bot account, in every language."""
    seats, marks = set(SEAT_NAMES), {BOT_ACCOUNT}
    for code in catalogues.codes():
        words = catalogues.read(code, catalogues.files_of(code, "client.po"))
        seats |= {str(words[name].string) for name in SEAT_NAMES if name in words}
        marks |= {str(words[BOT_ACCOUNT].string)} if BOT_ACCOUNT in words else set()
    return (
        frozenset(_outline(_plain(name)) for name in seats),
        frozenset(_outline(_plain(mark.replace("{name}", ""))) for mark in marks),
    )


def _plain(name: str) -> str:
    """The name in lower case, with no accents or decoration."""
    letters = []
    for character in unicodedata.normalize("NFKD", names.fold(name)):
        if decorated := _DECORATED.search(unicodedata.name(character, "")):
            character = decorated[1].lower()
        if not unicodedata.category(character).startswith("M"):
            letters.append(character)
    return "".join(letters)


def _outline(plain: str) -> str:
    """Only the letters, each as the one that it looks like."""
    return "".join(filter(str.isalnum, (_AS_LATIN.get(sign, sign) for sign in plain)))
