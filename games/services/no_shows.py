"""Once a day, a player is spared the loss of a short game that they never saw."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from games.models import Game, Seat
from games.ranking import Unranked

LONGEST_SHORT_CLOCK = 3600
ONCE_IN = timedelta(hours=24)


def is_short(turn_seconds: int | None) -> bool:
    return turn_seconds is not None and turn_seconds <= LONGEST_SHORT_CLOCK


def note(game: Game, late: Sequence[int]) -> bool:
    """Call it on the locked game just before these seats time out, so that its end shows unranked.

    False means that a player's row is busy and nothing was done: come back to this game.
    """
    if len(game.places) != 2 or not is_short(game.turn_seconds):
        return True
    unmoved = [seat for seat in late if not game.places[seat].moves]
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
    if game.ranked and users - set(earlier.values_list("user", flat=True)):
        game.ranked, game.unranked_reason = False, Unranked.NO_SHOW.value
        game.save(update_fields=["ranked", "unranked_reason"])
    absent.update(no_show_at=now)
    return True
