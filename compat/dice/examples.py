"""What /api/docs fills in for this API."""

from accounts.examples import PASSWORD, YOUR_OWN
from core.api.examples import example, examples

REGISTER = examples(example("A new account", {"username": "cleo", "password": PASSWORD}, YOUR_OWN))
CREATE = examples(
    example(
        "Play both sides",
        {"player1Username": "<username>", "player2Username": "<username>", "winningScore": 50},
        after=["GET /api/auth/me"],
    )
)
RESTART = examples(example("A longer game", {"winningScore": 100}, after=["POST /api/games"]))
