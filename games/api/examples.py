"""What /api/docs fills in for the game routes."""

from core.api.examples import example, examples

STARTING, MOVING = "POST /api/v1/games", "POST /api/v1/games/{id}/moves"

RULES_CHOICE = examples(example("Pig", {"kind": "pig"}, "`GET /api/v1/rules` lists the kinds."))
NEW_GAME = examples(
    example("Yahtzee alone", {"kind": "yahtzee"}, "Copy the answer's `id`, to move with."),
    example(
        "Pig against a bot",
        {"kind": "pig", "options": {"winning_score": 50}, "bots": ["easy"]},
        "`GET /api/v1/rules` gives each kind's options and bot levels.",
    ),
    example(
        "With your own share of the dice",
        {"kind": "yahtzee", "commitment": "<commitment>", "nonce": "my-lucky-words"},
        after=["POST /api/v1/commitments"],
    ),
)
MOVE = examples(
    example(
        "Roll",
        {"action": {"type": "roll"}},
        "The answer's `game.you.legal_actions` says what you may send next.",
        after=[STARTING],
    ),
    example(
        "Keep the first two dice",
        {"action": {"type": "roll", "keep": [0, 1]}},
        after=[STARTING, MOVING],
    ),
    example("Score", {"action": {"type": "score", "box": "chance"}}, after=[STARTING, MOVING]),
    example(
        "A first move that is safe to repeat",
        {"action": {"type": "roll"}, "move": 0},
        "`move` is the `you.moves` that you last saw.",
        after=[STARTING],
    ),
)
