from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from config.api import errors
from config.api.codec import dumps
from config.api.problems import Problem


def health(request: HttpRequest) -> HttpResponse:
    """Says that the process is up. It never touches the database."""
    if request.method not in ("GET", "HEAD"):
        return errors.respond(request, Problem(405, "method_not_allowed", "Use GET."))
    return HttpResponse(dumps({"status": "ok", "timestamp": timezone.now()}), "application/json")
