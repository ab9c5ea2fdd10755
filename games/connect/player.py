"""Plays on an account: its invites, its tournaments and its games.

It stores nothing. A notice only says which game to read, and the server says again what is waiting
whenever the stream opens. So it watches no game, and a restart at either end loses nothing.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from games.bots.bot_process import Fault
from games.connect import lines
from games.connect.client import Client, Json, Refused
from games.connect.inputs import CannotPlay
from games.connect.runners import Runners

MAX_PAUSE_SECONDS = 30
MAX_REMEMBERED = 1000


class Player:
    def __init__(self, client: Client, runners: Runners, say: Callable[[str], None]) -> None:
        self._client, self._runners, self._say = client, runners, say
        self._user = ""
        self._tasks = asyncio.TaskGroup()
        self._games: dict[str, asyncio.Event] = {}
        """Each live game's event is set when the game is worth reading again."""
        self._invites: set[str] = set()
        self._tournaments: deque[str] = deque(maxlen=MAX_REMEMBERED)
        self._told: deque[object] = deque(maxlen=MAX_REMEMBERED)
        """The games that have ended and the tournaments' notices, since both can come again."""

    async def run(self, tournaments: list[str]) -> None:
        """Plays until it is cancelled, or raises CannotPlay."""
        try:
            user = await self._client.sign_in()
            self._user = user["id"]
            for key in tournaments:
                await self._join(key)
            self._say(
                f"{self._runners.path} plays as {user['username']} on {self._client.origin}. "
                "Ctrl+C stops it."
            )
            async with self._tasks:
                async for notice in self._client.notices():
                    self._hear(notice)
        except* (CannotPlay, Refused) as errors:
            raise CannotPlay(str(errors.exceptions[0])) from None

    async def _join(self, key: str) -> None:
        try:
            tournament = await self._client.call("POST", f"/tournaments/{key}/join")
        except Refused as refusal:
            if refusal.status == 404:
                raise CannotPlay(f"{self._client.origin} has no tournament {key}.") from None
            raise CannotPlay(f"Cannot join the tournament {key}. {refusal}") from None
        self._tournaments.append(key)
        entered = {"open": "Joined {}, which has not started", "running": "Playing in {}"}
        words = entered.get(tournament["status"], "{} is already over")
        self._tell(words.format(tournament["name"]), f"/tournaments/{key}")

    def _hear(self, notice: Json) -> None:
        match notice:
            case {"type": "connected"}:
                # No notice tells of a game that ended meanwhile.
                for news in self._games.values():
                    news.set()
            case {"type": "invite", "invite": invite} if self._is_asked(invite):
                self._invites.add(invite["id"])
                self._tasks.create_task(self._accept(invite))
            case {"type": "game_started" | "your_turn" | "game_over", "game": key}:
                tournament = notice.get("tournament")
                if tournament and tournament not in self._tournaments:
                    self._tournaments.append(tournament)
                if key in self._games:
                    self._games[key].set()
                elif key not in self._told:
                    self._games[key] = asyncio.Event()
                    self._tasks.create_task(self._follow(key))
            case {"type": "tournament", "tournament": key} if key in self._tournaments:
                if notice not in self._told and (words := lines.tournament_news(notice)):
                    self._told.append(notice)
                    self._tell(words, f"/tournaments/{key}")

    def _is_asked(self, invite: Json) -> bool:
        asked = [seat["user"]["id"] for seat in invite["seats"] if seat["status"] == "invited"]
        is_new = invite["id"] not in self._invites
        return invite["status"] == "pending" and self._user in asked and is_new

    async def _accept(self, invite: Json) -> None:
        which = f"{invite['host']['username']}'s invite to {invite['kind']}"
        for failures in count():
            try:
                await self._client.call("POST", f"/invites/{invite['id']}/accept")
            except Refused as refusal:
                # Such as having too many games, which passes.
                may_pass = refusal.status == 429 or refusal.status >= 500
                if not failures or not may_pass:
                    self._say(f"Cannot accept {which}{' yet' * may_pass}. {refusal}")
                if may_pass:
                    await asyncio.sleep(_pause(failures))
                    continue
            else:
                self._say(f"Accepted {which}.")
            break
        self._invites.remove(invite["id"])

    async def _follow(self, key: str) -> None:
        """Plays one game to its end, with growing pauses while the server cannot go on with it."""
        news, link = self._games[key], f"/games/{key}"
        greeted, failures = False, 0
        while True:
            news.clear()
            pause = None
            try:
                game = await self._client.call("GET", link)
                if not greeted and game["status"] == "active":
                    greeted = True
                    self._tell(f"Playing {lines.title(game)}", link)
                if await self._play(game):
                    break
                failures = 0
            except Refused as refusal:
                if refusal.status == 404:  # The server was restored from an older backup.
                    self._tell("The server no longer has this game", link)
                    break
                if not failures:
                    self._tell(f"{refusal} This game waits", link)
                pause, failures = _pause(failures), failures + 1
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), pause)
        del self._games[key]
        self._told.append(key)
        self._runners.release(key)

    async def _play(self, game: Json) -> bool:
        """Moves for as long as it is the bot's turn. Says whether the game is over for the bot."""
        link = f"/games/{game['id']}"
        try:
            while game["you"]["legal_actions"]:
                game = await self._move(game)
        except Fault as fault:
            try:
                await self._client.call("POST", f"{link}/resign")
            except Refused as refusal:
                if refusal.status != 409:  # The clock, or an earlier try, has done it already.
                    raise
            why = str(fault).removesuffix(".")
            self._tell(f"{self._runners.path} forfeits {lines.title(game)}. {why}", link)
            return True
        if game["status"] != "active":
            self._tell(lines.result(game), link)
            return True
        if not game["available"]:
            detail = "The server cannot use its rules for now."
            raise Refused({"status": 503, "code": "kind_unavailable", "detail": detail})
        return False

    async def _move(self, game: Json) -> Json:
        """Gives the game as it is afterwards. Raises Fault."""
        link, you = f"/games/{game['id']}", game["you"]
        action = await self._runners.choose(game)
        if not isinstance(action, dict):
            raise Fault(f"It returned {lines.shortened(action)}, and an action is a dict")
        # With its number, a move can be sent again and is still played once.
        move = {"action": action, "move": you["moves"]}
        try:
            played: Json = (await self._client.call("POST", f"{link}/moves", move))["game"]
        except Refused as refusal:
            if refusal.status not in (400, 409, 413, 422):
                raise
            now = await self._client.call("GET", link)
            # Otherwise the game went on while the bot thought, which is no fault of the bot's.
            if now["you"] == you:
                raise Fault(f"It returned {lines.shortened(action)}. {refusal}") from None
            return now
        return played

    def _tell(self, words: str, path: str) -> None:
        self._say(f"{words}: {self._client.origin}{path}")


def _pause(failures: int) -> int:
    return min(1 << min(failures, 10), MAX_PAUSE_SECONDS)
