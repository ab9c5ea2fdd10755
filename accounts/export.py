"""All that is stored about a user. Each app adds its part through the `exporting` signal."""

from typing import Any

from accounts.models import User
from accounts.signals import exporting


def export_of(user: User, site: str) -> dict[str, Any]:
    """The user's export, with links that start with `site`.

    Long lists are iterators, for `core.api.streamed`.
    """
    parts = reversed(exporting.send(User, user=user, site=site))
    return {key: value for _, part in parts for key, value in part.items()}
