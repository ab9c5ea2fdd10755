"""Conversations for `seed_demo`."""

from django.db.models import QuerySet

from accounts.models import User
from chat import services
from chat.access import mode_of, room_of
from chat.models import Phrase
from games.models import Game
from tournaments.models import Tournament

CONVERSATIONS = 3
"""Of each sort. A user may be in all of them, and can send only so many messages a minute."""
IN_A_GAME = (Phrase.GOOD_LUCK, "You too. I have been practising all week.", Phrase.NICE_MOVE)
IN_A_TOURNAMENT = ("Welcome, everybody. Ask here if anything is unclear.", Phrase.GOOD_LUCK)


def talk(games: QuerySet[Game], tournaments: QuerySet[Tournament], players: list[User]) -> None:
    """Has these players say a few lines in the newest of these. It is safe to repeat."""
    for game in games.order_by("-created_at")[:CONVERSATIONS]:
        _take_turns(game, players, IN_A_GAME)
    for tournament in tournaments.order_by("-created_at")[:CONVERSATIONS]:
        _take_turns(tournament, players, IN_A_TOURNAMENT)


def _take_turns(about: Game | Tournament, players: list[User], lines: tuple[str, ...]) -> None:
    room = room_of(about)
    if room is None or room.conversation().last_seq:
        return
    able = (user for user in players if mode_of(user) == User.Chat.ON and not user.muted_until)
    members = [user for user in able if room.admits(user.pk)]
    members.sort(key=lambda user: user.pk not in room.regulars)
    for number, line in enumerate(lines if len(members) > 1 else ()):
        said = {"phrase" if isinstance(line, Phrase) else "text": str(line)}
        services.post(about=about, user=members[number % len(members)], **said)
