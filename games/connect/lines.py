"""What the user reads about games and tournaments."""

from games.connect.client import Json

MAX_ACTION_LENGTH = 100


def title(game: Json) -> str:
    """Such as "pig against ana"."""
    side = _own_seat(game)["side"]
    rivals = [
        seat["user"]["username"] if seat["user"] else f"the {seat['bot']} bot"
        for seat in game["seats"]
        if seat["side"] != side
    ]
    return f"{game['kind']} against {', '.join(rivals)}" if rivals else f"{game['kind']} alone"


def result(game: Json) -> str:
    """Such as "Won pig against ana, 104 to 62"."""
    own = _own_seat(game)
    if own["rank"] is None:
        return f"No result in {title(game)} ({game['end_reason']})"
    rivals = [seat for seat in game["seats"] if seat["side"] != own["side"]]
    outcome = "Lost"
    if own["won"]:
        outcome = "Tied" if any(seat["won"] for seat in rivals) else "Won"
    if game["end_reason"] != "completed":
        return f"{outcome} {title(game)} ({game['end_reason'].replace('_', ' ')})"
    scores = [str(seat["score"]) for seat in (own, *rivals) if seat["score"] is not None]
    return f"{outcome} {title(game)}, {' to '.join(scores)}".removesuffix(", ")


def tournament_news(notice: Json) -> str | None:
    name = notice["name"]
    match notice:
        case {"event": "bye", "round": number}:
            return f"Sitting out round {number} of {name}"
        case {"event": "removed", "by": "clock"}:
            return f"Withdrawn from {name}, after two time-outs"
        case {"event": "removed"}:
            return f"Removed from {name}"
        case {"event": "cancelled"}:
            return f"{name} was cancelled"
        case {"event": "finished", "rank": rank}:
            return f"Finished {name} at rank {rank}"
        case {"event": "finished"}:
            return f"{name} is over"
    return None


def shortened(action: object) -> str:
    text = repr(action)
    return text if len(text) <= MAX_ACTION_LENGTH else f"{text[:MAX_ACTION_LENGTH]}..."


def _own_seat(game: Json) -> Json:
    seat: Json = game["seats"][game["you"]["seat"]]
    return seat
