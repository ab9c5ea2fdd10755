"""Closes a members-only server. A route needs a token unless it is named here."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework.exceptions import NotAuthenticated

from accounts import tokens
from accounts.authentication import BearerAuthentication, bearer_token
from compat.yahtzee.views import TokenInBody
from web.views import game_page, shell

OPEN_PATHS = (
    # Signing in, and its recovery. Those that make an account ask for a join link.
    "/api/v1/auth/.+",
    "/api/auth/(login|register)",
    "/_ah/api/yahtzee/v1/auth/user",
    r"/login_example\.html",
    # What says nothing of anybody.
    "/api/v1/(site|rules|schema)",
    "/api/v1/rules/[^/]+/[0-9]+",
    "/api/(schema|docs)",
    "/welcome",
    r"/manifest\.webmanifest",
    r"/messages/[^/]+\.json",
    # These ask for a proof of their own: a hello, a mailed token, a lobby's JWT, a staff session.
    "/api/v1/socket",
    "/unsubscribe",
    "/gaas/(health|games|games/[^/]+/token)",
    "/admin/.*",
)
"""Static files and the probes are answered before any route is looked for."""
EMPTY_PAGES = (shell, game_page)
"""They hold no data. A browser cannot send a token when it opens a page."""

_open = re.compile("|".join(OPEN_PATHS))


def admit(request: HttpRequest, view: Callable[..., Any]) -> None:
    """Raises unless the request may go on to its view.

    A view that checks tokens itself is only made to see one, so that this costs it no query.
    """
    if not settings.MEMBERS_ONLY or _open.fullmatch(request.path_info) or view in EMPTY_PAGES:
        return
    own_checks = _authentication_of(view)
    if own_checks == (TokenInBody,):  # It refuses a request that has no token.
        return
    if not (token := bearer_token(request)):
        raise NotAuthenticated
    if own_checks != (BearerAuthentication,):
        tokens.check(tokens.AccessToken, token, need="read")


def _authentication_of(view: Any) -> tuple[type, ...]:
    if not hasattr(view, "cls"):
        return ()
    return tuple(view.initkwargs.get("authentication_classes", view.cls.authentication_classes))
