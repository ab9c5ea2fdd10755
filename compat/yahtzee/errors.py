from typing import Any

from core.api.problems import Problem

REASONS = {401: "required", 403: "forbidden", 404: "notFound", 429: "rateLimitExceeded"}


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "required": list(properties), "properties": properties}


_TEXT = {"type": "string"}
_CAUSES = {"type": "array", "items": _object(domain=_TEXT, reason=_TEXT, message=_TEXT)}
SCHEMA = {
    "title": "YahtzeeError",
    **_object(error=_object(code={"type": "integer"}, message=_TEXT, errors=_CAUSES)),
}


def shape(problem: Problem) -> tuple[int, dict[str, Any]]:
    status = 400 if problem.status in (409, 422) else problem.status
    reason = REASONS.get(status, "backendError" if status >= 500 else "badRequest")
    cause = {"domain": "global", "reason": reason, "message": problem.detail}
    return status, {"error": {"code": status, "message": problem.detail, "errors": [cause]}}
