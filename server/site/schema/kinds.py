"""Tells the kinds of game apart in the schema for generators.

A generated client takes the first shape that fits, and drops the fields which that shape lacks. So
whatever has a `kind` becomes a union by it, and no two shapes in an answer's union share a `type`.
"""

from collections import defaultdict
from collections.abc import Iterable

from core.api.schemas import (
    Json,
    any_of,
    name_in,
    pascal,
    plain,
    reached,
    record,
    ref,
    renamed,
    rewritten,
    tag,
    union,
)
from games.rules import Data, Event, registry, wire
from games.rules.engine import SHARED_EVENTS, Hidden
from server.site.schema.rules import view_type

FROM_RULES = {"Options", "State", "Action", "LoggedAction", "Event"}
AUDIENCE = {
    "type": "array",
    "items": {"type": "integer"},
    "description": "The only seats that are shown this event.",
}


def split_by_kind(schemas: Json) -> None:
    """Adds a copy of each game-dependent schema for each kind, and the FROM_RULES unions."""
    schemas["Entry"] = renamed(schemas["Entry"], {"Action": "LoggedAction"})
    schemas["Move"] = renamed(schemas["Move"], {"Action": "SentAction"})
    bound = {name for name in schemas if FROM_RULES & reached(ref(name), schemas)}
    with_kind = sorted(name for name in bound if "kind" in schemas[name].get("properties", ()))
    copied = sorted(bound & reached([ref(name) for name in (*with_kind, "Played")], schemas))
    for name in copied:
        _share_enums(schemas, name)

    prefixes: dict[str, str] = {}
    for kind in registry.current():
        prefix = pascal(kind)
        # A kind called `new` must not take the name NewGame.
        while prefix in ("Other", "Any", *prefixes.values()) or any(
            f"{prefix}{name}" in schemas for name in (*copied, *FROM_RULES)
        ):
            prefix += "Kind"
        prefixes[kind] = prefix
    _add_rules(schemas, prefixes)
    for kind, prefix in prefixes.items():
        names = {name: f"{prefix}{name}" for name in (*copied, *FROM_RULES)}
        for name in copied:
            schemas[names[name]] = renamed(schemas[name], names)
            if name in with_kind:
                schemas[names[name]]["properties"]["kind"] = tag(kind)

    _let_lists_hold_others(schemas, with_kind, copied)
    for name in with_kind:
        schemas[name] = union("kind", {kind: p + name for kind, p in prefixes.items()})
    schemas["Played"] = {"anyOf": [ref(f"{prefix}Played") for prefix in prefixes.values()]}


def _share_enums(schemas: Json, name: str) -> None:
    """Makes its enums components, so that a generator makes one GameStatus for all kinds."""
    fields = schemas[name].get("properties", {})
    for field, schema in fields.items():

        def share(inner: Json, title: str = name + pascal(field)) -> Json:
            fits = "enum" in inner and schemas.setdefault(title, inner) == inner
            return ref(title) if fits else inner

        fields[field] = rewritten(schema, share)


def _let_lists_hold_others(schemas: Json, with_kind: list[str], copied: list[str]) -> None:
    """Allows unknown kinds in lists, or one such game would make a client reject the page."""
    names = {name: f"Other{name}" for name in copied}
    known = record({"kind": ref("Kind")}, {"available": {"const": True}})
    for page in list(schemas.values()):
        results = page.get("properties", {}).get("results", {})
        if (name := name_in(results.get("items", {}))) in with_kind:
            results["items"] = {"oneOf": [ref(name), ref(names[name])]}
    for name in copied:
        schemas[names[name]] = rewritten(
            renamed(schemas[name], names),
            lambda schema: {"type": "object"} if name_in(schema) in FROM_RULES else schema,
        )
        if name in with_kind:
            said = "Its rules cannot be used now, so its options and state are not described."
            schemas[names[name]] |= {"not": known, "description": said}
    # TypeScript tells it from the others by this. Python's generator does not check it.
    schemas["OtherGame"]["properties"]["available"] |= {"enum": [False]}


