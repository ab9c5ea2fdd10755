"""What a later version has lost of the release. Whatever it has added is ignored."""

from datetime import datetime

from django.core.management import BaseCommand, get_commands, load_command_class


def changes(old, new, at=""):
    """Where an answer differs, but for fields that objects have gained."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from changes(value, new[key], f"{at}.{key}")
            else:
                yield f"{at}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, f"{at}[{index}]")
    elif at.endswith(".deadline") and old and new:
        # The time that no server ran is given back.
        if datetime.fromisoformat(new) < datetime.fromisoformat(old):
            yield f"{at} came forward"
    elif at.endswith(".next") and old and new:
        return  # A cursor is opaque.
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{at} was {old!r:.80}, and is {new!r:.80}"


class OpenApi:
    """Follows references on both sides, so a schema's name does not matter."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def losses(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self._operation(old, new, f"{method} {path}")
                else:
                    yield f"{method} {path} is gone"

    def _operation(self, old, new, at):
        was, now = _parameters(self.old, old), _parameters(self.new, new)
        yield from self._schema(was, now, f"{at} parameters", sent=True)
        was = _resolved(self.old, old.get("requestBody", {}))
        now = _resolved(self.new, new.get("requestBody", {}))
        if now.get("required") and not was.get("required"):
            yield f"{at} request became required"
        yield from self._body(was, now, f"{at} request", sent=True)
        for status, response in old["responses"].items():
            if status in new["responses"]:
                now = _resolved(self.new, new["responses"][status])
                yield from self._body(
                    _resolved(self.old, response), now, f"{at} {status}", sent=False
                )
            else:
                yield f"{at} {status} is gone"

    def _body(self, old, new, at, sent):
        for media, body in old.get("content", {}).items():
            if now := new.get("content", {}).get(media):
                yield from self._schema(body.get("schema", {}), now.get("schema", {}), at, sent)
            else:
                yield f"{at} {media} is gone"

    def _schema(self, old, new, at, sent):
        """Each shape that the release allowed must live on in one of today's."""
        for was in _shapes(self.old, old):
            tries = [list(self._shape(was, now, at, sent)) for now in _shapes(self.new, new)]
            yield from min(tries, key=len)

    def _shape(self, old, new, at, sent):
        for word in ("type", "enum"):
            if word in old and word in new:
                yield from (f"{at} lost {word} {v!r}" for v in old[word] if v not in new[word])
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{at}.{name} is gone"
                continue
            if not sent and name in was - now:
                yield f"{at}.{name} may be left out"
            yield from self._schema(field, new["properties"][name], f"{at}.{name}", sent)
        if sent:
            yield from (f"{at}.{name} became required" for name in sorted(now - was))
        for word in ("items", "additionalProperties"):
            if isinstance(old.get(word), dict):
                inner = new[word] if isinstance(new.get(word), dict) else {}
                yield from self._schema(old[word], inner, f"{at}[]", sent)


def _resolved(document, node):
    if "$ref" not in node:
        return node
    _, *steps = node["$ref"].split("/")
    target = document
    for step in steps:
        target = target[step]
    return _resolved(document, target)


def _parameters(document, operation):
    """As the schema of an object, since the same promises hold for them as for its fields."""
    found = [_resolved(document, p) for p in operation.get("parameters", ())]
    return {
        "properties": {f"{p['in']}.{p['name']}": p.get("schema", {}) for p in found},
        "required": [f"{p['in']}.{p['name']}" for p in found if p.get("required")],
    }


def _shapes(document, schema):
    """The alternatives of a schema, each spelt in one way."""
    schema = dict(_resolved(document, schema))
    for part in schema.pop("allOf", ()):
        part = _resolved(document, part)
        properties = part.get("properties", {}) | schema.get("properties", {})
        required = [*part.get("required", ()), *schema.get("required", ())]
        schema = part | schema | {"properties": properties, "required": required}
    if choices := schema.pop("oneOf", None) or schema.pop("anyOf", None):
        return [schema | shape for choice in choices for shape in _shapes(document, choice)]
    if "const" in schema:
        schema["enum"] = [schema["const"]]
    if isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"]]
    return [schema]


def arguments_of(command):
    """A command's own arguments: flags by name, and positional ones by their place from 0."""
    parser = load_command_class(get_commands()[command], command).create_parser("", command)
    djangos = {action.dest for action in BaseCommand().create_parser("", command)._actions}
    positional = [action for action in parser._actions if not action.option_strings]
    flags = {f: a for a in parser._actions if a.dest not in djangos for f in a.option_strings}
    return {
        str(key): {"nargs": a.nargs, "required": a.required and a.nargs not in ("?", "*")}
        for key, a in [*enumerate(positional), *flags.items()]
    }
