"""What this app does when another tells it something, and adds to the worker."""

from collections.abc import Collection
from typing import Any

from django.db.models import OuterRef, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import SHOWN_FIELDS, User
from accounts.signals import becoming_bot, exporting, user_blocked, user_removed
from core.db.batches import one_by_one
from core.db.prepared import Probe
from core.jobs import registry as jobs
from core.jobs.chores import Chore, each, keys, listing_chores
from core.jobs.registry import Backlog, Job
from core.live.changes import announce_change
from games.services.guests import keeping_guests
from invites import services
from invites.models import Invite, InviteSeat
from invites.serializers import present_invite

_pending = Backlog(Invite.objects.filter(status=Invite.Status.PENDING), "expires_at")
jobs.add(
    Job("invites", services.lapsed, services.expire, backlog=_pending, only_if=[Probe(*_pending)]),
    # Rules change only with a restart, and every job runs once when the worker starts.
    Job("outdated invites", services.outdated, services.cancel_outdated, every=24 * 3600),
)


@receiver(user_removed)
def leave_invites(user: User, **_: object) -> None:
    services.leave_all(user=user)


@receiver(becoming_bot)
def leave_ranked_tables(user: User, **_: object) -> None:
    services.leave_all(user=user, only_ranked=True)


@receiver(user_blocked)
def part_company(user: User, blocked: User, **_: object) -> None:
    services.leave_all(user=user, shared_with=blocked)


@receiver(post_save, sender=User)
def show_user_afresh(
    instance: User, created: bool, update_fields: Collection[str] | None, **_: object
) -> None:
    """A table's page shows its players' names, and whether a guest makes it unranked."""
    if not created and set(SHOWN_FIELDS) & set(update_fields or SHOWN_FIELDS):
        tables = Invite.objects.waiting().filter(seats__user=instance)
        announce_change(Invite, list(tables.values_list("pk", flat=True)))


@receiver(exporting)
def export(user: User, site: str, **_: object) -> dict[str, Any]:
    invites = one_by_one(services.invites_for(user=user))
    return {"invites": (present_invite(invite, site) for invite in invites)}


@receiver(keeping_guests)
def keep_seated_guests(guest: OuterRef, **_: object) -> list[QuerySet[Any]]:
    return [InviteSeat.objects.filter(user=guest, invite__in=Invite.objects.waiting())]


@receiver(listing_chores)
def chores(**_: object) -> list[Chore]:
    return [Chore("Invites", "expired", keys(_pending.due()), each(services.expire))]
