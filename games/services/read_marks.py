"""How far each player has seen their game. It decides no-shows, and who is told while away."""

from collections.abc import Mapping
from uuid import UUID

from django.db.models import Q

from accounts.models import User
from core.db.batches import by_key
from games.models import Game, Seat
from games.services import reading

pushed: dict[tuple[UUID, UUID], int] = {}
"""By user and game, the last entry that this process has pushed and not yet recorded."""


def open_game(*, game_id: UUID, user: User | None) -> Game:
    return opened(reading.visible_game(game_id=game_id, user=user), user)


def opened(game: Game, user: User | None) -> Game:
    """For a read, a stream or a watch. After a player's first, only those notified cost a write."""
    if user and game.seats_of(user):
        behind = Q(seen__lt=game.seq) if user.notified_since else Q()
        seats = Seat.objects.filter(Q(seen=None) | behind, game=game, user=user)
        if seats.exists():
            seats.update(seen=game.seq)
    return game


def record_pushed() -> None:
    taken: dict[UUID, dict[UUID, int]] = {}
    while pushed:
        (user, game), seq = pushed.popitem()
        taken.setdefault(user, {})[game] = seq
    for user in by_key(User.objects.exclude(notified_since=None).only("pk"), taken):
        _record(user, taken[user])


def _record(user: UUID, seqs: Mapping[UUID, int]) -> None:
    for game, seq in seqs.items():
        Seat.objects.filter(game=game, user=user, seen__lt=seq).update(seen=seq)
