import logging
import random
import re
import time
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse

from config.monitoring.metrics import LATENCY

logger = logging.getLogger("parlour.requests")

PLAIN_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class RequestLog:
    """One line for each request. Queries, headers and bodies stay out, since they hold tokens."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = self.get_response(request)
        seconds, status = time.perf_counter() - began, response.status_code
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        response["X-Request-ID"] = name = (
            given if PLAIN_ID.fullmatch(given) else random.randbytes(8).hex()
        )
        LATENCY.labels(
            request.resolver_match.route if request.resolver_match else "", status
        ).observe(seconds)
        logger.info(
            "%s %s %s %d %.1fms",
            name,
            request.method,
            quote(request.path[:200]),
            status,
            1000 * seconds,
        )
        return response
