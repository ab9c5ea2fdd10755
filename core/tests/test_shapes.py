from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

import pytest
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy
from msgspec import UNSET, UnsetType

from core.api.codec import dumps
from core.api.schemas import ref
from core.api.shapes import Shape, describe, one_of
from core.api.streamed import streamed


class CardShape(Shape):
    id: UUID
    dealt_at: datetime
    note: Annotated[str | UnsetType, "Only on a marked card."] = UNSET


class HandShape(Shape, tag="hand"):
    """What one seat holds."""

    trumps: Annotated[str, one_of(["hearts", "spades"])] | None
    best: CardShape | None
    cards: Iterable[CardShape]


CARD = CardShape(UUID(int=1), datetime(2030, 1, 2, 3, 4, 5, 600, UTC))
CARD_JSON = (
    b'{"id":"00000000-0000-0000-0000-000000000001","dealt_at":"2030-01-02T03:04:05.000600Z"}'
)


def test_an_unset_field_is_left_out_and_is_optional_in_the_schema():
    assert dumps(CARD) == dumps(CARD | {}) == CARD_JSON
    assert describe(CardShape) == {
        "type": "object",
        "properties": {
            "id": {"type": "string", "format": "uuid"},
            "dealt_at": {"type": "string", "format": "date-time"},
            "note": {"type": "string", "description": "Only on a marked card."},
        },
        "required": ["id", "dealt_at"],
    }


def test_a_schema_has_the_tag_the_choices_and_references():
    assert describe(HandShape) == {
        "type": "object",
        "description": "What one seat holds.",
        "properties": {
            "type": {"type": "string", "const": "hand", "default": "hand"},
            "trumps": {"type": ["string", "null"], "enum": ["hearts", "spades", None]},
            "best": {"oneOf": [ref("Card"), {"type": "null"}]},
            "cards": {"type": "array", "items": ref("Card")},
        },
        "required": ["type", "trumps", "best", "cards"],
    }


def test_a_shape_with_an_iterator_is_streamed_as_if_it_held_a_list():
    lazy, listed = (HandShape("hearts", None, cards) for cards in (iter([CARD] * 2), [CARD] * 2))
    assert streamed(lazy).content == dumps(listed)


def test_djangos_strings_are_sent_as_text_and_other_objects_are_refused():
    assert dumps([mark_safe("<p>"), gettext_lazy("Parlour")]) == b'["<p>","Parlour"]'
    with pytest.raises(TypeError, match="cannot be sent as JSON"):
        dumps(object())
