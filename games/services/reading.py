from collections.abc import Iterable, Iterator
from typing import TypeVar
from uuid import UUID

from django.db.models import Exists, F, Model, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from rest_framework.exceptions import NotFound

from accounts.models import SHOWN_FIELDS, User
from core.api.refusals import Conflict
from core.db.batches import one_by_one
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from games.models import Entry, Game, Seat
from games.signals import admitting_spectator

M = TypeVar("M", bound=Model)


class NoSuchGame(NotFound):
    default_detail = gettext_lazy("There is no such game, or you are not in it.")


def visible_game(*, game_id: UUID, user: User | None) -> Game:
    game = Game.objects.filter(pk=game_id).first()
    if game is None or not (game.seats_of(user) or may_watch(game, user)):
        raise NoSuchGame
    return game


def may_watch(game: Game, user: User | None) -> bool:
    """Whether somebody with no seat may see the game, as a spectator."""
    if game.public or user is None:
        return game.public
    return any(answer for _, answer in admitting_spectator.send(Game, game=game, user=user))


def finished_game(*, game_id: UUID, user: User | None) -> Game:
    game = visible_game(game_id=game_id, user=user)
    if not game.over:
        raise Conflict(_("This is only given once the game is over."), "game_not_over")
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
    if status == Game.Status.ACTIVE or (awaiting and not status):
        # These are few, and may lie far back among the user's seats.
        games = Game.objects.filter(pk__in=seats.filter(live=True).values("game"))
        games = games.order_by("-created_at", "-id")
    else:
        games = _along_seats(user, {"seats__live": False} if status else {})
    if kind:
        games = games.filter(kind=kind)
    if awaiting is not None:
        bit = F("game__awaiting").bitrightshift(F("index")).bitand(1)  # type: ignore[arg-type]
        awaited = seats.filter(live=True).alias(awaited=bit).filter(awaited=1).values("game")
        games = games.filter(pk__in=awaited) if awaiting else games.exclude(pk__in=awaited)
    return games


def _along_seats(user: User, where: dict[str, bool]) -> QuerySet[Game]:
    """In the order of the seats' index, so that a page costs the same however many games follow."""
    games = Game.objects.filter(seats__user=user, **where).annotate(
        indexed_created_at=F("seats__created_at"), own_seat=F("seats__index")
    )
    return once_each(games, user)


def once_each(rows: QuerySet[M], user: User) -> QuerySet[M]:
    """Newest first. Each row has a game's id, and an `own_seat` and `indexed_created_at` in it."""
    # Somebody who holds two seats has still played one game.
    earlier = Seat.objects.filter(game=OuterRef("pk"), index__lt=OuterRef("own_seat"))
    return rows.exclude(has_seat(earlier, user)).order_by("-indexed_created_at", "-id")


def has_seat(of_a_game: QuerySet[Seat], user: User) -> Exists:
    # As `user=`, SQLite could choose to read all of the user's seats instead of the game's few.
    return Exists(of_a_game.alias(holder=Coalesce("user", "user")).filter(holder=user.pk))


def players_in(games: Iterable[Game], known: User | None = None) -> dict[UUID, User]:
    ids = {place.user for game in games for place in game.places if place.user}
    players = {known.pk: known} if known else {}
    named = User.objects.only(*SHOWN_FIELDS)
    return players | named.in_bulk(ids - players.keys())
