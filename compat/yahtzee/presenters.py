from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from compat.yahtzee.services import card_of, turn_key
from games.models import Game
from games.services.reading import players_in

Json = dict[str, Any]

PLAYERS = ("player_one", "player_two")
ROLLS = ("roll_one", "roll_two", "roll_three")


def date(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f}"


def present_pairings(games: Sequence[Game]) -> list[Json]:
    users = players_in(games)
    return [
        {
            p: users[place.user].username
            for p, place in zip(PLAYERS, game.places, strict=True)
            if place.user
        }
        | {"game_key": str(game.pk)}
        for game in games
    ]


def present_game(game: Game) -> Json:
    [names] = present_pairings([game])
    flat: Json = {"game_completed": game.over, "date_created": date(game.created_at)}
    for seat, player in enumerate(PLAYERS):
        side = {"name": names[player], **_side(game, seat)}
        flat |= {f"{player}_{key}": value for key, value in side.items()}
    if winners := [seat for seat, placing in enumerate(game.match.placings) if placing.rank == 1]:
        flat["winner_name"] = ", ".join(names[PLAYERS[seat]] for seat in winners)
        flat["winner_score"] = str(game.match.placings[winners[0]].score)
    return {"game_key": game.pk, "game": flat}


def present_turn(game: Game, seat: int) -> Json:
    card = card_of(game, seat)
    return {
        "game_key": game.pk,
        "turn_key": turn_key(game, seat),
        "roll_results": card.dice,
        "turn_roll_count": card.rolls,
    }


def present_rolls(game: Game, seat: int) -> list[Json]:
    turns: dict[int, Json] = {}
    for entry in game.log.filter(seat=seat, move__isnull=False).order_by("seq"):
        event = entry.events[0]
        turn = turns.setdefault(event["turn"], {name: [] for name in ROLLS})
        if event["type"] == "rolled":
            turn[ROLLS[event["roll"]]] = event["dice"]
        else:
            turn |= {"allocated_to": event["box"], "date_completed": date(entry.at)}
    return list(turns.values())


def _side(game: Game, seat: int) -> Json:
    card = card_of(game, seat)
    upper_total = card.upper_sub_total + card.upper_bonus
    points = {
        **{str(box): value for box, value in card.boxes.items() if value is not None},
        "upper_sub_total": card.upper_sub_total,
        "bonus": card.upper_bonus,
        "upper_total": upper_total,
        "lower_total": card.total - upper_total,
        "score_total": card.total,
    }
    side: Json = {key: str(value) for key, value in points.items()}
    side["bonus_yahtzee"] = ["100"] * (card.yahtzee_bonus // 100)
    side["completed"], side["cancelled"] = card.full, seat not in game.match.still_in
    if latest := game.log.filter(seat=seat, move__isnull=False).order_by("-seq").first():
        side["last_turn_date"] = date(latest.at)
    return side
