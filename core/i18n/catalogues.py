"""Reads gettext's `.po` files as they are, so that a translation needs no build step.

Each language is a folder, in Parlour itself or in the data folder's `locale`. Whatever in a file
cannot be used is left out, and so stays in English. `faults` says what that is.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, NullTranslations, c2py
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.conf import settings

ENGLISH = "en"
FOLDER = Path(__file__).with_name("locale")
_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}")
# Our own places, and Django's. A brace or a % that is alone would break a format too.
_PLACE = re.compile(r"{{|}}|{[^{}]*}|[{}]")
_DJANGO_PLACE = re.compile(r"%\(\w+\)[sd]|%")


class Unreadable(Exception):
    pass


def local_folder() -> Path:
    """For an installation's own languages and corrections, which outlast an upgrade."""
    return Path(settings.DATA_DIR, "locale")


def folders() -> list[Path]:
    """Every folder that has a catalogue, with those that prevail last."""
    found = (file.parent for root in (FOLDER, local_folder()) for file in root.glob("*/**/*.po"))
    return list(dict.fromkeys(each.parent if each.name == "games" else each for each in found))


def locale_of(code: str) -> Locale | None:
    """The nearest locale that Babel knows, if this is a language's code in lower case."""
    tags = code.split("-") if _CODE.fullmatch(code) else []
    for length in range(len(tags), 0, -1):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(tags[:length]))
    return None


@cache
def codes() -> tuple[str, ...]:
    found = {folder.name for folder in folders() if locale_of(folder.name)}
    return (ENGLISH, *sorted(found - {ENGLISH}))


def languages() -> dict[str, str]:
    """Each language's own name for itself, by code."""
    return {code: _own_name(code) for code in codes()}


@cache
def _own_name(code: str) -> str:
    locale = locale_of(code)
    return (locale and locale.get_display_name()) or code


def files_of(language: str, pattern: str) -> tuple[Path, ...]:
    """The language's files of this name, with those that prevail last."""
    roots = (FOLDER, local_folder()) if language in codes()[1:] else ()
    return tuple(file for root in roots for file in sorted((root / language).glob(pattern)))


def parse(language: str, file: Path) -> list[Message]:
    """All that is in the file, usable or not, with its plural forms in Babel's order."""
    try:
        with file.open("rb") as source:
            catalogue = read_po(source, locale_of(language), abort_invalid=True)
        order = _plural_order(catalogue, empty(language))
        for message in catalogue:
            if message.pluralizable:
                message.string = tuple(_forms(message.string)[index] for index in order)
    except Exception as error:  # Babel raises many kinds for a damaged file.
        raise Unreadable(f"{file} cannot be read: {' '.join(str(error).split())}") from None
    return [message for message in catalogue if message.id]


def _plural_order(given: Catalog, wanted: Catalog) -> list[int]:
    """Which given form serves as each wanted one. Tools differ: French has two forms, or three."""
    theirs, ours = c2py(given.plural_expr), c2py(wanted.plural_expr)
    examples = {ours(count): count for count in (10**6, 0, *range(200, 0, -1))}
    return [theirs(examples.get(form, 10**6)) for form in range(wanted.num_plurals)]


def empty(language: str) -> Catalog:
    return Catalog(locale=locale_of(language), fuzzy=False)


def read(language: str, files: Iterable[Path]) -> Catalog:
    """The translations that can be used. Each file is read once, so do not change the result."""
    return _read(language, tuple(files))


@cache
def _read(language: str, files: tuple[Path, ...]) -> Catalog:
    merged = empty(language)
    for file in files:
        with suppress(Unreadable):
            for message in parse(language, file):
                if is_translated(message) and not _fault_in(message):
                    merged.delete(message.id, message.context)
                    merged[message.id] = message
    return merged


def is_translated(message: Message) -> bool:
    return bool(message.id) and all(_forms(message.string)) and not message.fuzzy


def faults(language: str, file: Path) -> Iterator[str]:
    """Why the file, or any of its translations, cannot be used."""
    try:
        messages = parse(language, file)
    except Unreadable as error:
        yield str(error)
        return
    for message in filter(is_translated, messages):
        if fault := _fault_in(message):
            yield f'{file}, line {message.lineno}: "{_forms(message.id)[0]}" {fault}.'


def _fault_in(message: Message) -> str | None:
    english, translated = _forms(message.id), _forms(message.string)
    pattern = _DJANGO_PLACE if "%(" in english[-1] else _PLACE
    places = [set(pattern.findall(form)) for form in english]
    # A form such as "one day" may do without its count.
    optional = {"{count}"} if message.pluralizable else set()
    needed, allowed = set.intersection(*places) - optional, set.union(*places) | optional
    for form in translated:
        if not needed <= set(pattern.findall(form)) <= allowed:
            return f"must keep its places, which are: {' '.join(sorted(allowed)) or 'none'}"
    return None


def _forms(text: str | Iterable[str] | None) -> tuple[str, ...]:
    return (text or "",) if text is None or isinstance(text, str) else tuple(text)


@cache
def compiled(language: str, files: tuple[Path, ...]) -> NullTranslations:
    if not files:
        return NullTranslations()
    binary = BytesIO()
    write_mo(binary, read(language, files))
    binary.seek(0)
    return GNUTranslations(binary)


@cache
def for_server(language: str | None) -> NullTranslations:
    language = language or ENGLISH
    return compiled(language, files_of(language, "server.po"))


def for_scripts(catalogue: Catalog) -> dict[str, object]:
    """Translations by English text, as lib/language.js reads them."""
    found: dict[str, object] = {}
    for message in catalogue:
        if english := _forms(message.id)[0]:
            found[f"{message.context}\x04{english}" if message.context else english] = (
                message.string
            )
    return found


def plural_forms(catalogue: Catalog) -> list[int]:
    """The form for each count below 200. A page may not evaluate the formula itself."""
    return list(map(c2py(catalogue.plural_expr), range(200)))
