"""Each game's "How to play", from the `how-to-play.md` in its package."""

from functools import lru_cache

from django.templatetags.static import static
from markdown_it import MarkdownIt

from games import translations
from games.rules import registry


def how_to_play(kind: str, version: int | None = None) -> str | None:
    """As HTML, if the game has one. It is in the active language if the game has that."""
    if not (file := translations.how_to_play_file(kind, version)):
        return None
    text = file.read_text(encoding="utf-8", errors="replace")
    return render(registry.static_prefix(kind, version), text)


@lru_cache(maxsize=64)
def render(prefix: str, text: str) -> str:
    """`prefix` is where under /static/ its pictures are."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    for token in tokens:
        # The dialog's own title is an h2, so the file's first two levels both come below it.
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(max(int(token.tag[1]) + 1, 3), 6)}"
        for child in token.children or ():
            source = str(child.attrs.get("src", ""))
            if source.startswith("static/"):
                child.attrs["src"] = static(f"{prefix}/{source.removeprefix('static/')}")
    html: str = markdown.renderer.render(tokens, markdown.options, {})
    return html
