"""The browser client's pages. Each is an empty shell, which its script fills from `/api/v1`."""

import json
from pathlib import Path
from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe
from msgspec import to_builtins

from core.i18n.catalogues import languages
from core.outbound import mail
from games.signals import who_may_frame
from web import welcome
from web.site import present_site

MANIFEST = Path(__file__).with_name("static") / "client/app/manifest.json"


@require_safe
def shell(request: HttpRequest, **data: object) -> HttpResponse:
    server = {"mail": "on" if mail.is_on() else "off"}
    site = to_builtins(present_site())
    context: dict[str, object] = {"data": data | server, "languages": languages(), "site": site}
    # A visitor's first page is the home page, or on a closed server whichever they were sent to.
    if data["page"] == "home" or (settings.MEMBERS_ONLY and data["page"] != "lobby"):
        context["welcome"] = welcome.as_html()
    return render(request, "client.html", context)


def game_page(request: HttpRequest, id: UUID) -> HttpResponse:
    """No other site may frame it, unless an app names one for this game."""
    origins = [origin for _, origin in who_may_frame.send(None, game_id=id) if origin]
    if not origins:
        return shell(request, page="game", id=id)
    framed: Any = csp_replace({"frame-ancestors": origins})(xframe_options_exempt(shell))
    response: HttpResponse = framed(request, page="lobby", id=id)
    return response


@require_safe
def welcome_page(request: HttpRequest) -> HttpResponse:
    if (text := welcome.as_html()) is None:
        raise Http404
    return render(request, "welcome.html", {"welcome": text})


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    """What a phone needs to put the site on its home screen, under the club's name."""
    usual = json.loads(MANIFEST.read_bytes())
    icons = [icon | {"src": static(f"client/app/{icon['src']}")} for icon in usual["icons"]]
    own = usual | {"name": settings.SITE_NAME, "icons": icons}
    return JsonResponse(own, content_type="application/manifest+json")
