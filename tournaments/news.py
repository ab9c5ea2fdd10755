"""What a tournament's watchers and entrants are told.

Call each function in the transaction that makes its news. None takes a lock.
"""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone
from msgspec import UNSET

from accounts.models import SHOWN_FIELDS, User
from core.live.changes import announce_change
from games.models import Game
from games.signals import game_finished
from notifications import bulletins
from notifications.notices import NewsShape
from tournaments.models import Tournament

REDRAWN_FOR_A_USER = 100
"""A new name or a ban reaches the open pages of this many of a user's latest tournaments."""


def changed(tournament_id: UUID) -> None:
    """Has its open pages read it again. The functions below do that too."""
    announce_change(Tournament, [tournament_id])


def byes(tournament: Tournament, users: Collection[UUID]) -> None:
    """These users sit out the round that has just been paired."""
    _tell(tournament, dict.fromkeys(users, _notice(tournament, "bye", round=tournament.round)))


def removed(tournament: Tournament, users: Collection[UUID], *, by: str) -> None:
    """`by` is `organiser`, `staff`, or `clock` for those who are withdrawn for time-outs."""
    _tell(tournament, dict.fromkeys(users, _notice(tournament, "removed", by=by)))


def cancelled(tournament: Tournament, *, by: str | None) -> None:
    """`by` is `organiser`, `staff`, or None if the server did it."""
    users = set(tournament.entrants.filter(withdrawn="").values_list("user", flat=True))
    users.add(tournament.organiser_id)
    if by == "organiser":
        users.remove(tournament.organiser_id)
    notice = _notice(tournament, "cancelled", by=by or UNSET, end_reason=tournament.end_reason)
    _tell(tournament, dict.fromkeys(users, notice))


def finished(tournament: Tournament, ranks: Mapping[UUID, int | None]) -> None:
    """Tells each user who has a rank what it is, and the organiser that it is over."""
    notices = {tournament.organiser_id: UNSET} | {user: r for user, r in ranks.items() if r}
    _tell(
        tournament,
        {
            user: _notice(tournament, "finished", rank=rank, end_reason=tournament.end_reason)
            for user, rank in notices.items()
        },
    )


@receiver(game_finished)
def _tell_of_result(game: Game, **_: object) -> None:
    if game.tournament_key and game.end_reason == "voided":
        tournament = Tournament.objects.get(pk=game.tournament_key)
        notice = _notice(tournament, "voided", by="staff", game=game.pk)
        _tell(tournament, {place.user: notice for place in game.places if place.user})
    elif game.tournament_key:
        changed(game.tournament_key)


@receiver(post_save, sender=Game)
def _show_hold(instance: Game, update_fields: Collection[str] | None, **_: object) -> None:
    if instance.tournament_key and "held" in (update_fields or ()):
        changed(instance.tournament_key)


@receiver(post_save, sender=User)
def _show_user_afresh(
    instance: User, created: bool, update_fields: Collection[str] | None, **_: object
) -> None:
    """Pages show names and bans, also once the tournament is over."""
    if not created and {"is_active", *SHOWN_FIELDS} & set(update_fields or SHOWN_FIELDS):
        entered = instance.tournament_entries.values("tournament")
        own = Tournament.objects.filter(Q(organiser=instance) | Q(pk__in=entered))
        latest = own.order_by("-created_at").values_list("pk", flat=True)[:REDRAWN_FOR_A_USER]
        announce_change(Tournament, list(latest))


def _notice(tournament: Tournament, event: str, **details: Any) -> NewsShape:
    return NewsShape(
        "tournament",
        tournament=tournament.pk,
        name=tournament.name,
        kind=tournament.kind,
        event=event,
        at=timezone.now(),
        **details,
    )


def _tell(tournament: Tournament, notices: Mapping[UUID, NewsShape]) -> None:
    changed(tournament.pk)
    bulletins.post(notices)
