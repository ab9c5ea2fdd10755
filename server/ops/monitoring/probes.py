from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST

from accounts.authentication import bearer_token
from core.api.codec import dumps
from core.api.problems import Problem
from games.models import Pulse
from server.ops.monitoring.metrics import exposition
from server.site.errors import respond

WORKER_SILENCE = timedelta(seconds=15)


def health(request: HttpRequest) -> HttpResponse:
    """Says that the process is up. It never touches the database."""
    return HttpResponse(dumps({"status": "ok", "timestamp": timezone.now()}), "application/json")


def worker_is_running() -> bool:
    seen = Pulse.last(Pulse.WORKER)
    return seen is not None and abs(timezone.now() - seen) <= WORKER_SILENCE


def ready(request: HttpRequest) -> HttpResponse:
    if not worker_is_running():
        return respond(request, Problem(503, "no_worker", "No worker is running.", retry_after=5))
    return health(request)


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return respond(request, Problem(404, "not_found", "Set METRICS_TOKEN to turn metrics on."))
    if not constant_time_compare(bearer_token(request) or "", settings.METRICS_TOKEN):
        return respond(
            request, Problem(401, "invalid_token", "Send METRICS_TOKEN as a Bearer token.")
        )
    return HttpResponse(exposition(), CONTENT_TYPE_LATEST)


PROBES = {"/health": health, "/ready": ready, "/metrics": metrics}
