"""Describes what no route's answer holds: the socket's messages, notices, and webhooks' bodies."""

from collections.abc import Iterable

from chat.serializers import ChatPush, ChatRemovedPush
from core.api.schemas import Json, nullable, pascal, record, ref, renamed, tag, union
from core.api.shapes import describe
from core.live.changes import ChangedPush
from games.api.shapes import EntryMessage
from notifications.notices import FRIEND_TYPES, TYPES, NoticeMessage
from server.play.replies import ErrorMessage, OkMessage

UUID = {"type": "string", "format": "uuid"}
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
ID = {"type": ["string", "integer"], "description": "Of your choice. The reply repeats it."}
SERVER_MESSAGES = (
    *(OkMessage, ErrorMessage, EntryMessage, NoticeMessage),
    *(ChatPush, ChatRemovedPush, ChangedPush),
)
UNIONS = ("ClientMessage", "ServerMessage", "Notice", "WebhookBody")

SOCKET_CODES = (
    *("invalid", "no_hello", "unsupported_media_type", "not_authenticated", "invalid_token"),
    *("not_found", "rate_limited", "limit_reached", "server_error", "unavailable"),
    "past_the_end",
)
"""The socket's own error codes. It also sends those of a move."""


def add_messages(schemas: Json, news: Json) -> None:
    """Adds the UNIONS to `schemas`. `news` is the flat schema of every notice."""

    def add(name: str, suffix: str, shapes: Iterable[tuple[str, Json]]) -> None:
        names = {}
        for value, shape in shapes:
            names[value] = f"{pascal(value)}{suffix}"
            schemas[names[value]] = shape | {
                "properties": {"type": tag(value)} | shape["properties"],
                "required": ["type", *shape["required"]],
            }
        schemas[name] = union("type", names)

    about_game = {"id": ID, "game": UUID}
    # These are optional fields, and not three schemas, so that `type` alone tells messages apart.
    one = {"description": "Give exactly one of `game`, `tournament` and `invite`."}
    either = dict.fromkeys(("game", "tournament", "invite"), UUID | one)
    chat = {"type": "boolean", "description": "In the first hello, asks for `chat` notices."}
    resume = {"after": nullable(NUMBER), "chat_after": nullable(NUMBER)}
    requests = {
        "hello": record({"id": ID}, {"token": nullable(TEXT), "chat": chat}),
        "watch": record({"id": ID}, either | resume),
        "unwatch": record({"id": ID}, either),
        "move": record(about_game | {"action": ref("SentAction")}, {"move": nullable(NUMBER)}),
        "undo": record(about_game, {"move": nullable(NUMBER)}),
    }
    add("ClientMessage", "Message", requests.items())
    for message in SERVER_MESSAGES:
        schemas[message.__name__] = renamed(
            describe(message), {"Problem": "SocketProblem", "News": "Notice"}
        )
    names = {str(shape.__struct_config__.tag): shape.__name__ for shape in SERVER_MESSAGES}
    schemas["ServerMessage"] = union("type", names)

    notices = {value: _fields_of(value, news) for value in news["properties"]["type"]["enum"]}
    add("Notice", "Notice", notices.items())
    moment = {"type": "string", "format": "date-time"}
    bodies = {value: notices[value] for value in TYPES} | {"test": record({})}
    add(
        "WebhookBody",
        "Webhook",
        ((value, record({"timestamp": moment, "data": data})) for value, data in bodies.items()),
    )


def _fields_of(notice: str, news: Json) -> Json:
    """A notice holds the thing that it is named after, or else names a game."""
    fields = news["properties"]
    if notice == "chat":
        return record({}, {name: fields[name] for name in ("game", "kind", "tournament")})
    if notice == "tournament":
        about = {name: fields[name] for name in ("name", "kind", "event", "at")}
        details = {name: fields[name] for name in ("by", "round", "rank", "game", "end_reason")}
        return record({"tournament": UUID} | about, details)
    if notice in FRIEND_TYPES:
        return record({"user": fields["user"]})
    names = [notice] if notice in fields else ["game", "kind"]
    return record({name: fields[name] for name in names})
