from typing import Any

from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts import tokens
from accounts.models import User
from accounts.scopes import scope_of


def bearer_token(request: HttpRequest) -> str | None:
    return token_in(request.META.get("HTTP_AUTHORIZATION", ""))


def token_in(authorization: str) -> str | None:
    scheme, _, token = authorization.strip().partition(" ")
    return (token.strip() or None) if scheme.lower() == "bearer" else None


class BearerAuthentication(BaseAuthentication):
    """Authenticates a Bearer token.

    A view about one game sets `game_id`, which lets in that game's lobby tokens.
    """

    def authenticate(self, request: Request) -> tuple[User, tokens.AccessToken] | None:
        token = bearer_token(request)
        view = (request.parser_context or {}).get("view")
        game = getattr(view, "game_id", "") or ""
        if not token:
            return None
        # If the method is not allowed, a 405 is more useful than an error about the scope.
        allowed = hasattr(view, (request.method or "").lower())
        need = scope_of(view) if allowed else "read"
        return tokens.check(tokens.AccessToken, token, game=str(game), need=need)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}
