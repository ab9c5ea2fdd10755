"""Checks every answer that any test gets against the OpenAPI document."""

import re
from functools import cache

from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator

from config.server.operations import V1


@cache
def document():
    return SchemaGenerator().get_schema(public=True)


@cache
def _routes():
    paths = sorted(document()["paths"], key=lambda path: path.count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path) + "/?"), path) for path in paths]


@cache
def _validator(path, method, status, media_type):
    responses = document()["paths"][path][method]["responses"]
    declared = responses.get(str(status)) or responses.get(f"{status // 100}XX")
    assert declared, f"{method} {path} does not declare {status}"
    schema = declared["content"][media_type]["schema"] if "content" in declared else None
    return schema and Draft202012Validator({**schema, "components": document()["components"]})


def check_against_schema(response):
    media_type = response.headers.get("content-type", "").partition(";")[0]
    if "json" not in media_type:
        return
    method, url = response.request.method.lower(), response.request.url
    path = next((path for pattern, path in _routes() if pattern.fullmatch(url.path)), None)
    if path and method in document()["paths"][path]:
        response.read()
        _validator(path, method, response.status_code, media_type).validate(response.json())
        if path.startswith(V1) and response.is_error:
            _check_code(path, method, response.status_code, response.json()["code"])


def _check_code(path, method, status, code):
    declared = document()["paths"][path][method]["responses"].get(str(status), {})
    assert code in declared.get("x-codes", ()), (
        f"{method} {path} answered {status} {code}. Add that to its view's @operation."
    )
