from typing import Any

from core.api.problems import NO_ROUTE, Problem

SCHEMA = {
    "title": "DiceError",
    "type": "object",
    "required": ["error"],
    "properties": {"error": {"type": "string"}},
}

# Clients match on these words.
MESSAGES = {
    "not_authenticated": "No token provided",
    "invalid_token": "Invalid or expired token",
    "invalid_credentials": "Invalid credentials",
    "game_over": "Game is not active",
    "not_your_turn": "Not your turn",
}


def shape(problem: Problem) -> tuple[int, dict[str, Any]]:
    message = (
        "Route not found" if problem is NO_ROUTE else MESSAGES.get(problem.code, problem.detail)
    )
    return 400 if problem.status in (409, 422) else problem.status, {"error": message}
