from collections.abc import Iterable, Iterator
from uuid import UUID

from django.db.models import F, QuerySet
from rest_framework.exceptions import NotFound

from accounts.models import User
from core.api.refusals import Conflict
from core.db.batches import one_by_one
from games.models import Entry, Game, Seat


class NoSuchGame(NotFound):
    default_detail = "There is no such game, or you are not in it."


def visible_game(*, game_id: UUID, user: User | None) -> Game:
    game = Game.objects.filter(pk=game_id).first()
    if game is None or not (game.public or game.seats_of(user)):
        raise NoSuchGame
    return game


def finished_game(*, game_id: UUID, user: User | None) -> Game:
    game = visible_game(game_id=game_id, user=user)
    if not game.over:
        raise Conflict("This is only given once the game is over.", "game_not_over")
    return game


def log_of(game: Game) -> Iterator[Entry]:
    """Up to the game as it was read, whatever has happened in it since."""
    return one_by_one(Entry.objects.filter(game=game, seq__lte=game.seq).order_by("seq"))


def games_of(
    *,
    user: User,
    status: str | None = None,
    kind: str | None = None,
    awaiting: bool | None = None,
) -> QuerySet[Game]:
    """Newest first."""
    seats = Seat.objects.filter(user=user)
    mine = seats.filter(live=status == Game.Status.ACTIVE) if status else seats
    games = Game.objects.filter(pk__in=mine.values("game"))
    if kind:
        games = games.filter(kind=kind)
    if awaiting is not None:
        bit = F("game__awaiting").bitrightshift(F("index")).bitand(1)  # type: ignore[arg-type]
        awaited = seats.filter(live=True).alias(awaited=bit).filter(awaited=1).values("game")
        games = games.filter(pk__in=awaited) if awaiting else games.exclude(pk__in=awaited)
    return games.order_by("-created_at", "-id")


def players_in(games: Iterable[Game], known: User | None = None) -> dict[UUID, User]:
    ids = {place.user for game in games for place in game.places if place.user}
    players = {known.pk: known} if known else {}
    named = User.objects.only("username", "display_name", "has_namesake", "deleted_at")
    return players | named.in_bulk(ids - players.keys())
