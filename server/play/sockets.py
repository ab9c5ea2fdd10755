"""/api/v1/socket: moves, watching, chat and notices. docs/api.md lists the messages."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from rest_framework import serializers as f
from rest_framework.exceptions import APIException, NotAuthenticated, ParseError, ValidationError

from accounts import tokens
from accounts.callers import Caller
from accounts.models import User
from accounts.serializers import present_user
from chat.access import room_for
from chat.feeds import ChatFeed
from chat.wakeups import topic_of
from core.api import throttles
from core.api.codec import dumps, loads
from core.api.fields import OptionalText, Serializer
from core.api.problems import Problem
from core.api.refusals import LimitReached
from core.api.requests import parse
from core.api.unknown_fields import refuse_unknown
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from core.i18n.choice import activate, answering, language_of
from core.live.changes import ChangedPush, ChangeFeed
from core.live.feeds import Feed, Listener
from core.live.hub import hub
from core.live.wakeups import WakeUp
from games.api.feeds import Watch
from games.api.presenters import present_game
from games.api.serializers import MAX_COUNT, MOVE_FIELDS, parse_move, parse_undo
from games.models import Game
from games.services import read_marks
from games.services.mover import Command
from games.services.playing import Played
from invites.services import visible_invite
from notifications.feed import Notices
from server.ops.monitoring.metrics import counted_stream
from server.ops.monitoring.requests import log, request_id
from server.play.answers import from_django, on_a_reader, send_response
from server.play.asgi import Message, Receive, Scope, Send
from server.play.move_queue import MoveQueue
from server.play.outflow import BAD_TOKEN, TOO_SLOW, Outflow
from server.play.replies import ErrorMessage, OkMessage
from server.play.views import Handshake
from server.site.errors import problem_of
from tournaments import services as tournaments
from tournaments.models import Tournament

Json = dict[str, Any]
T = TypeVar("T")

HELLO_SECONDS = 10
MAX_WATCHES = 200
MAX_UNANSWERED = 64
TOO_MANY, RESTART = 4429, 1012
SUBJECTS = ("game", "tournament", "invite")
FIELDS = {
    "hello": ("id", "type", "token", "chat"),
    "watch": ("id", "type", *SUBJECTS, "after", "chat_after"),
    "unwatch": ("id", "type", *SUBJECTS),
    "move": ("id", "type", "game", *MOVE_FIELDS),
    "undo": ("id", "type", "game", "move"),
}


class NotText(APIException):
    status_code = 415
    default_code = "unsupported_media_type"
    default_detail = gettext_lazy("This is a binary message. Send JSON as text.")


class HelloSerializer(Serializer):
    token = OptionalText()
    chat = f.BooleanField(default=False)


class AboutGameSerializer(Serializer):
    game = f.UUIDField()


class WatchSerializer(Serializer):
    game = f.UUIDField(default=None)
    tournament = f.UUIDField(default=None)
    invite = f.UUIDField(default=None)
    after = f.IntegerField(default=None, allow_null=True, min_value=-1, max_value=MAX_COUNT)
    chat_after = f.IntegerField(default=None, allow_null=True, min_value=-1, max_value=MAX_COUNT)

    def validate(self, request: Json) -> Json:
        """Gives the one thing that is named as `subject` and `key`."""
        named = {subject: key for subject in SUBJECTS if (key := request.pop(subject))}
        if len(named) != 1:
            raise ValidationError({"game": _("Name one game, tournament or invite.")})
        [(subject, key)] = named.items()
        if subject != "game" and request["after"] is not None:
            raise ValidationError({"after": _("Only a game has a log.")})
        if subject == "invite" and request["chat_after"] is not None:
            raise ValidationError({"chat_after": _("An invite has no chat.")})
        return request | {"subject": subject, "key": key}


async def serve(scope: Scope, receive: Receive, send: Send, moves: MoveQueue) -> None:
    await receive()
    if listener := await _handshake(scope, send):
        with counted_stream():
            await Socket(listener, Outflow(send), moves).run(receive)


async def _handshake(scope: Scope, send: Send) -> Listener | None:
    response = await from_django(
        scope | {"method": "GET", "scheme": scope["scheme"].replace("ws", "http")}
    )
    scope["headers"].clear()  # They would stay in memory for as long as the socket is open.
    if isinstance(response, Handshake):
        await send({"type": "websocket.accept"})
        return response.listener

    async def send_refusal(message: Message) -> None:
        await send(message | {"type": f"websocket.{message['type']}"})

    await send_response(send_refusal, response)
    return None


class Presence(Feed):
    """Stands for a socket in the hub, which counts it and ends it as it does a stream."""

    def end(self) -> None:
        if hub.closing:
            self.listener.woken.close(RESTART, "The server is restarting.")
        else:
            self.listener.woken.close(*BAD_TOKEN)

    def read(self, hints: Sequence[WakeUp], *, everything: bool) -> bytes:
        return b""


class Socket:
    __slots__ = ("_listener", "_moves", "_out", "_timer")

    def __init__(self, listener: Listener, out: Outflow, moves: MoveQueue) -> None:
        self._listener, self._out, self._moves = listener, out, moves
        listener.woken = out
        self._timer = asyncio.get_running_loop().call_later(
            HELLO_SECONDS, out.close, TOO_SLOW, f"Send a hello within {HELLO_SECONDS} seconds."
        )

    async def run(self, receive: Receive) -> None:
        out = self._out
        activate(self._listener.language)
        try:
            while not out.closed and (frame := await receive())["type"] == "websocket.receive":
                out.owed += 1
                await self._handle(frame)
                # Reading no more is what holds back a client that floods.
                while out.owed >= MAX_UNANSWERED and not out.closed:
                    await out.room()
        finally:
            self._timer.cancel()
            out.close(1000, "")
        await out.flushed()

    async def _handle(self, frame: Message) -> None:
        request: Json = {}
        answer = partial(self._answer, request, time.perf_counter())
        counted = False
        try:
            if frame.get("text") is None:
                raise NotText
            request |= loads(frame["text"].encode())
            kind = request.get("type")
            if not isinstance(kind, str) or kind not in FIELDS:
                advice = _("Choose from: {choices}.", choices=", ".join(FIELDS))
                raise ValidationError({"type": advice})
            refuse_unknown(request, FIELDS[kind])
            if kind == "hello":
                hello = parse(HelloSerializer, request)
                token = hello.get("token")
                caller = tokens.read(tokens.AccessToken, token).caller if token else None
                counted = True
                answer(await self._hello(caller, wants_chat=hello["chat"]))
            elif "" not in self._out.feeds:
                raise ParseError(_("Send a hello first."), "no_hello")
            elif kind in ("move", "undo"):
                self._moves.submit(self._command(request), answer)
            elif kind == "watch":
                about, counted = parse(WatchSerializer, request), True
                answer(await self._watch(**about))
            else:
                self._unwatch(parse(WatchSerializer, request)["key"])
                answer({})
        except Exception as error:
            problem = problem_of(error)
            answer(problem if counted else await self._count_refusal(problem))
            if request.get("type") == "hello" and problem.code == "limit_reached":
                self._out.close(TOO_MANY, "There are too many open streams.")

    async def _count_refusal(self, problem: Problem) -> Problem:
        """Counts a malformed request against the rate limit, as HTTP does, and gives its error."""
        try:
            await self._read(lambda: self._spend(self._listener.caller))
        except Exception as error:
            return problem_of(error)
        return problem

    def _answer(self, request: Json, began: float, outcome: Played | Problem | Json) -> None:
        reply: OkMessage | ErrorMessage
        if isinstance(outcome, Problem):
            status, reply = outcome.status, ErrorMessage(request.get("id"), outcome.shape())
        elif isinstance(outcome, Played):
            status, reply = 200, OkMessage(request.get("id"), seq=outcome.entry.seq)
        else:
            status, reply = 200, OkMessage(request.get("id"), **outcome)
        self._out.reply(dumps(reply))
        kind = request.get("type")
        if kind in ("move", "undo"):
            route = "moves" if kind == "move" else "undo"
            log(
                request_id(),
                "SOCKET",
                f"/api/v1/games/{request.get('game')}/{route}",
                f"socket/{kind}",
                status,
                began,
            )
        if isinstance(outcome, Problem) and kind != "hello" and outcome.token_lapsed:
            self._out.close(*BAD_TOKEN)

    async def _hello(self, caller: Caller | None, *, wants_chat: bool) -> Json:
        listener, renewing = self._listener, "" in self._out.feeds
        user = await self._read(lambda: self._admit(caller, caller and caller.only_game))
        if renewing and _identity(caller) != _identity(listener.caller):
            raise ValidationError({"token": _("A socket cannot change hands. Open a new one.")})
        listener.caller = caller
        if not renewing:
            listener.wants_chat = wants_chat
            self._out.follow(Presence(listener, ""))
            if caller and not caller.only_game:
                self._out.follow(Notices(listener))
        self._timer.cancel()
        if caller and (presence := self._out.feeds.get("")):
            self._timer = asyncio.get_running_loop().call_later(
                caller.expires - time.time(), presence.end
            )
        return {"user": user and present_user(user)}

    async def _watch(
        self, subject: str, key: UUID, after: int | None, chat_after: int | None
    ) -> Json:
        """Replaces the feeds of one game, tournament or invite with those that are asked for."""
        listener = self._listener

        def read() -> tuple[Json, list[Feed]]:
            user = self._admit(listener.caller, key)
            about: Game | Tournament
            feeds: list[Feed] = []
            if subject == "invite":
                visible_invite(invite_id=key, user=user)
                return {}, [ChangeFeed(listener, key, ChangedPush(invite_id=key))]
            if subject == "game":
                about = read_marks.open_game(game_id=key, user=user)
                reply = {"game": present_game(about, user)}
                feeds.append(Watch(listener, about, about.seq if after is None else after))
            else:
                about, reply = tournaments.find(key), {}
                feeds.append(ChangeFeed(listener, key, ChangedPush(tournament_id=key)))
            if chat_after is not None and (room := room_for(about, user)):
                feeds.append(ChatFeed(listener, room, chat_after))
            return reply, feeds

        reply, feeds = await self._read(read)
        if (
            len({_watched_by(feed) for feed in self._out.feeds.values()} - {None, key})
            >= MAX_WATCHES
        ):
            raise LimitReached(
                _("This socket watches {cap} games, which is the limit.", cap=MAX_WATCHES)
            )
        self._out.drop(topic_of(key))
        for feed in feeds:
            # One that is running stays, since it may have a change still to push.
            if not isinstance(self._out.feeds.get(feed.topic), ChangeFeed):
                self._out.follow(feed)
        return reply

    def _unwatch(self, key: UUID) -> None:
        for topic in (str(key), topic_of(key)):
            # The user's own id is the topic of their notices, which are not to be dropped.
            if _watched_by(self._out.feeds.get(topic)):
                self._out.drop(topic)

    def _command(self, request: Json) -> Command:
        if self._listener.caller is None:
            raise NotAuthenticated
        try:
            game = UUID(request["game"])
        except (KeyError, ValueError, AttributeError, TypeError):
            game = parse(AboutGameSerializer, request)["game"]
        caller, language = self._listener.caller, self._listener.language
        is_undo = request["type"] == "undo"
        asked = parse_undo({"move": request.get("move")}) if is_undo else parse_move(request)
        return Command(game, caller, *asked, metered=True, language=language)

    async def _read(self, read: Callable[[], T]) -> T:
        """Reads in the listener's language. This task then speaks whichever that left it with."""

        def in_language() -> T:
            with answering(self._listener.language):
                return read()

        try:
            return await on_a_reader(in_language)
        finally:
            activate(self._listener.language)

    def _admit(self, caller: Caller | None, game: UUID | None) -> User | None:
        """Checks the token against the database, and counts the request."""
        if caller is None and settings.MEMBERS_ONLY:
            raise NotAuthenticated
        user = caller.admit(tokens.find_user(caller.user_id), game, "read") if caller else None
        if user:
            self._listener.language = language_of(user.language, self._listener.language)
            activate(self._listener.language)
        self._spend(caller)
        return user

    def _spend(self, caller: Caller | None) -> None:
        if caller:
            throttles.spend("user", caller.user_id)
        else:
            throttles.spend("anonymous", self._listener.address)


def _identity(caller: Caller | None) -> object:
    return caller and (caller.user_id, caller.only_game)


def _watched_by(feed: Feed | None) -> UUID | None:
    """The game, tournament or invite that a feed follows, if a `watch` started it."""
    if isinstance(feed, ChatFeed):
        return feed.room.id
    return UUID(feed.topic) if isinstance(feed, Watch | ChangeFeed) else None