def _add_rules(schemas: Json, prefixes: dict[str, str]) -> None:
    hidden = _add_tagged(schemas, "", "Action", [Hidden])
    shared = _add_tagged(schemas, "", "Event", SHARED_EVENTS)
    actions, events = [], []
    for kind, prefix in prefixes.items():
        versions = registry.versions_of(kind)
        schemas[f"{prefix}Options"] = _schema_of(schemas, prefix, [v.options for v in versions])
        schemas[f"{prefix}State"] = _schema_of(schemas, prefix, map(view_type, versions))
        own_actions = [action for rules in versions for action in rules.actions]
        own_events = [event for rules in versions for event in rules.events]
        actions.append(_add_tagged(schemas, prefix, "Action", own_actions))
        events.append(shared | _add_tagged(schemas, prefix, "Event", own_events))
        schemas[f"{prefix}Action"] = union("type", actions[-1])
        schemas[f"{prefix}LoggedAction"] = union("type", hidden | actions[-1])
        schemas[f"{prefix}Event"] = union("type", events[-1])

    for name in ("Options", "State"):
        schemas[name] = {"anyOf": [ref(prefix + name) for prefix in prefixes.values()]}
    merged = _merge(schemas, "Action", actions)
    schemas["Action"] = union("type", merged)
    schemas["LoggedAction"] = union("type", hidden | merged)
    schemas["Event"] = union("type", _merge(schemas, "Event", events))
    schemas["SentAction"] = any_of(ref(n) for names in (merged, *actions) for n in names.values())


def _add_tagged(
    schemas: Json, prefix: str, suffix: str, types: Iterable[type[Data]]
) -> dict[str, str]:
    by_tag = defaultdict(list)
    for data in types:
        by_tag[str(data.__struct_config__.tag)].append(data)
    names = {}
    for value, versions in by_tag.items():
        names[value] = name = f"{prefix}{pascal(value)}{suffix}"
        schemas[name] = _schema_of(schemas, prefix, versions)
        schemas[name]["properties"]["type"] = tag(value)
        if any(issubclass(v, Event) and v.audience is not Event.audience for v in versions):
            schemas[name]["properties"]["visible_to"] = AUDIENCE
    return names


def _schema_of(schemas: Json, prefix: str, versions: Iterable[type[Data]]) -> Json:
    """The schema of one of a game's classes, which fits it in every version, the newest first.

    The classes inside it become components.
    """

    def share(inner: Json) -> Json:
        # A title in words is a field's label, and no class's name.
        if not (title := inner.pop("title", "")).isidentifier():
            return inner
        name = f"{prefix}{title}Part"
        return ref(name) if schemas.setdefault(name, inner) == inner else inner

    shapes = []
    for data in versions:
        schema = plain(wire.json_schema(data))
        del schema["title"]
        shapes.append(rewritten(schema, share))
    return shapes[0] | _fields_of_any(shapes) if len(shapes) > 1 else shapes[0]


def _fields_of_any(shapes: list[Json]) -> Json:
    """The `properties` and `required` of an object that may have any of these shapes."""
    fields = defaultdict(list)
    for shape in shapes:
        for field, schema in shape["properties"].items():
            fields[field].append(schema)
    return {
        "properties": {field: any_of(each) for field, each in fields.items()},
        "required": [f for f in fields if all(f in shape["required"] for shape in shapes)],
    }


def _merge(schemas: Json, suffix: str, kinds: list[dict[str, str]]) -> dict[str, str]:
    """One schema for each `type`, with every kind's fields, for answers that name no kind."""
    merged = {}
    for value in dict.fromkeys(value for names in kinds for value in names):
        sharing = sorted({names[value] for names in kinds if value in names})
        if len(sharing) == 1:
            merged[value] = sharing[0]
            continue
        merged[value] = f"Any{pascal(value)}{suffix}"
        schemas[merged[value]] = {
            "type": "object",
            "description": f"Any of {', '.join(sharing)}.",
            **_fields_of_any([schemas[name] for name in sharing]),
        }
    return merged
