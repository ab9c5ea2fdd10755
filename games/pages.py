"""The browser client's pages. Each is an empty shell, which its script fills from `/api/v1`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from accounts import google


@require_safe
def shell(request: HttpRequest, **data: object) -> HttpResponse:
    return render(
        request, "client.html", {"data": {**data, "google-client-id": google.client_id()}}
    )


# A game's own page is routed with the lobby, which decides who may frame it.
urlpatterns = [
    path("", shell, {"page": "home"}),
    path("account", shell, {"page": "account"}),
    path("invites/<uuid:id>", shell, {"page": "invite"}),
    path("leaderboards", shell, {"page": "leaderboards"}),
    path("players/<str:username>", shell, {"page": "player"}),
]
