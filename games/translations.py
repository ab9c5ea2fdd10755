"""A game's own words in the active language, from `locale/<language>.po` in its package."""

import re
from collections.abc import Iterator
from functools import cache
from gettext import NullTranslations
from glob import escape
from pathlib import Path

from django.utils.translation import get_language

from core.i18n import catalogues, gettext, translatable
from games.rules import IllegalAction, registry
from games.rules.wire import Malformed

MAX_EXPLAINED_LENGTH = 500
# msgspec gives its errors only as English text, so they are known by their wording.
_MALFORMED = (
    translatable("An action is an object whose `type` is one of: {types}."),
    translatable("{field}: Expected `{expected}` >= {limit}."),
    translatable("{field}: Expected `{expected}` <= {limit}."),
    translatable("{field}: Invalid enum value {value}; choose from: {choices}."),
    translatable("{field}: Expected `{expected}`, got `{given}`; choose from: {choices}."),
    translatable("{field}: Expected `{expected}`, got `{given}`."),
    translatable("Expected `{expected}`, got `{given}`."),
    translatable("Object contains unknown field `{field}`; the fields are: {fields}."),
    translatable("Object missing required field `{field}`."),
)


def files_of(kind: str, language: str) -> tuple[Path, ...]:
    """The game's own catalogue, and then any that the language's folder has for it."""
    if language == catalogues.ENGLISH:
        return ()
    own = registry.file_of(kind, f"locale/{language}.po")
    return (*([own] if own else []), *catalogues.files_of(language, f"games/{escape(kind)}.po"))


def faults(kind: str) -> Iterator[str]:
    """What in the game's catalogues cannot be used."""
    for language in catalogues.codes():
        for file in files_of(kind, language):
            yield from catalogues.faults(language, file)


def how_to_play_file(kind: str, version: int | None = None) -> Path | None:
    language = get_language()
    if local := catalogues.files_of(language, f"games/{escape(kind)}.md"):
        return local[-1]
    translated = registry.file_of(kind, f"how-to-play.{language}.md", version)
    return translated or registry.file_of(kind, "how-to-play.md", version)


def in_words_of(kind: str, message: str) -> str:
    return message and _catalogue(kind).gettext(message)


def name_of(kind: str) -> str:
    """The game's name, or its kind if its rules are not installed."""
    return in_words_of(kind, registry.get(kind).name) if registry.has(kind) else kind


def reason_for(kind: str, refusal: IllegalAction) -> str:
    if len(refusal.args) != 1 or not isinstance(refusal.args[0], str):
        return str(refusal)
    message = in_words_of(kind, refusal.args[0])
    return message.format(**refusal.values) if refusal.values else message


def explain(error: Malformed) -> str:
    """What is wrong with an action or with options. A rare wording stays in English."""
    text = str(error)
    for message in _MALFORMED if len(text) <= MAX_EXPLAINED_LENGTH else ():
        if found := _pattern(message).fullmatch(text):
            return gettext(message, **found.groupdict())
    return text


@cache
def _pattern(message: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^`;]+?)", re.escape(message)))


def _catalogue(kind: str) -> NullTranslations:
    language = get_language()
    return catalogues.compiled(language, files_of(kind, language))
