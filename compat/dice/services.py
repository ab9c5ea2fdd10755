from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError

from accounts import services as accounts
from accounts.models import User
from compat.dice.models import Table
from compat.ids import as_uuid
from games.catalog.pig import rules as pig
from games.models import Entry, Game, Origin
from games.rules import Action, registry, wire
from games.services import mover, playing, reading, starting


@transaction.atomic
def create(*, user: User, players: Sequence[User], winning_score: int) -> Table:
    if user not in players:
        raise PermissionDenied("You must be one of the players")
    game = _start(user, _lock_players(players), winning_score)
    return Table.objects.create(id=game.pk, game=game, created_at=game.created_at)


def table_of(*, key: str, user: User) -> Table:
    return _require_player(
        Table.objects.select_related("game").filter(pk=as_uuid(key)).first(), user
    )


def tables_of(user: User) -> QuerySet[Table]:
    """The user's tables, newest first.

    They are read along the index of the user's seats, so that each batch costs the same.
    """
    tables = Table.objects.filter(first_game__seats__user=user).annotate(
        indexed_created_at=F("first_game__seats__created_at"),
        own_seat=F("first_game__seats__index"),
    )
    return reading.once_each(tables, user).select_related("game")


def play(*, key: str, user: User, action: Action) -> tuple[Table, Entry]:
    table = table_of(key=key, user=user)
    try:
        table.game, entry = mover.play(game=table.game, user=user, action=wire.dump(action))
    except playing.GameOver:
        if table_of(key=key, user=user).game_id == table.game_id:
            raise
        # `new-game` has just replaced the game.
        return play(key=key, user=user, action=action)
    return table, entry


def end(*, key: str, user: User) -> Table:
    """Ends the game early. Either player may ask; it is played as a move of the seat on turn."""
    with _locked(key, user) as table:
        seat = next(iter(table.game.match.awaited), 0)
        command = mover.Command(table.game_id, seat, wire.dump(pig.End()))
        table.game, _ = mover.move_under_lock(command)
    return table


@transaction.atomic
def restart(*, key: str, user: User, winning_score: int | None) -> Table:
    seats = table_of(key=key, user=user).game.seats.select_related("user").order_by("index")
    players = _lock_players([seat.user for seat in seats if seat.user])
    with _locked(key, user) as table:
        _abandon(table.game)
        table.game = _start(
            user, players, winning_score or table.game.options["winning_score"], table.pk
        )
        table.save()
    return table


def delete(*, key: str, user: User) -> None:
    """Deletes the table. Its game stays, for the staff and for /api/v1."""
    with _locked(key, user) as table:
        _abandon(table.game)
        table.delete()


@contextmanager
def _locked(key: str, user: User) -> Iterator[Table]:
    # The table first, so that `new-game` and a deletion take turns.
    with transaction.atomic():
        table = _require_player(
            Table.objects.select_for_update().filter(pk=as_uuid(key)).first(), user
        )
        with playing.locked(table.game_id) as table.game:
            yield table


def _require_player(table: Table | None, user: User) -> Table:
    if table is None:
        raise NotFound("Game not found")
    if not table.game.seats_of(user):
        raise PermissionDenied("You are not part of this game")
    return table


def _lock_players(players: Sequence[User]) -> Sequence[User]:
    for player in accounts.lock(player.pk for player in players):
        if not player.is_active:
            raise ValidationError(f"User {player} does not exist")
    return players


def _start(
    user: User, players: Sequence[User], winning_score: int, table: UUID | None = None
) -> Game:
    starting.require_room_for_a_game(user)
    own_seat = players.index(user)
    game = starting.start(
        rules=registry.get("pig"),
        options=pig.PigOptions(winning_score=winning_score, casual=True),
        sitters=[starting.Sitter(p, chose=seat == own_seat) for seat, p in enumerate(players)],
        origin=Origin.DICE,
    )
    # A table takes the id of its first game.
    game.table_key = table or game.pk
    game.save(update_fields=["table_key"])
    return game


def _abandon(game: Game) -> None:
    if not game.over:
        playing.halt(game, "abandoned")
