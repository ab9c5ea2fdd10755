"""Lets one test find its way through a page in either language."""

import pytest

from core.i18n import catalogues
from games.rules import registry

in_each_language = pytest.mark.parametrize("locale", ["en-GB", "zh-TW"])
"""Give `locale` to `browser.person` or to `member`."""


def words(locale, kind=None):
    """Translates as the client does, or as that game's board does."""
    if locale.startswith("en"):
        return lambda message, **values: message.format(**values)
    folder = catalogues.FOLDER / "zh-hant"
    files = [registry.file_of(kind, "locale/zh-hant.po")] if kind else folder.glob("client.po")
    messages = catalogues.for_scripts(catalogues.read("zh-hant", files))
    return lambda message, **values: messages[message].format(**values)
