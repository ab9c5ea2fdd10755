"""Once a day, a player is spared the loss of a short game that they never saw."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from games.models import Game, Seat
from games.ranking import Unranked

MAX_SHORT_CLOCK_SECONDS = 3600
ONCE_IN = timedelta(hours=24)


def is_short(turn_seconds: int | None) -> bool:
    return turn_seconds is not None and turn_seconds <= MAX_SHORT_CLOCK_SECONDS


def note(game: Game, late: Sequence[int]) -> bool:
    """Records the no-shows among these seats. Call it on the locked game just before they time out.

    False means that a player's row is busy and nothing was done: come back to this game.
    """
    if not is_short(game.turn_seconds):
        return True
    # A seat takes its side out with it, and a partner may not have seen the game either.
    sides = game.match.sides
    leaving = [seat for seat in game.match.still_in if sides[seat] in {sides[s] for s in late}]
    unmoved = [seat for seat in leaving if not game.places[seat].moves]
    absent = game.seats.filter(index__in=unmoved, may_be_away=True, seen=None)
    users = set(absent.values_list("user", flat=True))
    if not users:
        return True
    # The lock stops two games that end together from both being the first. Waiting for it could
    # deadlock, because everything else locks a user before their games.
    free = User.objects.filter(pk__in=users).select_for_update(no_key=True, skip_locked=True)
    if len(free.values_list("pk")) < len(users):
        return False
    now = timezone.now()
    earlier = Seat.objects.filter(user__in=users, no_show_at__gt=now - ONCE_IN)
    if game.ranked and (first_time := users - set(earlier.values_list("user", flat=True))):
        _spare(game, first_time)
    absent.update(no_show_at=now)
    return True


def _spare(game: Game, users: set[UUID]) -> None:
    """Leaves these users out of the ratings. With nobody left to compare, the game is unranked."""
    game.seats.filter(user__in=users).update(spared=True)
    rated = game.seats.filter(spared=False).values_list("index", flat=True)
    if len({game.match.sides[seat] for seat in rated}) < 2:
        game.ranked, game.unranked_reason = False, Unranked.NO_SHOW.value
        game.save(update_fields=["ranked", "unranked_reason"])
