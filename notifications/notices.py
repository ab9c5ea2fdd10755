"""What a user's programs are told: the same by stream, socket and webhook."""

from typing import Any

from games.models import Game
from invites.models import Invite
from invites.serializers import present_invite

Notice = dict[str, Any]

TYPES = ("invite", "game_started", "your_turn", "game_over")


def of_invite(invite: Invite, site: str) -> Notice:
    return {"type": "invite", "invite": present_invite(invite, site)}


def of_game(type: str, game: Game) -> Notice:
    notice = {"type": type, "game": game.pk, "kind": game.kind}
    return notice | {"tournament": game.tournament_key} if game.tournament_key else notice
