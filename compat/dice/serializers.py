from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec import UNSET, UnsetType
from rest_framework import serializers as f

from accounts import serializers as accounts
from accounts.models import User
from accounts.serializers import PASSWORD, YOUR_OWN
from compat.dice.models import Table
from core.api.examples import example, examples
from core.api.fields import Serializer
from core.api.shapes import Shape, one_of
from games.catalog.pig import rules as pig
from games.models import Game
from games.services.reading import players_in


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


class DiceUserShape(Shape):
    id: str
    username: str


class DiceSignedInShape(Shape):
    token: Annotated[str, "Lasts 7 days."]
    user: DiceUserShape


class DicePlayerShape(Shape):
    id: Annotated[str, "`player-` and the `userId`."]
    userId: str
    username: str


class DiceStateShape(Shape):
    id: str
    player1: DicePlayerShape
    player2: DicePlayerShape
    currentPlayerId: str
    player1Score: int
    player2Score: int
    player1RoundScore: int
    player2RoundScore: int
    winningScore: int
    status: Annotated[str, one_of(Game.Status.values)]
    createdAt: int
    updatedAt: int
    winnerId: Annotated[str | UnsetType, "A player id."] = UNSET


class DicePairShape(Shape):
    die1: int
    die2: int
    timestamp: int


class DiceRollShape(Shape):
    dice: DicePairShape
    roundScore: Annotated[int, "12 on a double six, when the state shows 0."]
    isDoubleSix: bool
    gameState: DiceStateShape


class DiceHoldShape(Shape):
    gameState: DiceStateShape
    isGameOver: bool
    winnerId: Annotated[str | UnsetType, "A user id, unlike the state's `winnerId`."] = UNSET


class DiceMessageShape(Shape):
    message: str


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def present_user(user: User) -> DiceUserShape:
    return DiceUserShape(str(user.pk), user.username)


def present_states(tables: Sequence[Table]) -> list[DiceStateShape]:
    users = players_in(table.game for table in tables)
    return [_state(t, [users[place.user] for place in t.game.places if place.user]) for t in tables]


def present_state(table: Table) -> DiceStateShape:
    return present_states([table])[0]


def _state(table: Table, users: Sequence[User]) -> DiceStateShape:
    game, view = table.game, pig.view(table.game.match.state, None)
    players = [DicePlayerShape(f"player-{user.pk}", str(user.pk), user.username) for user in users]
    winners = [seat for seat, placing in enumerate(game.match.placings) if placing.rank == 1]
    return DiceStateShape(
        id=str(table.pk),
        player1=players[0],
        player2=players[1],
        currentPlayerId=players[view.turn].id,
        player1Score=view.scores[0],
        player2Score=view.scores[1],
        player1RoundScore=view.round_score if view.turn == 0 else 0,
        player2RoundScore=view.round_score if view.turn == 1 else 0,
        winningScore=game.options["winning_score"],
        status=game.status,
        createdAt=milliseconds(table.created_at),
        updatedAt=milliseconds(game.updated_at),
        winnerId=players[winners[-1]].id if winners else UNSET,
    )
