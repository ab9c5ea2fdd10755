import logging
import random
import re
import time
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse

from server.ops.monitoring.metrics import count_request

logger = logging.getLogger("parlour.requests")

PLAIN_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class RequestLog:
    """One line for each request. Queries, headers and bodies stay out, since they hold tokens."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = self.get_response(request)
        response["X-Request-ID"] = name = request_id(request.META.get("HTTP_X_REQUEST_ID", ""))
        route = request.resolver_match.route if request.resolver_match else ""
        log(name, request.method or "", request.path, route, response.status_code, began)
        return response


def request_id(given: str = "") -> str:
    return given if PLAIN_ID.fullmatch(given) else random.randbytes(8).hex()


def log(name: str, method: str, path: str, route: str, status: int, began: float) -> None:
    seconds = time.perf_counter() - began
    count_request(route, status, seconds)
    logger.info("%s %s %s %d %.1fms", name, method, quote(path[:200]), status, 1000 * seconds)
