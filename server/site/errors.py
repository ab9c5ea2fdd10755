"""Turns every failure into the error shape of the wire format that was called."""

import logging
from types import ModuleType
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework import exceptions

from compat.dice import errors as dice_errors
from compat.yahtzee import errors as yahtzee_errors
from core.api.codec import dumps
from core.api.problems import NO_ROUTE, Problem
from core.db.errors import DATABASE_TROUBLE
from core.i18n import gettext as _
from core.i18n import gettext_lazy

logger = logging.getLogger(__name__)

MAX_BODY_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
TOO_LARGE = Problem(
    413,
    "too_large",
    gettext_lazy("A request's body can be at most {size} bytes.", size=format(MAX_BODY_BYTES, ",")),
)
CRASH = Problem(500, "server_error", gettext_lazy("The server hit a bug, and has logged it."))
NO_DATABASE = Problem(
    503,
    "unavailable",
    gettext_lazy("The database cannot be used just now. Try again shortly."),
    retry_after=2,
)
PAGE_TITLES = {
    400: gettext_lazy("Bad Request"),
    403: gettext_lazy("Forbidden"),
    404: gettext_lazy("Not Found"),
    408: gettext_lazy("Request Timeout"),
    413: gettext_lazy("Content Too Large"),
    429: gettext_lazy("Too Many Requests"),
    500: gettext_lazy("Internal Server Error"),
    503: gettext_lazy("Service Unavailable"),
}
"""For people. In JSON, a problem's `title` is HTTP's own phrase in every language."""


def is_api(path: str) -> bool:
    return f"{path}/".startswith(("/api/", "/_ah/", "/gaas/", "/health/", "/ready/", "/metrics/"))


def compat_errors(path: str) -> ModuleType | None:
    """The error module of the outside wire format that owns this path, if one does."""
    if f"{path}/".startswith(("/api/v1/", "/api/schema/", "/api/docs/")):
        return None
    return {"api": dice_errors, "_ah": yahtzee_errors}.get(path.removeprefix("/").partition("/")[0])


def respond(request: HttpRequest, problem: Problem) -> HttpResponse:
    if compat := compat_errors(request.path_info):
        status, body = compat.shape(problem)
        response = HttpResponse(dumps(body), "application/json", status)
    elif is_api(request.path_info):
        body = problem.rfc_9457()
        response = HttpResponse(dumps(body), "application/problem+json", problem.status)
    else:
        shown = problem.rfc_9457()
        shown["title"] = PAGE_TITLES.get(problem.status, shown["title"])
        response = render(request, "error.html", shown, status=problem.status)
    for name, value in problem.headers().items():
        response[name] = value
    return response


def database_trouble(request: HttpRequest, error: Exception) -> HttpResponse | None:
    return respond(request, problem_of(error)) if isinstance(error, DATABASE_TROUBLE) else None


def problem_of(error: Exception) -> Problem:
    """For work outside Django. What is not a refusal is logged."""
    if isinstance(error, exceptions.APIException):
        return Problem.of(error)
    if isinstance(error, DATABASE_TROUBLE):
        logger.error("The database cannot be used: %s", " ".join(str(error).split()))
        return NO_DATABASE
    logger.error("A request met a bug.", exc_info=error)
    return CRASH


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    request = context["request"]
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    if isinstance(error, exceptions.APIException):
        return respond(request, Problem.of(error))
    return database_trouble(request, error)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, Problem(400, "invalid", _("The request is malformed.")))


def forbidden(request: HttpRequest, exception: PermissionDenied) -> HttpResponse:
    return respond(request, Problem(403, "forbidden", str(exception) or _("You may not do this.")))


def form_refused(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's check against forged forms failed. Behind a tunnel, every form fails it."""
    advice = _(
        "The form was refused. Allow cookies, reload its page and try again. If this server is "
        "behind a proxy or a tunnel, its operator must set PUBLIC_URL to the address that your "
        "browser shows, with https:// if it has that, and restart it."
    )
    return respond(request, Problem(403, "forbidden", advice))


def not_found(request: HttpRequest, exception: Http404) -> HttpResponse:
    no_page = Problem(404, "not_found", _("There is no such page."))
    return respond(request, NO_ROUTE if is_api(request.path_info) else no_page)


def server_error(request: HttpRequest) -> HttpResponse:
    return respond(request, CRASH)
