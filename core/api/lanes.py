"""How a view is to be served. Slow work has threads of its own, so that no move waits for it."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

from django.urls import ResolverMatch

ViewT = TypeVar("ViewT", bound=Callable[..., Any])
Slow = Literal["hashing", "calling_out", "thinking", "bulk"]
Lane = Slow | Literal["usual", "stream", "move", "socket"]


def in_lane(lane: Lane) -> Callable[[ViewT], ViewT]:
    """Marks a view function, or one method of a viewset."""

    def mark(view: ViewT) -> ViewT:
        cast(Any, view).lane = lane
        return view

    return mark


slow: Callable[[Slow], Callable[[ViewT], ViewT]] = in_lane
streaming = in_lane("stream")


def lane_of(route: ResolverMatch, method: str) -> Lane:
    view: Any = route.func
    if action := getattr(view, "actions", {}).get(method.lower()):
        view = getattr(view.cls, action)
    lane: Lane = getattr(view, "lane", "usual")
    return lane
