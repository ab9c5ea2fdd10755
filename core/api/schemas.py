"""Builds and rewrites JSON Schemas, in the forms that client generators understand."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

Json = dict[str, Any]
PREFIX = "#/components/schemas/"
GENERATING = threading.Lock()
"""Held while drf-spectacular runs. It loads its extensions on first use, which threads can race."""


def ref(name: str) -> Json:
    return {"$ref": f"{PREFIX}{name}"}


def name_in(schema: Json) -> str:
    """The component that it refers to, if it is a reference."""
    return str(schema.get("$ref", "")).removeprefix(PREFIX)


def pascal(text: str) -> str:
    return re.sub(r"[\W_]", "", text.title())


def tag(value: str) -> Json:
    # The default saves a generated class's user from typing it.
    return {"type": "string", "const": value, "default": value}


def record(required: Json, optional: Json | None = None) -> Json:
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required)}


def nullable(schema: Json) -> Json:
    if "type" not in schema:
        return {"oneOf": [schema, {"type": "null"}]}
    values = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return schema | values | {"type": [schema["type"], "null"]}


def union(field: str, names: Mapping[str, str]) -> Json:
    """A union of components, told apart by `field`. `names` maps its values to them."""
    mapping = {value: f"{PREFIX}{name}" for value, name in names.items()}
    return {
        "oneOf": [ref(name) for name in names.values()],
        "discriminator": {"propertyName": field, "mapping": mapping},
    }


def any_of(schemas: Iterable[Json]) -> Json:
    different = list({json.dumps(schema, sort_keys=True): schema for schema in schemas}.values())
    return different[0] if len(different) == 1 else {"anyOf": different}


def rewritten(schema: Json, change: Callable[[Json], Json]) -> Json:
    """A copy, with `change` applied to each schema in it, innermost first."""
    copy = dict(schema)
    for word, value in schema.items():
        if word == "properties":
            copy[word] = {name: rewritten(inner, change) for name, inner in value.items()}
        elif word in ("oneOf", "anyOf", "allOf", "prefixItems"):
            copy[word] = [rewritten(inner, change) for inner in value]
        elif word in ("items", "additionalProperties") and isinstance(value, dict):
            copy[word] = rewritten(value, change)
    return change(copy)


def renamed(schema: Json, names: Mapping[str, str]) -> Json:
    return rewritten(schema, lambda s: s | ref(names[name_in(s)]) if name_in(s) in names else s)


def reached(start: object, schemas: Json) -> set[str]:
    """The components that `start` refers to, directly or through others."""
    found: set[str] = set()
    waiting = set(_references(start))
    while waiting:
        found.add(name := waiting.pop())
        waiting |= set(_references(schemas.get(name))) - found
    return found


def _references(node: object) -> Iterator[str]:
    if isinstance(node, dict) and "$ref" in node:
        yield name_in(node)
    elif isinstance(node, dict | list):
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _references(inner)


def plain(schema: Json) -> Json:
    """A copy of the schema without the forms that a generator refuses or misreads."""
    return rewritten(schema, _plain)


def _plain(schema: Json) -> Json:
    if schema.pop("x-spec-enum-id", None):
        lines = schema.pop("description", "").splitlines()
        if said := "\n".join(line for line in lines if not line.startswith("* `")).strip():
            schema["description"] = said
    # A field with a default would be required in TypeScript, and always sent from Python.
    if "const" not in schema and (default := schema.pop("default", None)) is not None:
        said = f"{schema.get('description', '')} Left out: `{json.dumps(default)}`."
        schema["description"] = said.strip()
    if "prefixItems" in schema:
        schema["items"] = any_of(schema.pop("prefixItems"))
    elif schema.get("items") is False or (schema.get("type") == "array" and "items" not in schema):
        schema["items"] = {}
    if (blank := {"type": "string", "maxLength": 0}) in schema.get("oneOf", ()):
        schema["anyOf"] = [*(s for s in schema.pop("oneOf") if s != blank), blank]
    if "enum" not in schema:
        return schema
    by_type: dict[str, Json] = {
        name: {"type": name, "enum": values}
        for name, python in (("string", str), ("integer", int))
        if (values := [value for value in schema["enum"] if type(value) is python])
    }
    choices: list[Json] = [
        *by_type.values(),
        *([{"type": "null"}] if None in schema["enum"] else []),
    ]
    if not by_type:
        return schema
    rest = {word: value for word, value in schema.items() if word not in ("type", "enum")}
    return rest | (choices[0] if len(choices) == 1 else {"oneOf": choices})
