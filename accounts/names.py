"""What a name may hold, and when two names are the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError

from core.i18n import gettext as _

MAX_USERNAME_LENGTH = 40
MAX_DISPLAY_NAME_LENGTH = 64

# Letters and marks that draw nothing, with which one name could pass for another.
INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
# Characters that reverse the text after them.
DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
JOINERS = "\u200c\u200d"
BRAILLE_BLANK = "\u2800"


def fold(username: str) -> str:
    """The key under which a name is looked up, and a username is unique."""
    seen = "".join(
        character
        for character in INVISIBLE.sub("", username).replace(BRAILLE_BLANK, " ")
        if unicodedata.category(character) != "Cf"
    )
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", seen).casefold())
    # A page shows a run of spaces as one.
    return " ".join(folded.split())


def is_name_character(character: str) -> bool:
    # Marks count as letters: Hindi or Thai cannot be written without them.
    letter_or_digit = unicodedata.category(character)[0] in "LMN"
    return (letter_or_digit or character in "._-@+ ") and not INVISIBLE.match(character)


def validate_username(username: str) -> None:
    name = unicodedata.normalize("NFKC", username).strip()
    if not name or len(username) > MAX_USERNAME_LENGTH:
        raise ValidationError(_("A username has 1 to {most} characters.", most=MAX_USERNAME_LENGTH))
    if not all(is_name_character(c) or _joins_letters(name, at) for at, c in enumerate(name)):
        raise ValidationError(
            _("A username holds only letters, digits, spaces and the signs . _ - @ and +.")
        )
    if name in (".", ".."):
        raise ValidationError(_("A username cannot be just one or two dots: no URL could name it."))


def _joins_letters(name: str, at: int) -> bool:
    """Persian and Sinhala are spelled with zero-width joiners and non-joiners."""
    inside = name[at] in JOINERS and 0 < at < len(name) - 1
    return inside and all(unicodedata.category(name[at + step])[0] in "LM" for step in (-1, 1))


def is_blank(name: str) -> bool:
    return all(unicodedata.category(character)[0] in "MZ" for character in fold(name))


def is_display_character(character: str) -> bool:
    control = unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
    return not control and not DIRECTION_OVERRIDES.match(character)


def validate_display_name(name: str) -> None:
    if not all(map(is_display_character, name)):
        raise ValidationError(_("A name is one line, with no control characters."))
    if name and is_blank(name):
        raise ValidationError(_("A name needs a character that can be seen."))
