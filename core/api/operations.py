"""What a view tells the OpenAPI document that cannot be read off its classes."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

from rest_framework.request import Request

from core.api.unknown_fields import check_request

ViewT = TypeVar("ViewT", bound=Callable[..., Any])
Codes = Mapping[int, Sequence[str]]
"""Error codes, by HTTP status."""


class Operation(NamedTuple):
    name: str = ""
    refusals: Sequence[Codes] = ()


def operation(name: str, *refusals: Codes) -> Callable[[ViewT], ViewT]:
    """Makes one method of a viewset an operation of /api/v1, which refuses unknown fields.

    Generated clients call it by `name`, so that never changes. `refusals` are its own. Those that
    any such view has are added by `server.site.schema.errors`.
    """

    def decorate(handler: ViewT) -> ViewT:
        @wraps(handler)
        def checked(view: object, request: Request, *args: Any, **kwargs: Any) -> Any:
            check_request(request)
            return handler(view, request, *args, **kwargs)

        cast(Any, checked).operation = Operation(name, refusals)
        return cast(ViewT, checked)

    return decorate


def operation_of(handler: object) -> Operation:
    return getattr(handler, "operation", Operation())
