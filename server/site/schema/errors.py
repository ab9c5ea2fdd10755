"""Adds what every operation shares to the OpenAPI document: error answers, and a summary."""

from typing import Any

from core.api.problems import ProblemShape
from core.api.schemas import ref
from core.api.shapes import describe
from server.site.errors import compat_errors

PROBLEM: dict[str, Any] = {"title": "Problem"} | describe(ProblemShape)


def add_errors(result: dict[str, Any], **_: object) -> dict[str, Any]:
    for path, operations in result["paths"].items():
        compat = compat_errors(path)
        schema = compat.SCHEMA if compat else PROBLEM
        result["components"]["schemas"][schema["title"]] = schema
        media_type = "application/json" if compat else "application/problem+json"
        content = {media_type: {"schema": ref(schema["title"])}}
        for operation in operations.values():
            operation["summary"] = operation.get("description", "").partition(".")[0]
            for response in operation["responses"].values():
                if "x-codes" in response:
                    response["content"] = content
            operation["responses"]["4XX"] = {"description": "Refused.", "content": content}
            operation["responses"]["5XX"] = {"description": "Failed.", "content": content}
    return result
