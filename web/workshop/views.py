"""The workshop's routes. Only the settings of `parlour dev` lead here."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.core.handlers.wsgi import WSGIHandler
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import (
    conditional_page,
    require_http_methods,
    require_POST,
    require_safe,
)
from django.views.generic import RedirectView

from games.rules.sources import Source
from web.workshop import balance, children, files
from web.workshop.shapes import Answer, Balance, BalanceQuestion, Problem

# This package is not a Django app, so `parlour serve` finds neither these nor the templates.
STATIC = Path(__file__).with_name("static")
CLIENT = Path(__file__).parents[1] / "static/client"
JSON = "application/json"
SOURCE = "parlour.source"

Handler = Callable[[HttpRequest], HttpResponse]


def application(source: Source) -> Any:
    """The workshop of one game, as an ASGI application."""
    site: Any = WSGIHandler()
    return WSGIMiddleware(lambda environ, start: site({**environ, SOURCE: source}, start))


def own_page_only(respond: Handler) -> Handler:
    """Middleware that keeps other sites in the author's browser from using the workshop."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            own = f"http://{request.get_host()}"
        except DisallowedHost:
            return _text("The workshop answers only as 127.0.0.1 or localhost.", 400)
        # A browser asks before it sends JSON to another site, and nothing here says yes.
        simple_post = request.method == "POST" and request.content_type != JSON
        if request.headers.get("Origin", own) != own or simple_post:
            return _text("The workshop takes only JSON, from its own page.", 403)
        response = respond(request)
        response.setdefault("Cache-Control", "no-cache")
        response["Cross-Origin-Resource-Policy"] = "same-origin"
        return response

    return middleware


@require_safe
def page(request: HttpRequest, template: str) -> HttpResponse:
    return render(request, template, {"title": _source(request).path})


@require_safe
@conditional_page
def file_in(request: HttpRequest, folder: Path, name: str) -> HttpResponse:
    """Read anew each time, and tagged by its content, so that no save is ever missed."""
    if any(part.startswith(".") or not part for part in name.split("/")):
        raise Http404
    try:
        content = (folder / name).read_bytes()
    except (OSError, ValueError):
        raise Http404 from None
    return HttpResponse(content, mimetypes.guess_type(name)[0] or "application/octet-stream")


# For just long enough that the frames, which load together, fetch each of Parlour's files once.
own_file = cache_control(max_age=10)(file_in)


def board_file(request: HttpRequest, name: str, version: str = "") -> HttpResponse:
    return file_in(request, files.static_folder(_source(request), version), name)


@require_safe
def stamps(request: HttpRequest) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(files.stamps(_source(request))), JSON)


@require_POST
def ask(request: HttpRequest, saving: bool) -> HttpResponse:
    try:
        return HttpResponse(children.ask(_source(request), request.body, saving), JSON)
    except RequestDataTooBig:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        problem = Problem("input", f"The workshop opens games of up to {limit} MB.")
        return HttpResponse(msgspec.json.encode(Answer(problem=problem)), JSON)


@require_http_methods(["POST", "DELETE"])
def balance_report(request: HttpRequest, tab: str) -> HttpResponse:
    if request.method == "DELETE":
        balance.stop(tab)
        return HttpResponse(status=204)
    try:
        question = msgspec.json.decode(request.body, type=BalanceQuestion)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        answer = Balance(running=False, problem=f"The workshop cannot use this: {error}.")
    else:
        answer = balance.ask(_source(request), tab, question)
    return HttpResponse(msgspec.json.encode(answer), JSON)


def _source(request: HttpRequest) -> Source:
    source: Source = request.META[SOURCE]
    return source


def _text(message: str, status: int) -> HttpResponse:
    return HttpResponse(message, "text/plain", status)


urlpatterns = [
    re_path(r"^(?:workshop/)?$", RedirectView.as_view(url="/workshop", query_string=True)),
    path("workshop", page, {"template": "workshop.html"}),
    path("workshop/frame", page, {"template": "frame.html"}),
    path("workshop/stamps", stamps),
    path("workshop/show", ask, {"saving": False}),
    path("workshop/test", ask, {"saving": True}),
    path("workshop/balance/<slug:tab>", balance_report),
    path("static/workshop/<path:name>", own_file, {"folder": STATIC}),
    path("static/client/<path:name>", own_file, {"folder": CLIENT}),
    re_path(r"^static/games/[^/]+?(?:\.(?P<version>v\d+))?/(?P<name>.+)$", board_file),
]
