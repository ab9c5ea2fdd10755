"""Turns every failure into the error shape of the wire format that was called."""

import logging
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework import exceptions

from config.api.codec import dumps
from config.api.problems import Problem

logger = logging.getLogger(__name__)

NO_ROUTE = Problem(404, "not_found", "There is no such route. /api/docs lists them all.")
CRASH = Problem(500, "server_error", "The server hit a bug, and has logged it.")
NO_DATABASE = Problem(
    503, "unavailable", "The database cannot be used just now. Try again shortly.", retry_after=2
)


def is_api(path: str) -> bool:
    return path.startswith(("/api/", "/health"))


def respond(request: HttpRequest, problem: Problem) -> HttpResponse:
    if is_api(request.path_info):
        response = HttpResponse(dumps(problem.rfc_9457()), "application/problem+json")
    else:
        response = render(request, "error.html", problem.rfc_9457())
    response.status_code = problem.status
    if problem.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if problem.retry_after:
        response["Retry-After"] = str(problem.retry_after)
    return response


def database_trouble(request: HttpRequest, error: Exception) -> HttpResponse | None:
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    logger.error("The database cannot be used: %s", " ".join(str(error).split()))
    return respond(request, NO_DATABASE)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    request = context["request"]
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    if isinstance(error, exceptions.APIException):
        return respond(request, Problem.of(error))
    return database_trouble(request, error)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, Problem(400, "invalid", "The request is malformed."))


def forbidden(request: HttpRequest, exception: PermissionDenied) -> HttpResponse:
    return respond(request, Problem(403, "forbidden", str(exception) or "You may not do this."))


def not_found(request: HttpRequest, exception: Http404) -> HttpResponse:
    no_page = Problem(404, "not_found", "There is no such page.")
    return respond(request, NO_ROUTE if is_api(request.path_info) else no_page)


def server_error(request: HttpRequest) -> HttpResponse:
    return respond(request, CRASH)
