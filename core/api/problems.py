"""An error answer, which each wire format then writes in its own way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Annotated, Any

from django.utils.translation import get_language
from msgspec import UNSET, UnsetType, to_builtins
from rest_framework import exceptions

from core.api.refusals import Unauthorized
from core.api.shapes import Keywords, Shape
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from core.i18n.catalogues import ENGLISH

CODES = {"throttled": "rate_limited", "permission_denied": "forbidden"}


class ProblemShape(Shape):
    """RFC 9457. Programs branch on `code`; `detail` is a sentence for people."""

    status: int
    title: str
    detail: str
    code: Annotated[str, Keywords({"examples": ["invalid", "stale_move", "not_your_turn"]})]
    errors: Annotated[dict[str, list[str]] | UnsetType, "What is wrong, by field."] = UNSET
    retry_after: Annotated[int | UnsetType, "Seconds to wait, as in `Retry-After`."] = UNSET


@dataclass(frozen=True)
class Problem:
    status: int
    code: str
    detail: str
    errors: dict[str, list[str]] = field(default_factory=dict)
    retry_after: int | None = None
    token_lapsed: bool = False
    """The token is good for nothing any more, so a socket that relies on it must close."""
    language: str = ENGLISH
    """That of `detail`, once it is `worded`."""

    @classmethod
    def of(cls, error: exceptions.APIException) -> "Problem":
        if isinstance(error, exceptions.ValidationError):
            return cls._invalid(error)
        code = getattr(error.detail, "code", None) or error.default_code
        detail, wait = str(error.detail), getattr(error, "wait", None)
        if isinstance(error, exceptions.UnsupportedMediaType):
            detail += " " + _("Send JSON, with Content-Type: application/json.")
        elif isinstance(error, exceptions.NotAuthenticated):
            detail = _("Sign in, and send the header Authorization: Bearer <access>.")
        lapsed = isinstance(error, Unauthorized) and error.lapsed
        seconds = wait and math.ceil(wait)
        return cls(error.status_code, CODES.get(code, code), detail, {}, seconds, lapsed)

    @classmethod
    def _invalid(cls, error: exceptions.ValidationError) -> "Problem":
        found = (
            error.detail if isinstance(error.detail, dict) else {"non_field_errors": error.detail}
        )
        errors = {name: list(_sentences(detail)) for name, detail in found.items()}
        general = errors.pop("non_field_errors", [])
        by_field = [f"{name}: {' '.join(sentences)}" for name, sentences in errors.items()]
        return cls(400, "invalid", " ".join(general + by_field), errors)

    def worded(self) -> "Problem":
        """The problem fixed in the active language, so that another task can send it."""
        return replace(self, detail=str(self.detail), language=get_language())

    def headers(self) -> dict[str, str]:
        challenge = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        return challenge | ({"Retry-After": str(self.retry_after)} if self.retry_after else {})

    def rfc_9457(self) -> dict[str, Any]:
        return dict(to_builtins(self.shape()))

    def shape(self) -> ProblemShape:
        return ProblemShape(
            status=self.status,
            title=HTTPStatus(self.status).phrase,
            detail=str(self.detail),
            code=self.code,
            errors=self.errors or UNSET,
            retry_after=self.retry_after or UNSET,
        )


NO_ROUTE = Problem(
    404, "not_found", gettext_lazy("There is no such route, or its id is no UUID. See /api/docs.")
)


def _sentences(detail: object) -> Iterator[str]:
    if isinstance(detail, dict | list):
        for part in detail.values() if isinstance(detail, dict) else detail:
            yield from _sentences(part)
    else:
        yield str(detail)
