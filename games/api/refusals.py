"""The error codes of routes that need a seat, the turn, or a finished game."""

SEATED = {403: ["not_a_player"], 503: ["kind_unavailable"]}
ON_TURN = SEATED | {409: ["game_over", "not_your_turn"]}
FINISHED = {409: ["game_not_over"], 503: ["kind_unavailable"]}
