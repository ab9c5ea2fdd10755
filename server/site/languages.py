"""Chooses the language of each request's answer."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.translation import get_language

from core.i18n.choice import answering, asked_for

API, SOCKET = "/api/v1/", "/api/v1/socket/"
SAME_FOR_ALL = (
    # The outside wire formats, and the API's own documents.
    *("/api/", "/_ah/", "/gaas/", "/login_example.html/"),
    *("/admin/", "/health/", "/ready/", "/metrics/"),
    *("/static/", "/messages/"),
)


class Language:
    """Speaks the reader's language on pages and in /api/v1. All else stays in English."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        path = f"{request.path_info}/"
        in_api = path.startswith(API) and not path.startswith(f"{API}schema/")
        if not in_api and path.startswith(SAME_FOR_ALL):
            return self.get_response(request)

        # A page's script can set Accept-Language on its calls, but not on opening a socket.
        by_cookie = not in_api or path.startswith(SOCKET)
        cookie = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) if by_cookie else None
        with answering(asked_for(request.META.get("HTTP_ACCEPT_LANGUAGE", ""), cookie)):
            response = self.get_response(request)
            response.setdefault("Content-Language", get_language())
        patch_vary_headers(
            response, ["Accept-Language", "Cookie" if by_cookie else "Authorization"]
        )
        return response
