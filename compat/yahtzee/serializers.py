"""The shapes of requests and, for the OpenAPI document, of answers."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as f

from compat.yahtzee import examples
from compat.yahtzee.presenters import PLAYERS, ROLLS
from core.api.fields import Serializer
from games.api.serializers import MAX_COUNT
from games.catalog.yahtzee.rules import BOXES

SHORT_NAMES = {"sm_straight": "small_straight", "lg_straight": "large_straight"}


@examples.CODE
class YahtzeeCodeSerializer(Serializer):
    auth_code = f.CharField(max_length=2048, help_text="An authorization code from Google.")


@examples.TOKEN
class YahtzeeTokenSerializer(Serializer):
    jwt_token = f.CharField()


class OffsetQuery(Serializer):
    offset = f.IntegerField(default=0, allow_null=True, min_value=0, max_value=MAX_COUNT)


@examples.PAGE
class YahtzeePageSerializer(OffsetQuery, YahtzeeTokenSerializer):
    pass


@examples.INVITE
class YahtzeeInviteSerializer(YahtzeeTokenSerializer):
    player_two_key = f.CharField(help_text="A user id.")


@examples.CANCEL
class YahtzeeCancelSerializer(YahtzeeTokenSerializer):
    target_user = f.CharField(help_text="A user id.")


@examples.GAME_KEY
class YahtzeeGameKeySerializer(YahtzeeTokenSerializer):
    game_key = f.CharField()


@examples.TAKE
class YahtzeeTakeSerializer(YahtzeeGameKeySerializer):
    turn_key = f.CharField()
    dice_to_roll = f.ListField(
        child=f.IntegerField(),
        default=None,
        allow_null=True,
        max_length=5,
        help_text="Face values, one for each die to reroll. Left out: all five.",
    )


@examples.COMPLETE
class YahtzeeCompleteSerializer(YahtzeeGameKeySerializer):
    allocate_to = f.CharField(help_text="A box name, in any letter case.")

    def validate_allocate_to(self, name: str) -> str:
        box = SHORT_NAMES.get(name.lower(), name.lower())
        if box not in BOXES:
            raise f.ValidationError(f"There is no such box. The boxes are: {', '.join(BOXES)}.")
        return box


def _shape(name: str, /, **fields: Any) -> Any:
    return inline_serializer(f"Yahtzee{name}", fields)


def _list_of(name: str, key: str, /, **fields: Any) -> Any:
    return _shape(f"{name}List", **{key: inline_serializer(f"Yahtzee{name}", fields, many=True)})


def _side() -> dict[str, Any]:
    always = ("name", "upper_sub_total", "bonus", "upper_total", "lower_total", "score_total")
    return {
        **{key: f.CharField() for key in always},
        **{key: f.CharField(required=False) for key in (*BOXES, "last_turn_date")},
        "bonus_yahtzee": f.ListField(child=f.CharField()),
        "completed": f.BooleanField(),
        "cancelled": f.BooleanField(),
    }


_FlatGame = type(
    _shape(
        "FlatGame",
        **{f"{player}_{key}": field for player in PLAYERS for key, field in _side().items()},
        game_completed=f.BooleanField(),
        date_created=f.CharField(),
        winner_name=f.CharField(required=False),
        winner_score=f.CharField(required=False),
    )
)
GAME = _shape("GameView", game_key=f.CharField(), game=_FlatGame())
GAME_IF_STARTED = _shape(
    "Invited", game_key=f.CharField(required=False), game=_FlatGame(required=False)
)
TURN = _shape(
    "Turn",
    game_key=f.CharField(),
    turn_key=f.CharField(),
    roll_results=f.ListField(child=f.IntegerField()),
    turn_roll_count=f.IntegerField(),
)
TURNS = _list_of(
    "PastTurn",
    "rolls",
    **{name: f.ListField(child=f.IntegerField()) for name in ROLLS},
    allocated_to=f.CharField(required=False),
    date_completed=f.CharField(required=False),
)
INVITES = _list_of("Inviter", "invites", inviter=f.CharField(), inviter_name=f.CharField())
GAMES = _list_of("Pairing", "games", **{key: f.CharField() for key in (*PLAYERS, "game_key")})
RANKS = _list_of("Rank", "players", username=f.CharField(), wins=f.IntegerField())
SCORES = _list_of("HighScore", "players", username=f.CharField(), score=f.IntegerField())
USERS = _list_of("User", "players", username=f.CharField(), user_key=f.CharField())
