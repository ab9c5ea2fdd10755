"""A bot for Five Cucumbers that always plays its highest legal card."""

from typing import Any


def choose(game: dict[str, Any]) -> dict[str, Any]:
    return dict(max(game["you"]["legal_actions"], key=lambda action: action["card"]))
