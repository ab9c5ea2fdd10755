"""Adds the installed games' options, actions, states and events to the OpenAPI document."""

from collections.abc import Iterable
from typing import Any, get_type_hints

from core.api.schemas import ref
from games.rules import Data, registry, wire
from games.rules.engine import SHARED_EVENTS, Hidden
from games.rules.interface import AnyGame


def view_type(rules: AnyGame) -> type[Data]:
    # With no annotation, fall back on Data: the state's schema could name what the view hides.
    annotated: type[Data] = get_type_hints(rules.view).get("return", Data)
    return annotated


def add_rules(result: dict[str, Any], **_: object) -> dict[str, Any]:
    schemas = result["components"]["schemas"]

    def add(union: str, prefix: str, types: Iterable[type[Data]], name: str = "") -> None:
        for data in types:
            title = f"{prefix}{name or data.__name__ + union}"
            schemas[title] = wire.json_schema(data) | {"title": title}
            schemas.setdefault(union, {"anyOf": []})["anyOf"].append(ref(title))

    add("Event", "", SHARED_EVENTS)
    add("Action", "", [Hidden])
    for rules in registry.every_version():
        prefix = rules.kind.title().replace("_", "").replace("-", "")
        if rules is not registry.get(rules.kind):
            prefix += f"V{rules.version}"
        add("Options", prefix, [rules.options], "Options")
        add("State", prefix, [view_type(rules)], "State")
        add("Action", prefix, rules.actions)
        add("Event", prefix, rules.events)
    schemas["Kind"] = {"type": "string", "enum": list(registry.current())}
    return result
