"""Sentences for players, in their language.

A message is a whole English sentence with named places, as in `_("{name} has left.", name=name)`.
The language is the one that is active in Django.
"""

from django.utils.functional import lazy
from django.utils.translation import get_language

from core.i18n import catalogues
from core.i18n.choice import answering, language_of, prefer

__all__ = ["answering", "gettext", "gettext_lazy", "language_of", "ngettext", "prefer"]


def gettext(message: str, /, **values: object) -> str:
    return catalogues.for_server(get_language()).gettext(message).format(**values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """For a sentence that depends on a count, which fills `{count}`."""
    message = catalogues.for_server(get_language()).ngettext(one, many, count)
    return message.format(**{"count": f"{count:,}", **values})


gettext_lazy = lazy(gettext, str)
"""For a message that is made before any request, such as a class's attribute."""
