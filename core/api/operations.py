"""What a view tells the OpenAPI document that cannot be read off its classes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

ViewT = TypeVar("ViewT", bound=Callable[..., Any])
Codes = Mapping[int, Sequence[str]]
"""Error codes, by HTTP status."""


class Operation(NamedTuple):
    name: str = ""
    refusals: Sequence[Codes] = ()


def operation(name: str, *refusals: Codes) -> Callable[[ViewT], ViewT]:
    """Marks one method of a viewset. Generated clients call it by `name`, so that never changes.

    `refusals` are its own. Those that any such view has are added by `config.server.openapi`.
    """

    def mark(view: ViewT) -> ViewT:
        cast(Any, view).operation = Operation(name, refusals)
        return view

    return mark


def operation_of(handler: object) -> Operation:
    return getattr(handler, "operation", Operation())
