"""Chooses the language of each request's answer."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.translation import get_language

from core.i18n.choice import answering, asked_for

API, SOCKET, SCHEMA = "/api/v1/", "/api/v1/socket/", "/api/v1/schema/"
SAME_FOR_ALL = (
    # The outside wire formats, and the API's own documents.
    *("/api/", "/_ah/", "/gaas/", "/login_example.html/"),
    *("/admin/", "/health/", "/ready/", "/metrics/"),
    *("/static/", "/messages/"),
)


def asked_language(request: HttpRequest) -> str | None:
    """None where the answer is in English whatever is asked."""
    path = f"{request.path_info}/"
    if path.startswith(SAME_FOR_ALL) and (not path.startswith(API) or path.startswith(SCHEMA)):
        return None
    cookie = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) if _heeds_cookie(request) else None
    return asked_for(request.META.get("HTTP_ACCEPT_LANGUAGE", ""), cookie)


def _heeds_cookie(request: HttpRequest) -> bool:
    """A page's script sets Accept-Language on its calls, but cannot on opening a socket."""
    path = f"{request.path_info}/"
    return not path.startswith(API) or path.startswith(SOCKET)


class Language:
    """Speaks the reader's language on pages and in /api/v1. All else stays in English."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not (asked := asked_language(request)):
            return self.get_response(request)
        with answering(asked):
            response = self.get_response(request)
            response.setdefault("Content-Language", get_language())
        own_choice = "Cookie" if _heeds_cookie(request) else "Authorization"
        patch_vary_headers(response, ["Accept-Language", own_choice])
        return response
