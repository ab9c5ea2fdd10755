"""A language's catalogue for the browser: the client's sentences, and each game's."""

from functools import cache

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from core.api.codec import dumps
from core.i18n import catalogues
from games import translations
from games.rules import registry


@require_safe
@cache_control(no_cache=True)
@conditional_page
def catalogue(request: HttpRequest, language: str) -> HttpResponse:
    if language not in catalogues.codes():
        raise Http404
    content = _content(language, tuple(registry.current()))
    return HttpResponse(content, "application/json", headers={"Content-Language": language})


@cache
def _content(language: str, kinds: tuple[str, ...]) -> bytes:
    client = catalogues.read(language, catalogues.files_of(language, "client.po"))
    games = {
        kind: catalogues.for_scripts(catalogues.read(language, files))
        for kind in kinds
        if (files := translations.files_of(kind, language))
    }
    return dumps(
        {
            "plurals": catalogues.plural_forms(client),
            "client": catalogues.for_scripts(client),
            "games": games,
        }
    )
