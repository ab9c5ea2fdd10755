"""What a personal token may do. A view is closed to them until it is marked with `needs`."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast, get_args

from rest_framework.exceptions import APIException

from core.i18n import gettext as _

Scope = Literal["read", "play"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
"""Each includes those before it."""

ViewT = TypeVar("ViewT", bound=Callable[..., Any])


class InsufficientScope(APIException):
    status_code = 403
    default_code = "insufficient_scope"


def needs(scope: Scope) -> Callable[[ViewT], ViewT]:
    """Opens one method of a viewset to personal tokens that have this scope."""

    def mark(view: ViewT) -> ViewT:
        cast(Any, view).scope = scope
        return view

    return mark


def scope_of(view: object) -> Scope | None:
    """The scope that the viewset's current action needs, if it takes personal tokens."""
    return getattr(getattr(view, getattr(view, "action", None) or "", None), "scope", None)


def require(held: Scope, needed: Scope | None) -> None:
    if needed is None:
        advice = _("No personal token can do this. Sign in with your password.")
        raise InsufficientScope(advice)
    if SCOPES.index(held) < SCOPES.index(needed):
        raise InsufficientScope(_("This needs a token with the scope {scope}.", scope=needed))
