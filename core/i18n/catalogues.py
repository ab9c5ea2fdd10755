"""Reads gettext's `.po` files as they are, so that a translation needs no build step."""

from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations, NullTranslations, c2py
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ENGLISH = "en"
FOLDER = Path(__file__).with_name("locale")


@cache
def codes() -> tuple[str, ...]:
    return (ENGLISH, *sorted(folder.name for folder in FOLDER.iterdir()))


@cache
def languages() -> dict[str, str]:
    """Each language's own name for itself, by code."""
    return {code: Locale.parse(code, sep="-").get_display_name() or code for code in codes()}


def read(language: str, files: Iterable[Path]) -> Catalog:
    merged = Catalog(locale=Locale.parse(language, sep="-"), fuzzy=False)
    for file in files:
        with file.open("rb") as source:
            for message in read_po(source):
                if message.id and message.string and not message.fuzzy:
                    merged[message.id] = message
    return merged


@cache
def for_server(language: str | None) -> NullTranslations:
    if not language or language == "en" or language not in languages():
        return NullTranslations()
    compiled = BytesIO()
    write_mo(compiled, read(language, (FOLDER / language).glob("server*.po")))
    compiled.seek(0)
    return GNUTranslations(compiled)


def for_scripts(catalogue: Catalog) -> dict[str, object]:
    """Translations by English text, as lib/language.js reads them."""
    found: dict[str, object] = {}
    for message in catalogue:
        if english := message.id[0] if message.pluralizable else message.id:
            key = f"{message.context}\x04{english}" if message.context else str(english)
            found[key] = message.string
    return found


def plural_forms(catalogue: Catalog) -> list[int]:
    """The form for each count below 200. A page may not evaluate the formula itself."""
    return list(map(c2py(catalogue.plural_expr), range(200)))
