"""The name of a guest who has not chosen one. What tells two apart comes first, for a phone."""

import re

from django.utils import translation

from core.i18n import catalogues, gettext_lazy
from core.i18n import gettext as _

ANIMALS = (
    gettext_lazy("Badger"),
    gettext_lazy("Camel"),
    gettext_lazy("Dolphin"),
    gettext_lazy("Eagle"),
    gettext_lazy("Fox"),
    gettext_lazy("Giraffe"),
    gettext_lazy("Hedgehog"),
    gettext_lazy("Iguana"),
    gettext_lazy("Jaguar"),
    gettext_lazy("Koala"),
    gettext_lazy("Lion"),
    gettext_lazy("Moose"),
    gettext_lazy("Narwhal"),
    gettext_lazy("Otter"),
    gettext_lazy("Panda"),
    gettext_lazy("Quail"),
    gettext_lazy("Rabbit"),
    gettext_lazy("Swan"),
    gettext_lazy("Tiger"),
    gettext_lazy("Walrus"),
    gettext_lazy("Yak"),
    gettext_lazy("Zebra"),
)


def default_for(tag: str) -> str:
    """The name, in the active language, of the guest whose username ends in these hex digits."""
    number, animal = divmod(int(tag, 16), len(ANIMALS))
    return _("{animal} {number} (guest)", animal=ANIMALS[animal], number=10 + number % 90)


def is_default(name: str, username: str) -> bool:
    """Whether this guest's display name was given to them, in any language, and not chosen."""
    tag = username.removeprefix("guest-")
    # Guests from earlier releases have names of this form.
    given = {f"Guest {tag[:4].upper()}"}
    if re.fullmatch("[0-9a-f]+", tag):
        for code in catalogues.codes():
            with translation.override(code):
                given.add(default_for(tag))
    return name in given
