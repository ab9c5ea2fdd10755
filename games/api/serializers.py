"""What the game routes accept. What they answer is in `shapes`."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.examples import example, examples
from core.api.fields import Choice, Ignored, OptionalText, Serializer
from core.api.requests import parse
from core.api.schemas import ref
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from games import translations
from games.bots import roster
from games.models import Game
from games.rules import registry, wire
from games.rules.chance import NONCE_PATTERN
from games.services.mover import UNDO

MAX_COUNT = 2**31 - 1
MAX_SEATS = 30

# For the examples that /api/docs fills in.
STARTING, MOVING = "POST /api/v1/games", "POST /api/v1/games/{id}/moves"


@extend_schema_field(ref("Options"))
class OptionsField(serializers.JSONField):
    pass


@extend_schema_field(ref("Action"))
class ActionField(serializers.JSONField):
    pass


@extend_schema_field(ref("Kind"))
class KindField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        kind = super().to_internal_value(data)
        if not registry.has(kind):
            kinds = ", ".join(registry.current())
            raise serializers.ValidationError(
                _("There is no game {kind}. The kinds are: {kinds}.", kind=repr(kind), kinds=kinds)
            )
        return kind


class NonceField(OptionalText, serializers.RegexField):
    def __init__(self) -> None:
        super().__init__(
            regex=NONCE_PATTERN,
            error_messages={
                "invalid": gettext_lazy("A nonce is up to 64 of A-Z, a-z, 0-9, _ and -.")
            },
            help_text="Your own share of the game's randomness. See the manual on fairness.",
        )


class MoveNumberField(serializers.IntegerField):
    def __init__(self) -> None:
        super().__init__(
            required=False,
            allow_null=True,
            min_value=0,
            max_value=MAX_COUNT,
            help_text="The `you.moves` that you last saw. With it, repeating the request is safe.",
        )


@examples(example("Pig", {"kind": "pig"}, "`GET /api/v1/rules` lists the kinds."))
class RulesChoice(Serializer):
    """Turns `kind` and `options` into the `rules` and their parsed `options`."""

    kind = KindField()
    options = OptionsField(required=False, allow_null=True)
    nonce = NonceField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        rules = registry.get(attrs.pop("kind"))
        try:
            options = wire.parse_options(rules, attrs.get("options"))
        except wire.Malformed as error:
            raise serializers.ValidationError({"options": translations.explain(error)}) from None
        return attrs | {"rules": rules, "options": options}


@examples(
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
class NewGameSerializer(RulesChoice):
    public = serializers.BooleanField(required=False, help_text="Anyone may watch.")
    commitment = OptionalText(help_text="From `POST /commitments`.")
    bots = serializers.ListField(
        child=Choice(roster.LEVELS),
        required=False,
        max_length=MAX_SEATS,
        help_text="A level for each bot. They take the last seats.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        levels = roster.levels_of(attrs["kind"])
        if not set(attrs.get("bots", ())) <= set(levels):
            advice = _("This game has only: {levels}.", levels=", ".join(levels))
            raise serializers.ValidationError({"bots": advice})
        return super().validate(attrs)


@examples(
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
class MoveSerializer(Serializer):
    action = ActionField()
    move = MoveNumberField()
    value = Ignored("a hint")


@examples(
    example(
        "Take back a first move",
        {"move": 1},
        "It needs a game whose `you.can_undo` is true, and the built-in games have no such step.",
    )
)
class UndoSerializer(Serializer):
    move = MoveNumberField()


MOVE_FIELDS = tuple(MoveSerializer().fields)


def parse_move(given: dict[str, Any]) -> tuple[object, int | None]:
    """The action and the move number. The serializer is slow, so a plain move skips it."""
    action, move = given.get("action"), given.get("move")
    is_number = move is None or (type(move) is int and 0 <= move <= MAX_COUNT)
    if type(action) is dict and is_number:
        return action, move
    parsed = parse(MoveSerializer, given)
    return parsed["action"], parsed.get("move")


def parse_undo(given: dict[str, Any]) -> tuple[object, int | None]:
    return UNDO, parse(UndoSerializer, given).get("move")


class KindQuery(Serializer):
    kind = KindField(required=False)


class StatusQuery(KindQuery):
    status = Choice(Game.Status.values, required=False)


class GameQuery(StatusQuery):
    awaiting = serializers.BooleanField(
        default=None, allow_null=True, help_text="Whether it is your turn."
    )


class LogQuery(Serializer):
    after = serializers.IntegerField(
        default=-1,
        min_value=-1,
        max_value=MAX_COUNT,
        help_text="Only entries after this `seq`.",
    )
