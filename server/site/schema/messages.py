"""Describes what no route's answer holds: the socket's messages, notices, and webhooks' bodies."""

from collections.abc import Iterable

from core.api.schemas import Json, nullable, pascal, record, ref, tag, union

UUID = {"type": "string", "format": "uuid"}
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
ID = {"type": ["string", "integer"], "description": "Of your choice. The reply repeats it."}
REPLY = {"id": {"type": ["string", "integer", "null"]}}
UNIONS = ("ClientMessage", "ServerMessage", "Notice", "WebhookBody")

SOCKET_CODES = (
    *("invalid", "no_hello", "unsupported_media_type", "not_authenticated", "invalid_token"),
    *("not_found", "rate_limited", "limit_reached", "server_error", "unavailable"),
    "past_the_end",
)
"""With those of a move."""


def add_messages(schemas: Json, news: Json) -> None:
    """`news` is the flat schema of a notice, which gives the types and the fields."""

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
    requests = {
        "hello": record({"id": ID}, {"token": nullable(TEXT)}),
        "watch": record(about_game, {"after": nullable(NUMBER)}),
        "unwatch": record(about_game),
        "move": record(about_game | {"action": ref("SentAction")}, {"move": nullable(NUMBER)}),
    }
    messages = {
        "ok": record(REPLY, {"user": nullable(ref("User")), "game": ref("Game"), "seq": NUMBER})
        | {"description": "`user` answers a hello, `game` a watch, and `seq` a move."},
        "error": record(REPLY | {"problem": ref("SocketProblem")}),
        "entry": record({"game_id": UUID, "entry": ref("Entry")}, {"game": ref("Game")}),
        "notice": record({"notice": ref("Notice")}),
    }
    add("ClientMessage", "Message", requests.items())
    add("ServerMessage", "Message", messages.items())

    notices = {value: _fields_of(value, news) for value in news["properties"]["type"]["enum"]}
    add("Notice", "Notice", notices.items())
    moment = {"type": "string", "format": "date-time"}
    bodies = notices | {"test": record({})}
    add(
        "WebhookBody",
        "Webhook",
        ((value, record({"timestamp": moment, "data": data})) for value, data in bodies.items()),
    )


def _fields_of(notice: str, news: Json) -> Json:
    """A notice holds the thing that it is named after, or else names a game."""
    fields = news["properties"]
    names = [notice] if notice in fields else ["game", "kind"]
    return record({name: fields[name] for name in names})
