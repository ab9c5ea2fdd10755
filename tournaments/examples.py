"""What /api/docs fills in for the tournament routes."""

from accounts.examples import CLAIMING
from core.api.examples import example, examples

_FULL_USER = [CLAIMING]
_MADE = [*_FULL_USER, "POST /api/v1/tournaments"]

NEW_TOURNAMENT = examples(
    example(
        "A round robin",
        {"name": "Club night", "kind": "pig", "format": "round_robin", "turn_seconds": 60},
        after=_FULL_USER,
    ),
    example(
        "A public Swiss",
        {"name": "Open", "kind": "yahtzee", "format": "swiss", "rounds": 3, "public": True},
        after=_FULL_USER,
    ),
)
JOIN = examples(example("Enter", {}, after=_MADE))
LEAVE = examples(example("Withdraw", {}, after=[*_MADE, "POST /api/v1/tournaments/{id}/join"]))
