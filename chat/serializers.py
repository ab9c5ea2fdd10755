from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from msgspec import UNSET, UnsetType
from rest_framework import serializers as f

from accounts import names
from accounts.models import User
from accounts.serializers import UserShape, present_user
from chat.access import Shown
from chat.models import MAX_KEY_LENGTH, MAX_TEXT_LENGTH, Phrase
from chat.services import Unread
from core.api.fields import Choice, OptionalText, Serializer
from core.api.shapes import Shape, one_of
from core.i18n import gettext as _
from games.api.serializers import MAX_COUNT


class ChatQuery(Serializer):
    after = f.IntegerField(
        default=0, min_value=-1, max_value=MAX_COUNT, help_text="The last `seq` that you have."
    )


class NewChatMessageSerializer(Serializer):
    text = OptionalText(max_length=MAX_TEXT_LENGTH, help_text="One line. Give this or `phrase`.")
    phrase = Choice(Phrase.values, required=False, allow_null=True)
    key = OptionalText(
        max_length=MAX_KEY_LENGTH,
        help_text="Of your choice. The same key again gives the same message, and adds none.",
    )

    def validate_text(self, text: str) -> str:
        if not all(map(names.is_display_character, text)):
            raise f.ValidationError(_("A message is one line, with no control characters."))
        if text and names.is_blank(text):
            raise f.ValidationError(_("A message needs a character that can be seen."))
        return text

    def validate(self, body: dict[str, Any]) -> dict[str, Any]:
        if bool(body.get("text")) == bool(body.get("phrase")):
            raise f.ValidationError({"text": _("Send either a text or a phrase.")})
        return {name: value for name, value in body.items() if value}


class ChatMarkSerializer(Serializer):
    seen = f.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_COUNT,
        help_text="The last `seq` that you have read. It never goes down.",
    )
    allow_text = f.BooleanField(required=False, help_text="Show strangers' free text here.")


class ChatMessageShape(Shape):
    seq: Annotated[int, "It rises from 1. Messages that you are not shown leave gaps."]
    user: UserShape
    text: Annotated[str | None, "Plain text. Never show it as HTML."]
    phrase: Annotated[str, one_of(Phrase.values)] | None
    at: datetime
    withheld: Annotated[bool, "It is a stranger's text, which is null until you allow it."]


def present_message(shown: Shown) -> ChatMessageShape:
    message = shown.message
    return ChatMessageShape(
        seq=message.seq,
        user=present_user(message.user),
        text=None if shown.withheld else message.text or None,
        phrase=message.phrase or None,
        at=message.at,
        withheld=shown.withheld,
    )


class ChatStateShape(Shape):
    available: Annotated[bool, "There is a conversation here, and you are in it."]
    mode: Annotated[str, one_of(User.Chat.values), "The stricter of the server's and your own."]
    muted_until: Annotated[datetime | None, "Until then you can read, but not write."]
    strangers: Annotated[bool, "It is a quick match with somebody who is not your friend."]
    allow_text: Annotated[bool, "You have allowed those strangers' free text."]
    seen: int
    unread: int


class UnreadChatShape(Shape):
    game: UUID | None
    kind: Annotated[str | None, "The game's."]
    tournament: UUID | None
    name: Annotated[str | None, "The tournament's."]
    unread: int
    user: Annotated[UserShape, "Who wrote last."]
    at: datetime


def present_unread(unread: Unread) -> UnreadChatShape:
    message = unread.newest
    game, tournament = message.conversation.game, message.conversation.tournament
    return UnreadChatShape(
        game=game.pk if game else None,
        kind=game.kind if game else None,
        tournament=tournament.pk if tournament else None,
        name=tournament.name if tournament else None,
        unread=unread.messages,
        user=present_user(message.user),
        at=message.at,
    )


class ChatPush(Shape, tag="chat"):
    """A new message. It has one of `game_id` and `tournament_id`."""

    message: ChatMessageShape
    game_id: UUID | UnsetType = UNSET
    tournament_id: UUID | UnsetType = UNSET


class ChatRemovedPush(Shape, tag="chat_removed"):
    """The staff have removed a message. It has one of `game_id` and `tournament_id`."""

    seq: int
    game_id: UUID | UnsetType = UNSET
    tournament_id: UUID | UnsetType = UNSET
