"""Friends: asking, answering, listing, and who is online.

A `Friendship` row says that one user wants another as a friend. A refused request keeps its row,
so that the asker sees no change, and so that asking again alerts nobody.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from enum import IntEnum
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError

from accounts import blocks, names, programs, services
from accounts.models import Friendship, Presence, User
from core.api.refusals import LimitReached, require_room
from core.db.batches import MAX_KEYS_PER_QUERY
from core.i18n import gettext as _
from core.live.wakeups import WakeUp, announce

ONLINE_FOR = timedelta(seconds=55)
"""How long somebody counts as online after they were last seen."""
SEEN_EVERY = timedelta(seconds=30)


class Relation(IntEnum):
    """What another user is to this one, in the order of a list that has those online first."""

    ASKING_YOU = 0
    ONLINE = 1
    OFFLINE = 2
    ASKED = 3

    @property
    def status(self) -> str:
        return self.name.lower() if self.online is None else "friend"

    @property
    def online(self) -> bool | None:
        return {Relation.ONLINE: True, Relation.OFFLINE: False}.get(self)


@transaction.atomic
def ask(*, user: User, other: User) -> Relation:
    """Asks `other` to be a friend, or accepts if they have asked. It is safe to repeat."""
    programs.require_full(user)
    if other == user:
        raise ValidationError({"username": _("You cannot be your own friend.")})
    if other.kind != User.Kind.FULL:
        raise ValidationError({"username": _("A guest cannot have friends until they sign up.")})
    # Both are locked, so that two people who ask each other at once take turns.
    services.lock_caller(user, other)
    if not services.reachable().filter(pk=other.pk).exists():
        raise NotFound(_("There is no user named {name}.", name=repr(other.username)))
    blocks.require_none_between([user, other])
    own, theirs = _row(user, other), _row(other, user).filter(withdrawn=False)
    if not own.filter(withdrawn=False).exists():
        require_room("friends", friends_of(user))
        if theirs.exists():
            _require_room_for_a_friend(other)
            theirs.update(mutual=True, declined=False)
            own.delete()
            _add(user, other, mutual=True)
        else:
            require_room("friend requests", _wanted_by(user).filter(mutual=False))
            if not own.update(withdrawn=False):
                _add(user, other, mutual=False)
    listed: Any = list_for(user).get(pk=other.pk)
    return Relation(listed.relation)


@transaction.atomic
def end(*, user: User, other: User) -> None:
    """Ends a friendship, withdraws a request or declines one. Nobody is told."""
    services.lock_caller(user, other)
    _withdraw(_row(user, other))
    _row(other, user).filter(mutual=True).delete()
    _row(other, user).update(declined=True)


def part(*, user: User, blocked: User) -> None:
    """Ends all that is between two users after a block. Both their rows are locked."""
    _withdraw(_row(user, blocked) | _row(blocked, user))


def forget(user: User) -> None:
    Friendship.objects.filter(Q(user=user) | Q(other=user)).delete()
    Presence.objects.filter(user=user).delete()


def are_friends(one: UUID, another: UUID) -> bool:
    return Friendship.objects.filter(user=one, other=another, mutual=True).exists()


def friends_of(user: User) -> QuerySet[Friendship]:
    """A row for each friend, who is its `other`. A friend who is banned is left out meanwhile."""
    return _wanted_by(user).filter(mutual=True)


def requests_to(user_id: UUID) -> QuerySet[Friendship]:
    """The requests that wait for this user's answer."""
    return Friendship.objects.filter(
        other=user_id, mutual=False, declined=False, user__is_active=True
    )


def list_for(
    user: User, *, status: str | None = None, username: str = "", order: str = "name"
) -> QuerySet[User]:
    """The user's friends and requests, as users that each have a `relation`."""
    own = user.friendships.filter(withdrawn=False)
    to_them = own.filter(other=OuterRef("pk"))
    relation = Case(
        When(~Exists(to_them), then=Relation.ASKING_YOU.value),
        When(Exists(to_them.filter(mutual=False)), then=Relation.ASKED.value),
        When(presence__seen_at__gt=timezone.now() - ONLINE_FOR, then=Relation.ONLINE.value),
        default=Relation.OFFLINE.value,
    )
    # A union, because PostgreSQL would read every user to answer an OR of two subqueries.
    related = own.values("other").union(requests_to(user.pk).values("user"))
    people = User.objects.filter(pk__in=related, is_active=True).annotate(relation=relation)
    if status:
        people = people.filter(relation__in=[r.value for r in Relation if r.status == status])
    if username:
        people = people.filter(username_key=names.fold(username))
    return people.order_by(*(["relation"] if order == "online" else []), "username_key")


def news_for(user_id: UUID) -> QuerySet[Friendship]:
    """The rows that the user is told of: requests to them, and acceptances of their own."""
    # Of two friends' rows, the later one is the acceptance.
    asked_first = Friendship.objects.filter(
        user=user_id, other=OuterRef("user"), pk__lt=OuterRef("pk")
    )
    accepted = Friendship.objects.filter(
        Exists(asked_first), other=user_id, mutual=True, user__is_active=True
    )
    return (requests_to(user_id) | accepted).select_related("user").order_by("pk")


def hint_of(row_id: int, told: UUID) -> WakeUp:
    return WakeUp("friendship", str(row_id), [str(told)])


def require_open_to(host: User, guests: Iterable[User]) -> None:
    """Refuses to let `host` name somebody who takes invites only from friends."""
    for guest in guests:
        closed = guest.invites_from == User.InvitesFrom.FRIENDS and guest != host
        if closed and not are_friends(guest.pk, host.pk):
            refusal = _("{name} takes invites only from friends.", name=guest.shown_name)
            raise PermissionDenied(refusal, "friends_only")


def note_online(user_ids: Sequence[UUID]) -> None:
    """Notes that these users are connected. It writes only for those who have friends and were
    not seen lately, so it can be called every few seconds, by any number of processes.
    """
    now, due = timezone.now(), list[UUID]()
    befriended = User.objects.filter(
        Exists(Friendship.objects.filter(user=OuterRef("pk"), mutual=True)), is_active=True
    )
    unseen = befriended.exclude(presence__seen_at__range=(now - SEEN_EVERY, now + SEEN_EVERY))
    for start in range(0, len(user_ids), MAX_KEYS_PER_QUERY):
        batch = user_ids[start : start + MAX_KEYS_PER_QUERY]
        due += unseen.filter(pk__in=batch).values_list("pk", flat=True)
    # Sorted, so that two processes lock the rows in the same order.
    Presence.objects.bulk_create(
        [Presence(user_id=pk, seen_at=now) for pk in sorted(due)],
        batch_size=MAX_KEYS_PER_QUERY,
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["seen_at"],
    )


def _row(user: User, other: User) -> QuerySet[Friendship]:
    return Friendship.objects.filter(user=user, other=other)


def _wanted_by(user: User) -> QuerySet[Friendship]:
    return user.friendships.filter(withdrawn=False, other__is_active=True)


def _add(user: User, other: User, *, mutual: bool) -> None:
    """Whatever `other` is told of is a new row, which is how other processes find it on SQLite."""
    row = Friendship.objects.create(user=user, other=other, mutual=mutual)
    announce(hint_of(row.pk, other.pk))


def _withdraw(rows: QuerySet[Friendship]) -> None:
    rows.filter(declined=False).delete()
    rows.update(withdrawn=True)


def _require_room_for_a_friend(other: User) -> None:
    if settings.THROTTLE and friends_of(other).count() >= settings.CAPS["friends"]:
        raise LimitReached(_("{name} cannot have any more friends.", name=other.shown_name))
