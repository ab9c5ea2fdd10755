"""The browser client's pages. Each is an empty shell, which its script fills from `/api/v1`."""

from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.contrib.staticfiles.finders import FileSystemFinder
from django.core.files.storage import FileSystemStorage
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import path
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from accounts import google
from core.outbound import mail
from games.rules import registry
from games.signals import who_may_frame


class BoardFinder(FileSystemFinder):
    """Serves each game's `static` folder at /static/games/<kind>/."""

    def __init__(self) -> None:
        super().__init__()
        self.locations, self.storages = [], {}
        for kind in registry.current():
            if folder := registry.file_of(kind, "static"):
                storage: Any = FileSystemStorage(folder)
                storage.prefix, self.storages[str(folder)] = f"games/{kind}", storage
                self.locations.append((storage.prefix, str(folder)))


def board_file(kind: str, name: str) -> str | None:
    """Its URL, if the game has it."""
    return static(f"games/{kind}/{name}") if registry.file_of(kind, f"static/{name}") else None


@require_safe
def shell(request: HttpRequest, **data: object) -> HttpResponse:
    server = {"google-client-id": google.client_id(), "mail": "on" if mail.is_on() else "off"}
    return render(request, "client.html", {"data": data | server})


def game_page(request: HttpRequest, id: UUID) -> HttpResponse:
    """No other site may frame it, unless an app names one for this game."""
    origins = [origin for _, origin in who_may_frame.send(None, game_id=id) if origin]
    if not origins:
        return shell(request, page="game", id=id)
    framed: Any = csp_replace({"frame-ancestors": origins})(xframe_options_exempt(shell))
    response: HttpResponse = framed(request, page="lobby", id=id)
    return response


urlpatterns = [
    path("", shell, {"page": "home"}),
    path("account", shell, {"page": "account"}),
    path("games/<uuid:id>", game_page),
    path("history", shell, {"page": "history"}),
    path("watch", shell, {"page": "watch"}),
    path("invites/<uuid:id>", shell, {"page": "invite"}),
    path("tournaments", shell, {"page": "tournaments"}),
    path("tournaments/<uuid:id>", shell, {"page": "tournament"}),
    path("leaderboards", shell, {"page": "leaderboards"}),
    path("players/<str:username>", shell, {"page": "player"}),
]
