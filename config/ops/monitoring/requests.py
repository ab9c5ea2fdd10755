import logging
import random
import re
import time
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse

from config.ops.monitoring.metrics import LATENCY
from games.drafts import draft_of

logger = logging.getLogger("parlour.requests")

PLAIN_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class RequestLog:
    """One line for each request. Queries, headers and bodies stay out, since they hold tokens."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = self.get_response(request)
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        response["X-Request-ID"] = name = (
            given if PLAIN_ID.fullmatch(given) else random.randbytes(8).hex()
        )
        log = partial(_log, name, request, response.status_code, began)
        if draft := draft_of(request):
            draft.log = log
        else:
            log()
        return response


def _log(name: str, request: HttpRequest, status: int, began: float) -> None:
    seconds = time.perf_counter() - began
    route = request.resolver_match.route if request.resolver_match else ""
    LATENCY.labels(route, status).observe(seconds)
    path = quote(request.path[:200])
    logger.info("%s %s %s %d %.1fms", name, request.method, path, status, 1000 * seconds)
