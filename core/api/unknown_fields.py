"""Refuses fields and query parameters that a route does not take.

Ignoring one would turn a typo such as `turnSeconds` into a game on other terms than were asked for.
What a route takes is read from its entry in the OpenAPI document, so it is declared only there.
"""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from django.urls import path
from drf_spectacular.generators import SchemaGenerator
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from core.api.schemas import GENERATING, Json, name_in
from core.i18n import gettext as _
from core.i18n import translatable

MAX_REPORTED = 10
MAX_NAME_LENGTH = 64
NO_FIELD = translatable("There is no such field.")
NO_PARAMETER = translatable("There is no such query parameter.")

Fields = dict[str, "Fields"]
"""The names in an object, each with the names inside it, if it is an object of a fixed shape."""


class Route(NamedTuple):
    query: list[str]
    body: Fields
    answer: Fields


def refuse_unknown(given: Iterable[str], known: Collection[str], what: str = NO_FIELD) -> None:
    unknown = islice((name[:MAX_NAME_LENGTH] for name in given if name not in known), MAX_REPORTED)
    if errors := {name: f"{_(what)} {_advice(name, known)}" for name in unknown}:
        raise ValidationError(errors)


def check_request(request: Request) -> None:
    assert request.resolver_match
    method = "get" if request.method == "HEAD" else str(request.method).lower()
    body = {} if method == "get" else request.data
    if not (body or request.query_params):
        return
    route = _route(request.resolver_match.func, method)
    refuse_unknown(request.query_params, route.query, NO_PARAMETER)
    # A body with an `id` is one of our own answers, edited and sent back with all its fields.
    _check_object(body, route.answer | route.body if "id" in body else route.body)


def _check_object(given: Mapping[str, Any], known: Fields) -> None:
    refuse_unknown(given, known)
    for name, value in given.items():
        if known[name] and isinstance(value, dict):
            _check_object(value, known[name])


def _advice(name: str, known: Collection[str]) -> str:
    if nearest := get_close_matches(name.lower(), known, n=1):
        return _("Did you mean `{name}`?", name=nearest[0])
    if known:
        return _("The known ones are: {names}.", names=", ".join(known))
    return _("This call takes none.")


@cache
def _route(view: Any, method: str) -> Route:
    generator: Any = SchemaGenerator(patterns=[path("", view)])  # type: ignore[no-untyped-call]
    with GENERATING:
        operation = generator.parse(None, public=True)["/"][method]
    components = generator.registry.build({}).get("schemas", {})

    def fields(schema: Json) -> Fields:
        schema = components.get(name_in(schema), schema)
        found = {name: fields(inner) for name, inner in schema.get("properties", {}).items()}
        for variant in (*schema.get("oneOf", ()), *schema.get("allOf", ())):
            found |= fields(variant)
        return found

    def fields_in(message: Json) -> Fields:
        return fields(message.get("content", {}).get("application/json", {}).get("schema", {}))

    answer = fields_in(operation["responses"][min(operation["responses"])])
    query = [p["name"] for p in operation.get("parameters", ()) if p["in"] == "query"]
    if "results" in answer:
        # Clients page through every list alike, also those that are always one page.
        query += [name for name in ("limit", "cursor") if name not in query]
    return Route(query, fields_in(operation.get("requestBody", {})), answer)
