"""A language's catalogue for the browser: the client's sentences, and each game's."""

from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from core.i18n import catalogues
from games.rules import registry


@require_safe
@cache_control(no_cache=True)
@conditional_page
def catalogue(request: HttpRequest, language: str) -> JsonResponse:
    if language not in catalogues.languages():
        raise Http404
    client = catalogues.read(language, (catalogues.FOLDER / language).glob("client*.po"))
    games = {
        kind: catalogues.for_scripts(catalogues.read(language, [file]))
        for kind in registry.current()
        if (file := registry.file_of(kind, f"locale/{language}.po"))
    }
    body = {
        "plurals": catalogues.plural_forms(client),
        "client": catalogues.for_scripts(client),
        "games": games,
    }
    return JsonResponse(body, json_dumps_params={"ensure_ascii": False})
