from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rest_framework import serializers as f

from accounts import serializers as accounts
from accounts.models import User
from accounts.serializers import PASSWORD, YOUR_OWN
from compat.dice.models import Table
from core.api.examples import example, examples
from core.api.fields import Serializer
from games.catalog.pig import rules as pig
from games.services.reading import players_in

Json = dict[str, Any]


@examples(example("A new account", {"username": "cleo", "password": PASSWORD}, YOUR_OWN))
class DiceRegisterSerializer(Serializer):
    username = accounts.new_username()
    password = accounts.password(min_length=6)


@examples(example("A longer game", {"winningScore": 100}, after=["POST /api/games"]))
class DiceRestartSerializer(Serializer):
    winningScore = f.IntegerField(
        source="winning_score", default=None, allow_null=True, min_value=1, max_value=pig.TOP_TARGET
    )


@examples(
    example(
        "Play both sides",
        {"player1Username": "<username>", "player2Username": "<username>", "winningScore": 50},
        after=["GET /api/auth/me"],
    )
)
class DiceCreateSerializer(DiceRestartSerializer):
    player1Username = f.CharField(max_length=200)
    player2Username = f.CharField(max_length=200)


class DiceUserSerializer(Serializer):
    id = f.CharField()
    username = f.CharField()


class DiceSignedInSerializer(Serializer):
    token = f.CharField(help_text="Lasts 7 days.")
    user = DiceUserSerializer()


class DicePlayerSerializer(Serializer):
    id = f.CharField(help_text="`player-` and the `userId`.")
    userId = f.CharField()
    username = f.CharField()


class DiceStateSerializer(Serializer):
    id = f.CharField()
    player1 = DicePlayerSerializer()
    player2 = DicePlayerSerializer()
    currentPlayerId = f.CharField()
    player1Score = f.IntegerField()
    player2Score = f.IntegerField()
    player1RoundScore = f.IntegerField()
    player2RoundScore = f.IntegerField()
    winningScore = f.IntegerField()
    status = f.ChoiceField(["active", "finished"])
    winnerId = f.CharField(required=False, help_text="A player id.")
    createdAt = f.IntegerField()
    updatedAt = f.IntegerField()


class DicePairSerializer(Serializer):
    die1 = f.IntegerField()
    die2 = f.IntegerField()
    timestamp = f.IntegerField()


class DiceRollSerializer(Serializer):
    dice = DicePairSerializer()
    roundScore = f.IntegerField(help_text="12 on a double six, when the state shows 0.")
    isDoubleSix = f.BooleanField()
    gameState = DiceStateSerializer()


class DiceHoldSerializer(Serializer):
    gameState = DiceStateSerializer()
    isGameOver = f.BooleanField()
    winnerId = f.CharField(required=False, help_text="A user id, unlike the state's `winnerId`.")


class DiceMessageSerializer(Serializer):
    message = f.CharField()


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def present_user(user: User) -> Json:
    return {"id": user.pk, "username": user.username}


def present_states(tables: Sequence[Table]) -> list[Json]:
    users = players_in(table.game for table in tables)
    return [_state(t, [users[place.user] for place in t.game.places if place.user]) for t in tables]


def present_state(table: Table) -> Json:
    return present_states([table])[0]


def _state(table: Table, users: Sequence[User]) -> Json:
    game, view = table.game, pig.view(table.game.match.state, None)
    ids = [f"player-{user.pk}" for user in users]
    state: Json = {"id": table.pk}
    for seat, user in enumerate(users):
        player = f"player{seat + 1}"
        state[player] = {"id": ids[seat], "userId": user.pk, "username": user.username}
        state[f"{player}Score"] = view.scores[seat]
        state[f"{player}RoundScore"] = view.round_score if view.turn == seat else 0
    for seat, placing in enumerate(game.match.placings):
        if placing.rank == 1:
            state["winnerId"] = ids[seat]
    return state | {
        "currentPlayerId": ids[view.turn],
        "winningScore": game.options["winning_score"],
        "status": game.status,
        "createdAt": milliseconds(table.created_at),
        "updatedAt": milliseconds(game.updated_at),
    }
