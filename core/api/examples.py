"""The bodies that /api/docs fills in, and the order of its operations."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from drf_spectacular.utils import OpenApiExample, extend_schema_serializer

T = TypeVar("T")


def example(
    name: str, body: dict[str, Any], note: str = "", *, after: Sequence[str] = ()
) -> OpenApiExample:
    """A request that succeeds once the calls in `after` have been sent with their first examples.

    A call is written "POST /api/v1/games", or `by_another` of that. A value such as "<refresh>"
    stands for that field of an earlier answer. Any other in angle brackets needs a `note`.
    """
    calls = ", then ".join(call if "`" in call else f"`{call}`" for call in after)
    description = f"First send {calls}. {note}" if after else note
    return OpenApiExample(name, body, description=description.strip(), request_only=True)


def by_another(call: str) -> str:
    return f"`{call}` as another user"


def examples(*offered: OpenApiExample) -> Callable[[T], T]:
    """Decorates a request's serializer. The page fills in the first."""
    decorate: Callable[[Any], Any] = extend_schema_serializer(examples=list(offered))
    return decorate


def as_written(endpoint: tuple[str, str, str, Any]) -> tuple[bool, str, int]:
    """Sorts operations as their views are written, with an app's `views` before other modules."""
    *_, method, view = endpoint
    name = getattr(view, "actions", {}).get(method.lower(), method.lower())
    module, handler = view.cls.__module__, inspect.unwrap(getattr(view.cls, name))
    return not module.endswith(".views"), module, handler.__code__.co_firstlineno
