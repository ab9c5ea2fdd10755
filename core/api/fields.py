from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

Serializer = serializers.Serializer[Any]


class OptionalText(serializers.CharField):
    """Null, like an empty string, means none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_blank=True, allow_null=True, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(data) or ""


class Choice(serializers.ChoiceField):
    def __init__(self, choices: Sequence[str], **options: Any) -> None:
        advice: dict[str, Any] = {"invalid_choice": f"Choose from: {', '.join(choices)}."}
        super().__init__(choices, error_messages=advice, **options)
