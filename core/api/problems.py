"""A refusal, before any wire format has shaped it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from rest_framework import exceptions

CODES = {"throttled": "rate_limited", "permission_denied": "forbidden"}


@dataclass(frozen=True)
class Problem:
    status: int
    code: str
    detail: str
    errors: dict[str, list[str]] = field(default_factory=dict)
    retry_after: int | None = None

    @classmethod
    def of(cls, error: exceptions.APIException) -> "Problem":
        if isinstance(error, exceptions.ValidationError):
            return cls._invalid(error)
        code = getattr(error.detail, "code", None) or error.default_code
        detail, wait = str(error.detail), getattr(error, "wait", None)
        if isinstance(error, exceptions.UnsupportedMediaType):
            detail += " Send JSON, with Content-Type: application/json."
        elif isinstance(error, exceptions.NotAuthenticated):
            detail = "Sign in, and send the header Authorization: Bearer <access>."
        return cls(error.status_code, CODES.get(code, code), detail, {}, wait and math.ceil(wait))

    @classmethod
    def _invalid(cls, error: exceptions.ValidationError) -> "Problem":
        found = (
            error.detail if isinstance(error.detail, dict) else {"non_field_errors": error.detail}
        )
        errors = {name: list(_sentences(detail)) for name, detail in found.items()}
        general = errors.pop("non_field_errors", [])
        by_field = [f"{name}: {' '.join(sentences)}" for name, sentences in errors.items()]
        return cls(400, "invalid", " ".join(general + by_field), errors)

    def headers(self) -> dict[str, str]:
        challenge = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        return challenge | ({"Retry-After": str(self.retry_after)} if self.retry_after else {})

    def rfc_9457(self) -> dict[str, Any]:
        title = HTTPStatus(self.status).phrase
        body = {"status": self.status, "title": title, "detail": self.detail, "code": self.code}
        optional = {"errors": self.errors, "retry_after": self.retry_after}
        return body | {name: value for name, value in optional.items() if value}


NO_ROUTE = Problem(404, "not_found", "There is no such route, or its id is no UUID. See /api/docs.")


def _sentences(detail: object) -> Iterator[str]:
    if isinstance(detail, dict | list):
        for part in detail.values() if isinstance(detail, dict) else detail:
            yield from _sentences(part)
    else:
        yield str(detail)
