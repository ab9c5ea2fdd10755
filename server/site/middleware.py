from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.response import SimpleTemplateResponse
from django.urls import resolve

from core.api.problems import Problem
from core.jobs.threads import DATABASE_TROUBLE
from server.ops.monitoring.probes import PROBES
from server.play.body import BODY_SECONDS, TOO_SLOW
from server.site import errors

TOKEN_APIS = ("/api/v1/", "/api/games", "/api/auth/", "/_ah/")


def routed_path(path: str) -> str:
    """A path works with or without a trailing slash. Only the admin's routes have one."""
    return path if path == "/" or path.startswith("/admin/") else path.removesuffix("/")


class FrontDoor:
    """Refuses what no view should have to think about, in the caller's own error shape."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.path_info = routed_path(request.path_info)
        if probe := PROBES.get(request.path_info):
            # Before the host check, because load balancers and monitors call by address.
            if request.method not in ("GET", "HEAD"):
                return errors.respond(request, Problem(405, "method_not_allowed", "Use GET."))
            try:
                return probe(request)
            except DATABASE_TROUBLE:
                return errors.respond(request, errors.NO_DATABASE)
        if problem := _problem_with(request):
            return errors.respond(request, problem)
        if request.path_info.startswith(TOKEN_APIS):
            return _straight_to_the_view(request)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.database_trouble(request, error)


def _straight_to_the_view(request: HttpRequest) -> HttpResponse:
    """Later middleware is for cookies, pages and files, which these APIs have none of."""
    request.resolver_match = route = resolve(request.path_info)
    response: HttpResponse = route.func(request, *route.args, **route.kwargs)
    return response.render() if isinstance(response, SimpleTemplateResponse) else response


def _problem_with(request: HttpRequest) -> Problem | None:
    try:
        request.get_host()
    except DisallowedHost:
        advice = "This server does not answer to that host name. Set PUBLIC_URL or ALLOWED_HOSTS."
        return Problem(400, "unknown_host", advice)
    if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
        return Problem(400, "invalid", "A URL cannot hold a NUL character.")
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
    if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        return Problem(413, "too_large", f"A request's body can be at most {limit:,} bytes.")
    if request.META.get("asgi.scope", {}).get(TOO_SLOW):
        return Problem(408, "too_slow", f"The body did not arrive in {BODY_SECONDS} seconds.")
    return None
