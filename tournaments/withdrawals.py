"""The ways out of a tournament, and back in: leaving, removals and bans.

Before the start an entry is deleted. After it, the entry stays, and says why it was withdrawn.
"""

from django.db.models import Q, QuerySet

from accounts.models import User
from tournaments import news, rounds
from tournaments.models import UNFINISHED, Entrant, Removal, Tournament

Status, Withdrawal = Tournament.Status, Entrant.Withdrawal

MAX_REMOVALS = 1000
"""For one tournament. Beyond that, the oldest is forgotten."""


def withdraw(locked: Tournament, user: User, reason: Entrant.Withdrawal) -> None:
    """The first reason stands."""
    if locked.status == Status.OPEN:
        locked.entrants.filter(user=user).delete()
    elif not locked.over:
        _change_reason(locked, user, "", reason)
    news.changed(locked.pk)


def remove(locked: Tournament, entrant: Entrant) -> None:
    """Somebody who has left can still be removed, which also puts them out of the chat."""
    if locked.over or entrant.withdrawn == Withdrawal.REMOVED:
        return
    locked.removals.create(user_id=entrant.user_id, otherwise=entrant.withdrawn)
    news.removed(locked, [entrant.user_id], by="organiser")
    if locked.status == Status.OPEN:
        entrant.delete()
        surplus = locked.removals.order_by("-pk").values_list("pk", flat=True)[MAX_REMOVALS:]
        locked.removals.filter(pk__in=list(surplus)).delete()
    else:
        locked.entrants.filter(pk=entrant.pk).update(withdrawn=Withdrawal.REMOVED)


def readmit(locked: Tournament, removal: Removal) -> None:
    locked.entrants.filter(user=removal.user_id).update(withdrawn=removal.otherwise)
    removal.delete()
    news.changed(locked.pk)


def leave_all(user: User, *, banned: bool) -> None:
    """Withdraws a user who is banned or deleted. Their games are left alone.

    A tournament that they organise is cancelled, or if it has started, waits for them no more.
    """
    for tournament in _lock_unfinished(_entered_by(user) | Q(organiser=user)):
        if banned and tournament.entrants.filter(user=user, withdrawn="").exists():
            news.removed(tournament, [user.pk], by="staff")
        withdraw(tournament, user, Withdrawal.BANNED if banned else Withdrawal.LEFT)
        if tournament.organiser_id != user.pk:
            continue
        if tournament.status == Status.OPEN:
            by = Tournament.Canceller.STAFF if banned else Tournament.Canceller.ORGANISER
            rounds.cancel(tournament, Tournament.Ending.CALLED_OFF, by)
        elif tournament.paused_until:
            rounds.end_pause(tournament)
    if banned:
        user.tournament_entries.update(banned=True)


def leave_ranked(user: User) -> None:
    for tournament in _lock_unfinished(_entered_by(user) & Q(ranked=True)):
        withdraw(tournament, user, Withdrawal.LEFT)


def unban(user: User) -> None:
    """Gives the user their places back. Where a tournament is still running, they play on."""
    for tournament in _lock_unfinished(_entered_by(user)):
        _change_reason(tournament, user, Withdrawal.BANNED, "")
    user.tournament_entries.update(banned=False)


def _change_reason(locked: Tournament, user: User, old: str, new: str) -> None:
    locked.entrants.filter(user=user, withdrawn=old).update(withdrawn=new)
    locked.removals.filter(user=user, otherwise=old).update(otherwise=new)


def _entered_by(user: User) -> Q:
    return Q(pk__in=user.tournament_entries.values("tournament"))


def _lock_unfinished(which: Q) -> QuerySet[Tournament]:
    unfinished = Tournament.objects.filter(which, status__in=UNFINISHED).order_by("pk")
    return unfinished.select_for_update(no_key=True)
