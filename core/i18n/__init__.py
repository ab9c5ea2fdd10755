"""Sentences for players, in their language.

A message is a whole English sentence with named places, as in `_("{name} has left.", name=name)`.
The language is the one that is active in Django.
"""

from django.utils.functional import lazy
from django.utils.translation import get_language

from core.i18n import catalogues
from core.i18n.choice import answering, language_of, prefer

__all__ = [
    "answering",
    "gettext",
    "gettext_lazy",
    "language_of",
    "look_up",
    "ngettext",
    "prefer",
    "translatable",
]


def gettext(message: str, /, **values: object) -> str:
    return look_up(message).format(**values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """For a sentence that depends on a count, which fills `{count}`."""
    message = catalogues.for_server(get_language()).ngettext(one, many, count)
    return message.format(**{"count": f"{count:,}", **values})


_lazy = lazy(gettext, str)


def gettext_lazy(message: str, /, **values: object) -> str:
    """For a message that is made before any request, such as a class's attribute."""
    return _lazy(message, **values)


def translatable(message: str) -> str:
    """Puts a message in the catalogue, and leaves it in English until it is looked up."""
    return message


def look_up(message: str, language: str | None = None) -> str:
    """A message's translation, with its places unfilled."""
    return message and catalogues.for_server(language or get_language()).gettext(message)
