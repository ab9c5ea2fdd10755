"""The browser client's pages. Each is an empty shell, which its script fills from `/api/v1`."""

from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe
from msgspec import to_builtins

from accounts import google
from core.i18n.catalogues import languages
from core.outbound import mail
from games.signals import who_may_frame
from web.site import present_site


@require_safe
def shell(request: HttpRequest, **data: object) -> HttpResponse:
    server = {"google-client-id": google.client_id(), "mail": "on" if mail.is_on() else "off"}
    site = to_builtins(present_site())
    context = {"data": data | server, "languages": languages(), "site": site}
    return render(request, "client.html", context)


def game_page(request: HttpRequest, id: UUID) -> HttpResponse:
    """No other site may frame it, unless an app names one for this game."""
    origins = [origin for _, origin in who_may_frame.send(None, game_id=id) if origin]
    if not origins:
        return shell(request, page="game", id=id)
    framed: Any = csp_replace({"frame-ancestors": origins})(xframe_options_exempt(shell))
    response: HttpResponse = framed(request, page="lobby", id=id)
    return response
