"""Describes each operation of /api/v1 from its view: its name, its scope and its error codes."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from drf_spectacular.openapi import AutoSchema

from accounts.scopes import SCOPES, scope_of
from core.api.operations import Codes, operation_of

V1 = "/api/v1/"

ALWAYS = {
    400: ["invalid", "unknown_host"],
    429: ["rate_limited"],
    500: ["server_error"],
    503: ["unavailable"],
}
WITH_A_BODY = {408: ["too_slow"], 413: ["too_large"], 415: ["unsupported_media_type"]}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        found = super().get_operation(*args, **kwargs)
        if not (found and self.path.startswith(V1)):
            return found
        handler = getattr(self.view, self.method.lower(), None)
        handler = getattr(self.view, getattr(self.view, "action", None) or "", handler)
        name, own = operation_of(handler)
        # The full document keeps the ids that it has always had.
        found["x-name"] = name or found["operationId"]
        if self.view.authentication_classes:
            found["x-token-scope"] = scope = scope_of(self.view)
            rule = f"needs the scope `{scope}`" if scope else "cannot do this"
            found["description"] = f"{found.get('description', '')}\n\nA personal token {rule}."
        codes: dict[int, set[str]] = {}
        for refusals in (*self._shared_refusals(), *own):
            for status, names in refusals.items():
                codes.setdefault(status, set()).update(names)
        for status in sorted(codes):
            listed = ", ".join(f"`{code}`" for code in sorted(codes[status]))
            found["responses"][str(status)] = {
                "description": f"{HTTPStatus(status).phrase}: {listed}.",
                "x-codes": sorted(codes[status]),
            }
        return found

    def get_request_serializer(self) -> Any:
        """For a view that declares none."""
        return None if self.method == "DELETE" else super().get_request_serializer()

    def _get_request_body(self, direction: str = "request") -> Any:
        """drf-spectacular gives no DELETE a body, not even one that the view declares."""
        method = self.method
        if method == "DELETE" and self.get_request_serializer():
            self.method = "POST"
        try:
            return super()._get_request_body(direction)  # type: ignore[no-untyped-call]
        finally:
            self.method = method

    def _shared_refusals(self) -> Iterator[Codes]:
        yield ALWAYS
        if self.method != "GET":
            yield WITH_A_BODY
        if "{" in self.path:
            yield {404: ["not_found"]}
        if self.view.authentication_classes:
            # Even where the token is optional, since a members-only server requires it.
            yield {401: ["invalid_token", "not_authenticated"]}
            if scope_of(self.view) != SCOPES[0]:
                yield {403: ["insufficient_scope"]}
