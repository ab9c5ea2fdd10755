"""A language for tests, made from the English: "Roll" becomes "⟦Ŕööļļ⟧".

It has no letter from A to Z, so any that a page shows was never marked. Its code is Greek's, so
the browser's own dates and lists have none either. Doubling the vowels makes it about 40% longer.
"""

import re
from string import ascii_letters

from core.i18n import catalogues, extraction
from games.rules import registry
from server.ops import messages

CODE = "el-xa"
LOOKALIKES = "áƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ"
LETTERS = {
    ord(letter): odd * (2 if letter in "aeiouy" else 1)
    for letter, odd in zip(ascii_letters, LOOKALIKES, strict=True)
}
# Places, a template's link, and the target of a link in Markdown.
KEPT = re.compile(r"({[^{}]*}|</?a>|\]\([^)]*\))")


def made_up(text):
    parts = enumerate(KEPT.split(text))
    return "".join(part if index % 2 else part.translate(LETTERS) for index, part in parts)


def word(text):
    return f"⟦{made_up(text)}⟧"


def write(data_folder):
    """Gives one installation the language, as an operator would."""
    folder = data_folder / "locale" / CODE
    sources = {"client": messages.of_client(), "server": messages.of_server()}
    sources |= {f"games/{kind}": messages.of_game(kind) for kind in registry.current()}
    for name, found in sources.items():
        catalogue = catalogues.empty(CODE)
        for english, context in found:
            forms = word(english) if isinstance(english, str) else tuple(map(word, english))
            catalogue.add(english, forms, context=context)
        extraction.write(catalogue, folder / f"{name}.po")
    for kind in registry.current():
        if file := registry.file_of(kind, "how-to-play.md"):
            (folder / f"games/{kind}.md").write_text(made_up(file.read_text("utf-8")), "utf-8")
