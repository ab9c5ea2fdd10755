"""Checks every answer that any test gets against the OpenAPI documents."""

import re
from functools import cache

from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator, validators

from server.site.schema.generators import for_generators


@cache
def _documents():
    """Made together, so that both have the same kinds of game."""
    full = SchemaGenerator().get_schema(public=True)
    return {"full": full, "v1": for_generators(full)}


def document(which="full"):
    return _documents()[which]


def _one_of(validator, choices, instance, schema):
    """Goes where a discriminator points, as a generated client does. That is quicker, too."""
    if (told := schema.get("discriminator")) and isinstance(instance, dict):
        chosen = told["mapping"].get(str(instance.get(told["propertyName"])))
        if {"$ref": chosen} in choices:
            return validator.descend(instance, {"$ref": chosen})
    return Draft202012Validator.VALIDATORS["oneOf"](validator, choices, instance, schema)


Validator = validators.extend(Draft202012Validator, {"oneOf": _one_of})


def check_component(name, value):
    schema = {"$ref": f"#/components/schemas/{name}", "components": document("v1")["components"]}
    Validator(schema).validate(value)


@cache
def _routes():
    paths = sorted(document()["paths"], key=lambda path: path.count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path) + "/?"), path) for path in paths]


@cache
def _validator(which, path, method, status, media_type):
    responses = document(which)["paths"][path][method]["responses"]
    declared = responses.get(str(status)) or responses.get(f"{status // 100}XX")
    assert declared, f"{method} {path} does not declare {status}"
    schema = declared["content"][media_type]["schema"] if "content" in declared else None
    return schema and Validator({**schema, "components": document(which)["components"]})


def _has_only_known_games(response):
    kinds = set(re.findall(r'"kind":"([^"]*)"', response.text))
    known = document("v1")["components"]["schemas"]["Kind"]["enum"]
    return kinds <= set(known) and '"available":false' not in response.text


def check_against_schema(response):
    media_type = response.headers.get("content-type", "").partition(";")[0]
    if "json" not in media_type:
        return
    method, url = response.request.method.lower(), response.request.url
    path = next((path for pattern, path in _routes() if pattern.fullmatch(url.path)), None)
    if path and method in document()["paths"][path]:
        response.read()
        in_v1 = path in document("v1")["paths"]
        if in_v1 and response.is_error:
            _check_code(path, method, response.status_code, response.json()["code"])
        # The document for generators is made from the full one, and is the stricter.
        which = "v1" if in_v1 and _has_only_known_games(response) else "full"
        _validator(which, path, method, response.status_code, media_type).validate(response.json())


def _check_code(path, method, status, code):
    declared = document()["paths"][path][method]["responses"].get(str(status), {})
    assert code in declared.get("x-codes", ()), (
        f"{method} {path} answered {status} {code}. Add that to its view's @operation."
    )
