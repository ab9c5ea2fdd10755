"""Which language an answer is in: the user's own, else the one asked for, else English."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache

from babel.core import get_global
from django.utils import translation
from django.utils.translation import trans_real

from core.i18n.catalogues import ENGLISH, codes, for_server

MAX_HEADER_LENGTH = 500
_RANGE = re.compile(r"([a-z]{1,8}(?:-[a-z0-9]{1,8})*|\*)(?:\s*;\s*q=([01](?:\.\d*)?))?", re.ASCII)

_user_may_choose = ContextVar("user_may_choose", default=False)


def asked_for(accept_language: str, cookie: str | None = None) -> str:
    """The language of the visitor's cookie, else the best in the header, else English."""
    if cookie and cookie in codes():
        return cookie
    return _best(accept_language[:MAX_HEADER_LENGTH], codes())


def language_of(own: str | None, otherwise: str = ENGLISH) -> str:
    """A user's `language`, unless they have none or this server no longer has it."""
    return own if own and own in codes() else otherwise


@contextmanager
def answering(asked: str) -> Iterator[None]:
    """Speaks the language that was asked for, until `prefer` gives the user's own."""
    before, token = translation.get_language(), _user_may_choose.set(True)
    try:
        activate(asked)
        yield
    finally:
        _user_may_choose.reset(token)
        activate(before)


def prefer(own: str | None) -> None:
    """Changes to a user's language. Outside `answering`, as in the admin, it does nothing."""
    if own and _user_may_choose.get() and own in codes():
        activate(own)


def activate(language: str) -> None:
    """Speaks it from now on, in this thread or task."""
    if language != translation.get_language():
        _lend_to_django(language)
        translation.activate(language)


@cache
def _lend_to_django(language: str) -> None:
    """Puts `server.po` ahead of Django's own catalogues. Django reads only compiled files."""
    trans_real.translation(language).merge(for_server(language))


@lru_cache(maxsize=256)
def _best(header: str, offered: tuple[str, ...]) -> str:
    ranges = filter(None, (_RANGE.fullmatch(part.strip()) for part in header.lower().split(",")))
    weighted = [(found[1], float(found[2] or 1)) for found in ranges]
    for tag, weight in sorted(weighted, key=lambda pair: -pair[1]):
        if weight and (code := _nearest(tag, offered)):
            return code
    return ENGLISH


def _nearest(tag: str, offered: tuple[str, ...]) -> str | None:
    if tag == "*":
        return ENGLISH
    readable = [code for code in offered if _writing(code) == _writing(tag)]
    named = [code for code in readable if f"{tag}-".startswith(f"{code}-")]
    return max(named, key=len) if named else next(iter(readable), None)


def _writing(tag: str) -> tuple[str, str]:
    """A tag's language and script. Both zh-TW and zh-HK are Hant, while zh-CN and zh are Hans."""
    language, _, rest = tag.partition("-")
    second = rest.partition("-")[0]
    if len(second) == 4:
        return language, second
    likely = get_global("likely_subtags")
    whole = likely.get(f"{language}_{second.upper()}") or likely.get(language, "_")
    return language, whole.split("_")[1].lower()
