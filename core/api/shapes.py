"""The shapes of the API's answers.

A shape is a msgspec struct, and the only declaration of its answer. `core.api.codec` encodes it,
the extension below describes it in the OpenAPI document, and the browser client's types are
generated from that. `GameShape` becomes the component `Game`, with its docstring as description.

A string in a field's `Annotated` describes the field. A field that is UNSET is left out.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import msgspec
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import build_basic_type
from rest_framework import serializers

from core.api.schemas import Json, nullable, record, ref, tag


class Shape(msgspec.Struct):
    """The base of every answer."""

    def __or__(self, more: Json) -> Json:
        """Its fields and these others, as a dict."""
        config, fields = self.__struct_config__, msgspec.structs.asdict(self)
        own = {name: value for name, value in fields.items() if value is not msgspec.UNSET}
        return ({"type": config.tag} if config.tag else {}) | own | more


@dataclass(eq=False)
class Keywords:
    """In a field's `Annotated`, JSON Schema keywords that its Python type does not imply."""

    schema: Json


Url = Annotated[str, Keywords({"format": "uri"})]


def one_of(values: Iterable[str]) -> Keywords:
    return Keywords({"enum": list(values)})


def page_of(shape: type[Shape]) -> serializers.ListSerializer[Any]:
    """Declares a paginated answer, as `many=True` does for a serializer."""
    page: Any = serializers.ListSerializer(child=serializers.Field())
    page.child = shape  # The constructor takes only fields.
    return page  # type: ignore[no-any-return]


def name_of(shape: type[Shape]) -> str:
    return shape.__name__.removesuffix("Shape")


def describe(shape: type[Shape], on_nested: Callable[[type[Shape]], object] = name_of) -> Json:
    """A shape's JSON Schema. It refers to the shapes inside it, and gives each to `on_nested`."""

    def schema_of(hint: Any) -> Json:
        origin, args = get_origin(hint), get_args(hint)
        if origin is Annotated:
            schema = schema_of(args[0])
            for note in args[1:]:
                schema |= note.schema if isinstance(note, Keywords) else {"description": note}
            return schema
        if origin in (Union, UnionType):
            # In `GameShape | Raw`, the Raw is the same shape, already encoded.
            [only] = set(args) - {NoneType, msgspec.UnsetType, msgspec.Raw}
            return nullable(schema_of(only)) if NoneType in args else schema_of(only)
        if origin is dict:
            return {"type": "object", "additionalProperties": schema_of(args[1])}
        if origin in (list, Iterable):
            return {"type": "array", "items": schema_of(args[0])}
        if hint in (Any, object):
            return {}
        if issubclass(hint, Shape):
            on_nested(hint)
            return ref(name_of(hint))
        return dict(build_basic_type(hint) or {})

    hints = get_type_hints(shape, include_extras=True)
    required: Json = {}
    optional: Json = {}
    if value := shape.__struct_config__.tag:
        required["type"] = tag(str(value))
    for field in msgspec.structs.fields(shape):
        fields = optional if field.default is msgspec.UNSET else required
        fields[field.name] = schema_of(hints[field.name])
    return record(required, optional) | ({"description": shape.__doc__} if shape.__doc__ else {})


class ShapeExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """Lets a view give drf-spectacular a shape wherever it expects a serializer."""

    target_class = Shape
    match_subclasses = True

    def get_name(self, auto_schema: Any, direction: Any) -> str:
        return name_of(self.target)

    def map_serializer(self, auto_schema: Any, direction: Any) -> Json:
        return describe(self.target, lambda inner: auto_schema.resolve_serializer(inner, direction))
