"""What /api/docs fills in for the invite routes."""

from accounts.examples import FINDING, SOMEBODY
from core.api.examples import by_another, example, examples
from games.api.examples import STARTING

_TABLES = (
    example("An open seat", {"kind": "pig", "open_seats": 1}),
    example("A named player", {"kind": "yahtzee", "to": [SOMEBODY]}, FINDING),
)

NEW_INVITE = examples(*_TABLES)
INVITE_OR_REMATCH = examples(
    *_TABLES,
    example(
        "A rematch", {"rematch_of": "<id>"}, after=[STARTING, "POST /api/v1/games/{id}/resign"]
    ),
)
ACCEPT = examples(example("Sit down", {}, after=[by_another("POST /api/v1/invites")]))
