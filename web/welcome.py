"""The club's own words for visitors, from the Markdown file that `PARLOUR_WELCOME` names."""

import logging
from functools import lru_cache

import webencodings
from django.conf import settings
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

logger = logging.getLogger(__name__)


def as_html() -> SafeString | None:
    """The file is read each time, so that an edit needs no restart."""
    if not settings.WELCOME_FILE:
        return None
    try:
        with settings.WELCOME_FILE.open("rb") as file:
            return _render(file.read(settings.MAX_WELCOME_BYTES))
    except (OSError, UnicodeDecodeError) as error:
        logger.warning("PARLOUR_WELCOME cannot be read as UTF-8 text: %s", error)
        return None


@lru_cache(maxsize=1)
def _render(content: bytes) -> SafeString:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(webencodings.decode(content, "utf-8", "strict")[0])
    for token in tokens:
        # The page has its own first heading.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    html: str = markdown.renderer.render(tokens, markdown.options, {})
    return mark_safe(html)
