"""Describes the game routes' answers. Options, actions, states and events come from the rules."""

from collections.abc import Iterable
from typing import Any, get_args, get_type_hints

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as f

from accounts.serializers import UserSerializer
from core.api.fields import Serializer
from core.api.schemas import ref as ref
from games.models import Game
from games.ranking import Unranked
from games.rules import Data, registry, wire
from games.rules.engine import SHARED_EVENTS, EndReason, Hidden
from games.rules.interface import AnyGame

# The refusals of routes that need a seat, the turn, or a finished game.
SEATED = {403: ["not_a_player"], 503: ["kind_unavailable"]}
ON_TURN = SEATED | {409: ["game_over", "not_your_turn"]}
FINISHED = {409: ["game_not_over"], 503: ["kind_unavailable"]}


def view_type(rules: AnyGame) -> type[Data]:
    # With no annotation, the state's own schema could name what the view hides.
    annotated: type[Data] = get_type_hints(rules.view).get("return", Data)
    return annotated


@extend_schema_field(ref("Options"))
class OptionsField(f.JSONField):
    pass


@extend_schema_field(ref("Action"))
class ActionField(f.JSONField):
    pass


@extend_schema_field(ref("State"))
class StateField(f.JSONField):
    pass


@extend_schema_field(ref("Event"))
class EventField(f.JSONField):
    pass


class SeatSerializer(Serializer):
    seat = f.IntegerField()
    user = UserSerializer(allow_null=True)
    bot = f.CharField(allow_null=True, help_text="The bot's level.")
    side = f.IntegerField(help_text="Seats with the same side win or lose together.")
    awaiting = f.BooleanField()
    out = f.BooleanField(help_text="It withdrew, or was knocked out.")
    deadline = f.DateTimeField(allow_null=True)
    rank = f.IntegerField(allow_null=True)
    score = f.IntegerField(allow_null=True)
    won = f.BooleanField(allow_null=True, help_text="Rank 1, unless the whole table lost.")


class YouSerializer(Serializer):
    seat = f.IntegerField()
    moves = f.IntegerField(help_text="Send this as `move`.")
    legal_actions = f.ListField(child=ActionField())


class FairnessSerializer(Serializer):
    commitment = f.CharField()
    nonces = f.ListField(child=f.CharField(allow_blank=True))
    secret = f.CharField(allow_null=True, help_text="Null until the game is over.")


class RankingSerializer(Serializer):
    ranked = f.BooleanField()
    unranked_reason = f.ChoiceField(Unranked.values, allow_null=True)
    unranked_detail = f.CharField(allow_null=True, help_text="The reason, as a sentence to show.")


class GameSerializer(RankingSerializer):
    id = f.UUIDField()
    kind = f.CharField()
    options = OptionsField()
    status = f.ChoiceField(Game.Status.values)
    end_reason = f.ChoiceField(get_args(EndReason), allow_null=True)
    public = f.BooleanField()
    seq = f.IntegerField(help_text="The last entry of the log.")
    invite = f.UUIDField(allow_null=True, help_text="The invite that it came from.")
    tournament = f.UUIDField(allow_null=True, help_text="The tournament that it is part of.")
    turn_seconds = f.IntegerField(allow_null=True)
    created_at = f.DateTimeField()
    updated_at = f.DateTimeField()
    seats = SeatSerializer(many=True)
    you = YouSerializer(allow_null=True)
    available = f.BooleanField(
        help_text="False while its rules are not installed. It then waits, and `state` is empty."
    )
    state = StateField()
    fairness = FairnessSerializer()


class EntrySerializer(Serializer):
    seq = f.IntegerField()
    seat = f.IntegerField(allow_null=True)
    action = ActionField(allow_null=True)
    events = f.ListField(child=EventField())
    at = f.DateTimeField()


class PlayedSerializer(Serializer):
    game = GameSerializer()
    entry = EntrySerializer()


class RecordSerializer(Serializer):
    format = f.IntegerField()
    id = f.UUIDField()
    kind = f.CharField()
    rules_version = f.IntegerField()
    options = OptionsField()
    seats = SeatSerializer(many=True)
    fairness = FairnessSerializer()
    log = EntrySerializer(many=True)


class RulesSerializer(Serializer):
    kind = f.CharField()
    name = f.CharField()
    summary = f.CharField()
    rules_version = f.IntegerField()
    min_seats = f.IntegerField()
    max_seats = f.IntegerField()
    options_schema = f.DictField(help_text="JSON Schema.")
    actions_schema = f.DictField(help_text="JSON Schema.")
    open = f.BooleanField(help_text="Whether new games of it can be started.")
    high_scores = f.BooleanField(help_text="Whether the kind has a high-score board.")
    bot_levels = f.ListField(child=f.CharField())
    board = f.CharField(allow_null=True, help_text="The browser client's script for this kind.")
    styles = f.CharField(allow_null=True, help_text="That board's style sheet.")
    how_to_play = f.CharField(allow_null=True, help_text="The rules for a newcomer, as HTML.")


class RulesListSerializer(Serializer):
    results = RulesSerializer(many=True)
    next = f.URLField(allow_null=True)


class HintSerializer(Serializer):
    action = ActionField()
    value = f.FloatField(allow_null=True, help_text="The expected total, or the chance to win.")


class DecisionSerializer(Serializer):
    seq = f.IntegerField()
    chosen = ActionField()
    best = ActionField()
    loss = f.FloatField()


class CoursePointSerializer(Serializer):
    seq = f.IntegerField()
    value = f.FloatField(help_text="What the seat could expect after that entry, with best play.")


class SeatReportSerializer(Serializer):
    """expected + luck - loss + others_luck + others_loss + ending = result."""

    seat = f.IntegerField()
    expected = f.FloatField(help_text="Before the first move, with best play.")
    luck = f.FloatField(help_text="What the seat's own dice added to that.")
    loss = f.FloatField(help_text="What its decisions gave away.")
    others_luck = f.FloatField(help_text="What the other seats' dice added for this seat.")
    others_loss = f.FloatField(help_text="What the other seats' decisions gave to this seat.")
    ending = f.FloatField(help_text="What leaving or an early end added. 0 if played out.")
    result = f.FloatField(
        help_text="The score, or 1 for a win and 0 for a loss. With no result, the last value."
    )
    course = CoursePointSerializer(many=True)
    decisions = DecisionSerializer(many=True)


class AnalysisSerializer(Serializer):
    unit = f.ChoiceField(["points", "chance_to_win"])
    seats = SeatReportSerializer(many=True)


class CommitmentSerializer(Serializer):
    commitment = f.CharField()


def add_rules(result: dict[str, Any], **_: object) -> dict[str, Any]:
    schemas = result["components"]["schemas"]

    def add(union: str, prefix: str, types: Iterable[type[Data]], name: str = "") -> None:
        for data in types:
            title = f"{prefix}{name or data.__name__ + union}"
            schemas[title] = wire.json_schema(data) | {"title": title}
            schemas.setdefault(union, {"anyOf": []})["anyOf"].append(ref(title))

    add("Event", "", SHARED_EVENTS)
    add("Action", "", [Hidden])
    for rules in registry.current().values():
        prefix = rules.kind.title().replace("_", "").replace("-", "")
        add("Options", prefix, [rules.options], "Options")
        add("State", prefix, [view_type(rules)], "State")
        add("Action", prefix, rules.actions)
        add("Event", prefix, rules.events)
    schemas["Kind"] = {"type": "string", "enum": list(registry.current())}
    return result
