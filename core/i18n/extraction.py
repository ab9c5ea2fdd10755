"""Finds the marked messages in Python, JavaScript and templates, and keeps catalogues current."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from core.i18n import catalogues

PYTHON: dict[str, Any] = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "translatable"]),
    "ngettext": (1, 2),
}
NOT_OURS = {"tests", "vendor", "migrations", "node_modules"}
_STRING = r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`$\n]*`)"""
_CALL = re.compile(rf"(?<![\w$])(t[nc]?)\s*\(\s*{_STRING}(?:\s*,\s*{_STRING})?")
# Strings are matched too, so that what looks like a comment inside one is passed over.
_COMMENT = re.compile(rf"{_STRING}|/\*[\s\S]*?\*/|(?<!\S)//.*")
_TAG = re.compile(r"""{%\s*t\s+(["'])(.*?)\1""")


class Source(NamedTuple):
    """A message as the code has it."""

    english: str | tuple[str, ...]
    context: str | None = None

    @classmethod
    def of(cls, message: Message) -> "Source":
        english = message.id
        return cls(english if isinstance(english, str) else tuple(english), message.context)

    @property
    def singular(self) -> str:
        return self.english if isinstance(self.english, str) else self.english[0]


def files_in(folder: Path, *suffixes: str) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        if file.suffix in suffixes and not NOT_OURS & set(file.relative_to(folder).parts):
            yield file


def in_python(files: Iterable[Path], keywords: dict[str, Any] = PYTHON) -> set[Source]:
    found = (each for file in files for each in extract_from_file("python", file, keywords))
    return {Source(english, context) for _, english, _, context in found}


def in_scripts(files: Iterable[Path]) -> set[Source]:
    """Babel's own extractor misses a call that is inside the arguments of another."""
    found = set()
    for file in files:
        code = _COMMENT.sub(lambda found: found[1] or " ", file.read_text("utf-8"))
        for name, first, second in _CALL.findall(code):
            if name == "t":
                found.add(Source(_unquoted(first)))
            elif second:
                one, other = _unquoted(first), _unquoted(second)
                found.add(Source((one, other)) if name == "tn" else Source(other, one))
    return found


def _unquoted(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else {"n": "\n", "t": "\t"}.get(escape[3], escape[3])

    return re.sub(r"\\(?:u([0-9a-fA-F]{4})|u{([0-9a-fA-F]+)}|(.))", unescaped, literal[1:-1])


def in_templates(files: Iterable[Path]) -> set[Source]:
    return {Source(tag[2]) for file in files for tag in _TAG.finditer(file.read_text("utf-8"))}


def merged(language: str, sources: Iterable[Source], earlier: Iterable[Path]) -> Catalog:
    """Exactly these messages, with the translations and comments of the earlier files.

    Raises Unreadable, so that a damaged file is never written over.
    """
    known: dict[tuple[str, str | None], Message] = {}
    for message in (message for file in earlier for message in catalogues.parse(language, file)):
        key = Source.of(message).singular, message.context
        if key not in known or catalogues.is_translated(message):
            known[key] = message
    catalogue = catalogues.empty(language)
    for source in sorted(sources, key=lambda each: (each.singular, each.context or "", repr(each))):
        message = catalogue.add(source.english, context=source.context)
        message.flags.clear()
        old = known.get((source.singular, source.context))
        if old and old.pluralizable == message.pluralizable:
            message.string, message.user_comments = old.string, old.user_comments
            message.flags |= old.flags & {"fuzzy"}
    return catalogue


def write(catalogue: Catalog, file: Path) -> None:
    """Writes no date and no line numbers, so the file changes only when its messages do."""
    body = BytesIO()
    write_po(body, catalogue, width=0, omit_header=True, no_location=True)
    header = (
        'msgid ""\nmsgstr ""\n'
        f'"Language: {catalogue.locale_identifier}\\n"\n'
        f'"Plural-Forms: {catalogue.plural_forms}\\n"\n'
        '"Content-Type: text/plain; charset=utf-8\\n"\n\n'
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")


def shortfalls(language: str, sources: set[Source], files: Iterable[Path]) -> list[str]:
    """What keeps these files from translating exactly these messages."""
    held = [message for file in files for message in catalogues.parse(language, file)]
    listed = set(map(Source.of, held))
    translated = set(map(Source.of, filter(catalogues.is_translated, held)))
    found = [f"Missing: {each.singular}" for each in sources - listed]
    found += [f"Untranslated: {each.singular}" for each in (sources & listed) - translated]
    found += [f"Obsolete: {each.singular}" for each in listed - sources]
    return sorted(found) + [fault for file in files for fault in catalogues.faults(language, file)]
