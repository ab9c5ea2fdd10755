"""A game's options and actions, from and to JSON."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from games.rules.interface import Action, AnyGame, Data, Event, Options

Json = dict[str, Any]
DataT = TypeVar("DataT", bound=Data)


class Malformed(ValueError):
    """The JSON is not an action, or a set of options, of this game."""


def dump(value: Data) -> Json:
    # Through text, so that tuples become lists and the result equals what storage gives back.
    plain: Json = msgspec.json.decode(msgspec.json.encode(value))
    return plain


def dump_event(event: Event) -> Json:
    audience = event.audience()
    return dump(event) if audience is None else {**dump(event), "visible_to": list(audience)}


def visible(events: Sequence[Json], seat: int | None) -> list[Json]:
    return [event for event in events if "visible_to" not in event or seat in event["visible_to"]]


def parse_options(game: AnyGame, given: object) -> Options:
    options: Options = _parse({} if given is None else given, game.options)
    return options


def stored_forms(options: Options) -> list[Json]:
    """These options as they are stored now, and as they were before the last of them existed."""
    forms, defaults = [dump(options)], default_options(type(options))
    for name, value in reversed(forms[0].items()):
        if (name, value) not in defaults.items():
            break
        forms.append({key: kept for key, kept in forms[-1].items() if key != name})
    return forms


def default_options(options: type[Options]) -> Json:
    return dump(options())


def parse_action(game: AnyGame, given: object) -> Action:
    types = {action.__struct_config__.tag: action for action in game.actions}
    name = given.get("type") if isinstance(given, dict) else None
    if not isinstance(name, str) or name not in types:
        raise Malformed(f"An action is an object whose `type` is one of: {_listed(list(types))}.")
    return _parse(given, types[name]).canonical()


def json_schema(*types: type[Data]) -> Json:
    """A self-contained JSON Schema for a value of any one of these types."""
    schemas, definitions = msgspec.json.schema_components(types, ref_template="{name}")

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline(definitions[node["$ref"]])
        return {key: inline(value) for key, value in node.items()}

    inlined: list[Json] = inline(list(schemas))
    return inlined[0] if len(inlined) == 1 else {"oneOf": inlined}


def _parse(given: object, expected: type[DataT]) -> DataT:
    try:
        return msgspec.convert(given, expected, strict=False)
    except msgspec.ValidationError as error:
        raise Malformed(_explain(str(error), expected)) from None


def _explain(error: str, expected: type[Data]) -> str:
    """Puts the field first, and adds what would have been accepted."""
    fields = json_schema(expected).get("properties", {})
    problem, _, place = error.partition(" - at `$.")
    field = re.split(r"\W", place)[0]
    if "unknown field" in problem:
        problem += f"; the fields are: {_listed(list(fields)) or 'none'}"
    elif choices := fields.get(field, {}).get("enum"):
        problem += f"; choose from: {_listed(choices)}"
    return f"{field}: {problem}." if field else f"{problem}."


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))
