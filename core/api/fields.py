"""Serializer fields that several apps use."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import SkipField

from core.i18n import gettext_lazy

Serializer = serializers.Serializer[Any]


class OptionalText(serializers.CharField):
    """Text that may be left out, null or empty. Null is read as ""."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_blank=True, allow_null=True, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(data) or ""


class Choice(serializers.ChoiceField):
    def __init__(self, choices: Sequence[str], **options: Any) -> None:
        advice: Any = gettext_lazy("Choose from: {choices}.", choices=", ".join(choices))
        super().__init__(choices, error_messages={"invalid_choice": advice}, **options)


@extend_schema_field(OpenApiTypes.ANY)
class Ignored(serializers.Field[Any, Any, Any, Any]):
    """A field that is accepted and dropped, so that a client can send `whole` unchanged."""

    def __init__(self, whole: str) -> None:
        super().__init__(required=False, help_text=f"Ignored, so that {whole} can be sent as is.")

    def run_validation(self, data: Any = serializers.empty) -> Any:
        raise SkipField
