from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from rest_framework.exceptions import APIException

from core.api.problems import Problem
from core.db.errors import DATABASE_TROUBLE
from core.i18n import gettext as _
from server.ops.monitoring.probes import PROBES
from server.site import errors, members


def routed_path(path: str) -> str:
    """A path works with or without a trailing slash. Only the admin's routes have one."""
    return path if path == "/" or path.startswith("/admin/") else path.removesuffix("/")


class RequestChecks:
    """Answers the probes, and refuses unknown hosts, malformed requests and non-members."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.path_info = routed_path(request.path_info)
        if response := _own_answer(request):
            # CommonMiddleware adds it to the rest. A client of HTTP/1.0 cannot do without.
            response["Content-Length"] = len(response.content)
            return response
        return self.get_response(request)

    def process_view(
        self, request: HttpRequest, view: Callable[..., object], *arguments: object
    ) -> HttpResponse | None:
        try:
            members.admit(request, view)
        except (APIException, *DATABASE_TROUBLE) as error:
            return errors.respond(request, errors.problem_of(error))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.database_trouble(request, error)


def _own_answer(request: HttpRequest) -> HttpResponse | None:
    # Probes come before the host check, because load balancers and monitors call by address.
    if probe := PROBES.get(request.path_info):
        if request.method not in ("GET", "HEAD"):
            return errors.respond(request, Problem(405, "method_not_allowed", "Use GET."))
        try:
            return probe(request)
        except DATABASE_TROUBLE:
            return errors.respond(request, errors.NO_DATABASE)
    if problem := _problem_with(request):
        return errors.respond(request, problem)
    return None


def _problem_with(request: HttpRequest) -> Problem | None:
    try:
        request.get_host()
    except DisallowedHost:
        advice = _(
            "This server does not answer to that host name. Set PUBLIC_URL or ALLOWED_HOSTS."
        )
        return Problem(400, "unknown_host", advice)
    if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
        return Problem(400, "invalid", _("A URL cannot hold a NUL character."))
    if int(request.META.get("CONTENT_LENGTH") or 0) > errors.MAX_BODY_BYTES:
        return errors.TOO_LARGE
    return None
