"""The shapes of requests and, for the OpenAPI document, of answers."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as f

from accounts.serializers.providers import FROM_GOOGLE, GOOGLE_CODE
from compat.yahtzee.presenters import PLAYERS, ROLLS
from core.api.examples import by_another, example, examples
from core.api.fields import Serializer
from games.api.serializers import MAX_COUNT
from games.catalog.yahtzee.rules import BOXES

SHORT_NAMES = {"sm_straight": "small_straight", "lg_straight": "large_straight"}

# For the examples that /api/docs fills in.
_POST = "POST /_ah/api/yahtzee/v1"
_INVITING = f"{_POST}/invite/create"
_STARTED = [_INVITING, by_another(_INVITING)]
_ROLLED = [*_STARTED, f"{_POST}/turn/new"]
_TOKEN = {"jwt_token": "<access>"}
_GAME = _TOKEN | {"game_key": "<game_key>"}
_OTHER = "<another user's id>"
_FINDING = "`GET /_ah/api/yahtzee/v1/user/all` lists ids, as `user_key`."


@examples(example("By Google", {"auth_code": GOOGLE_CODE}, FROM_GOOGLE))
class YahtzeeCodeSerializer(Serializer):
    auth_code = f.CharField(max_length=2048, help_text="An authorization code from Google.")


@examples(example("Renew", {"jwt_token": "<jwt_token>"}, after=[f"{_POST}/auth/user"]))
class YahtzeeTokenSerializer(Serializer):
    jwt_token = f.CharField()


class OffsetQuery(Serializer):
    offset = f.IntegerField(default=0, allow_null=True, min_value=0, max_value=MAX_COUNT)


@examples(example("The first ten", _TOKEN | {"offset": 0}))
class YahtzeePageSerializer(OffsetQuery, YahtzeeTokenSerializer):
    pass


@examples(example("Invite", _TOKEN | {"player_two_key": _OTHER}, _FINDING))
class YahtzeeInviteSerializer(YahtzeeTokenSerializer):
    player_two_key = f.CharField(help_text="A user id.")


@examples(example("Take it back", _TOKEN | {"target_user": _OTHER}, _FINDING, after=[_INVITING]))
class YahtzeeCancelSerializer(YahtzeeTokenSerializer):
    target_user = f.CharField(help_text="A user id.")


@examples(example("Your game", _GAME, after=_STARTED))
class YahtzeeGameKeySerializer(YahtzeeTokenSerializer):
    game_key = f.CharField()


@examples(example("All five again", _GAME | {"turn_key": "<turn_key>"}, after=_ROLLED))
class YahtzeeTakeSerializer(YahtzeeGameKeySerializer):
    turn_key = f.CharField()
    dice_to_roll = f.ListField(
        child=f.IntegerField(),
        default=None,
        allow_null=True,
        max_length=5,
        help_text="Face values, one for each die to reroll. Left out: all five.",
    )


@examples(example("Chance", _GAME | {"allocate_to": "chance"}, after=_ROLLED))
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
