"""Django answers a socket's opening request, so that it passes the same checks as any other."""

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import APIException, PermissionDenied
from rest_framework.request import Request

from accounts.views import SignInViewSet
from core.api.operations import operation
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from core.live.feeds import Listener


class Handshake(HttpResponse):
    """Tells the play process to accept the socket."""

    status_code = 101

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self.listener = listener


class NotASocket(APIException):
    status_code = 426
    default_code = "upgrade_required"
    default_detail = gettext_lazy(
        "This is a WebSocket. If you opened it as one, a proxy does not pass those."
    )


@extend_schema(tags=["games"])
class SocketViewSet(SignInViewSet):
    @extend_schema(responses={101: None})
    @operation("open_socket", {403: ["forbidden"], 426: ["upgrade_required"]})
    def retrieve(self, request: Request) -> HttpResponse:
        """A WebSocket for moves, live games and notices. The API guide lists its messages.

        **Execute** cannot open one, and gets a 426. Use a WebSocket client.
        """
        if getattr(request, "scope", {}).get("type") != "websocket":
            raise NotASocket
        origin = request.headers.get("Origin", "").lower()
        own = (
            "",
            settings.PUBLIC_URL,
            *(f"{s}://{request.get_host().lower()}" for s in ("http", "https")),
        )
        if not settings.CORS_ALLOW_ALL_ORIGINS and origin not in (
            *own,
            *settings.CORS_ALLOWED_ORIGINS,
        ):
            raise PermissionDenied(_("CORS_ALLOWED_ORIGINS does not list this origin."))
        return Handshake(Listener.of(request))
