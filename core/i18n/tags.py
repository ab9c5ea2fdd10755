"""`{% t "A whole sentence for {name}." name=name %}`, which every template can use."""

from django.template import Library
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from core.i18n import look_up

register = Library()


@register.simple_tag
def t(message: str, href: str = "", **values: object) -> SafeString:
    """With `href`, the words between `<a>` and `</a>` become a link. All else stays text."""
    text = str(escape(look_up(message)))
    if href:
        text = text.replace(escape("<a>"), '<a href="{href}">').replace(escape("</a>"), "</a>")
    return format_html(text, href=href, **values)
