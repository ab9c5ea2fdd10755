from collections.abc import Sequence
from datetime import timedelta
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import NotFound, ValidationError

from accounts import blocks, friends
from accounts import services as accounts
from accounts.models import User
from core.api.refusals import Conflict, require_room
from core.db.batches import one_by_one
from core.i18n import gettext as _
from core.i18n import gettext_lazy
from core.live.wakeups import announce
from games.models import Game, Origin, RulesGone
from games.rules import Options, registry, wire
from games.rules.chance import commitment_to
from games.rules.interface import AnyGame
from games.services import starting
from invites import ranking
from invites.models import Invite, InviteQuerySet, InviteSeat
from invites.signals import invite_changed

LIFETIME = timedelta(days=7)
DEFAULT_TURN_SECONDS = 3 * 24 * 3600

Status, SeatStatus = Invite.Status, InviteSeat.Status


class NoSuchInvite(NotFound):
    default_detail = gettext_lazy("There is no such invite, or it is not for you.")


@transaction.atomic
def create(
    *,
    host: User,
    rules: AnyGame,
    options: Options,
    to: Sequence[User] = (),
    open_seats: int = 0,
    bots: Sequence[str] = (),
    public: bool = False,
    turn_seconds: int | None = DEFAULT_TURN_SECONDS,
    commitment: str | None = None,
    nonce: str = "",
    quick: bool = False,
    rematch_of: Game | None = None,
    lifetime: timedelta = LIFETIME,
    ranked: bool | None = None,
) -> Invite:
    """Makes an invite.

    If its only invitee has already offered the host the same game, accepts that instead.
    """
    if not (to or open_seats or bots or rematch_of):
        raise ValidationError({"to": _("Name somebody to invite, or set `open_seats`.")})
    starting.require_open(rules)
    _require_valid_table(host, rules, to, open_seats, bots)
    # The invitees are locked too, so that two people who invite each other at once take turns.
    host = accounts.lock_caller(host, *to)
    blocks.require_none_between([host, *to])
    terms = {
        "kind": rules.kind,
        "turn_seconds": turn_seconds,
        "public": public,
        "friendly": ranked is False,
    }
    alike = terms | {"options__in": wire.stored_forms(options)}
    seats = [
        InviteSeat(user=host, status=SeatStatus.ACCEPTED, nonce=nonce),
        *(InviteSeat(user=guest, status=SeatStatus.INVITED) for guest in to),
        *(InviteSeat(status=SeatStatus.OPEN, for_anyone=True) for _seat in range(open_seats)),
        *(InviteSeat(bot=level, status=SeatStatus.ACCEPTED) for level in bots),
    ]
    if commitment and nonce:
        # The same commitment, nonce and terms mean a retry of a request whose answer was lost.
        standing = Invite.objects.waiting() | Invite.objects.filter(status=Status.STARTED)
        same = standing.filter(commitment=commitment.lower(), ranked_only=bool(ranked), **alike)
        made = same.with_seats().first()
        if made and _requested_seats(list(made.seats.all())) == _requested_seats(seats):
            return made
    if ranked:
        ranking.require_rankable(
            ranking.foresee(
                host=host, rules=rules, options=options, to=to, open_seats=open_seats, bots=bots
            )
        )
    if len(to) == 1 and not open_seats and not bots:
        theirs = between(host=to[0], guest=host).filter(**alike).select_for_update(no_key=True)
        if crossing := theirs.first():
            if commitment:
                advice = _(
                    "{name} has just invited you to the same game. Accept that invite.", name=to[0]
                )
                raise Conflict(advice, "already_invited")
            return accept(invite_id=crossing.pk, user=host, nonce=nonce)

    friends.require_open_to(host, to)
    require_room("pending invites", Invite.objects.waiting().filter(host=host))
    starting.require_room_for_a_game(host)
    secret = starting.take_secret(user=host, commitment=commitment)
    invite = Invite.objects.create(
        host=host,
        secret=secret,
        commitment=commitment_to(secret),
        expires_at=timezone.now() + lifetime,
        quick=quick,
        ranked_only=bool(ranked),
        rematch_of=rematch_of,
        rules_version=rules.version,
        options=wire.dump(options),
        **terms,
    )
    for index, seat in enumerate(seats):
        seat.invite, seat.index = invite, index
    InviteSeat.objects.bulk_create(seats)
    return _start_if_full(_lock(invite.pk, host))


@transaction.atomic
def accept(
    *,
    invite_id: UUID,
    user: User,
    nonce: str = "",
    origin: Origin = Origin.INVITE,
    side: int | None = None,
) -> Invite:
    user = accounts.lock_caller(user)
    invite = _lock(invite_id, user)
    seat = invite.seat_of(user)
    if user == invite.host and invite.current_status == Status.PENDING:
        raise Conflict(_("This is your own invite. The others have to accept it."), "own_invite")
    if side is not None and invite.current_status == Status.PENDING:
        seat = _seat_on_side(invite, side, seat)
    seated = seat is not None and seat.status == SeatStatus.ACCEPTED
    if seated and invite.current_status in (Status.PENDING, Status.STARTED):
        return invite
    seat = seat or next((s for s in invite.seats.all() if s.status == SeatStatus.OPEN), None)
    if seat is None and invite.current_status in (Status.PENDING, Status.STARTED):
        raise Conflict(_("Somebody else took the last open seat."), "table_full")
    if seat is None or invite.current_status != Status.PENDING:
        raise _closed_error(invite)
    blocks.require_none_between([user, *(other.user for other in invite.seats.all())])
    if not registry.has(invite.kind):
        raise RulesGone(invite.kind)
    ranking.require_welcome(invite, user)
    starting.require_room_for_a_game(user)
    seat.user, seat.status, seat.nonce = user, SeatStatus.ACCEPTED, nonce
    seat.seated_at = timezone.now()
    seat.save()
    return _start_if_full(invite, origin)


@transaction.atomic
def leave(*, invite_id: UUID, user: User) -> Invite:
    """Leaves a table: the host cancels it, an invitee declines, and others free their seat."""
    invite = _lock(invite_id, user)
    seat = invite.seat_of(user)
    if seat is None:
        raise Conflict(_("You have no seat at this table."), "not_seated")
    cancelled_already = user == invite.host and invite.current_status == Status.CANCELLED
    if cancelled_already or seat.status == SeatStatus.DECLINED:
        return invite
    if invite.current_status != Status.PENDING:
        raise _closed_error(invite)
    _vacate(invite, seat)
    return invite


def leave_all(*, user: User, shared_with: User | None = None, only_ranked: bool = False) -> None:
    """Leaves the user's pending invites. They are locked, so none starts before the commit."""
    seated = InviteSeat.objects.filter(user=user).values("invite")
    pending = Invite.objects.filter(pk__in=seated, status=Status.PENDING)
    if shared_with:
        pending = pending.filter(
            pk__in=InviteSeat.objects.filter(user=shared_with).values("invite")
        )
    for invite in pending.order_by("pk").select_for_update(no_key=True).prefetch_related("seats"):
        seat, other = invite.seat_of(user), invite.seat_of(shared_with)
        if seat and other:
            _separate(invite, seat, other)
        elif seat and not shared_with and (invite.ranked_only or not only_ranked):
            _vacate(invite, seat)


def lapsed(limit: int) -> list[UUID]:
    due = Invite.objects.filter(status=Status.PENDING, expires_at__lte=timezone.now())
    return list(due.order_by("expires_at").values_list("pk", flat=True)[:limit])


@transaction.atomic
def expire(invite_id: UUID) -> None:
    pending = Invite.objects.filter(pk=invite_id, status=Status.PENDING)
    invite = pending.select_for_update(no_key=True, skip_locked=True).first()
    if invite and invite.current_status == Status.EXPIRED:
        _close(invite, Status.EXPIRED)


def outdated(limit: int) -> list[UUID]:
    """Pending invites that no longer fit their game's rules."""
    pending = one_by_one(Invite.objects.waiting().order_by("pk").prefetch_related("seats"))
    return list(islice((invite.pk for invite in pending if invite.outdated), limit))


@transaction.atomic
def cancel_outdated(invite_id: UUID) -> None:
    invite = Invite.objects.filter(pk=invite_id).select_for_update(no_key=True).first()
    if invite and invite.outdated:
        invite.end_reason = Invite.Ending.RULES_CHANGED
        _close(invite, Status.CANCELLED)


def visible_invite(*, invite_id: UUID, user: User | None) -> Invite:
    """The invite, if the user has a seat or it has open ones.

    The id is unguessable, so knowing it is what lets a stranger see an open table.
    """
    invite = Invite.objects.with_seats().filter(pk=invite_id).first()
    if invite and (invite.seat_of(user) or any(seat.for_anyone for seat in invite.seats.all())):
        return invite
    raise NoSuchInvite


def invites_for(
    *, user: User | None, box: str | None = None, status: str | None = None, kind: str | None = None
) -> InviteQuerySet:
    """The user's invites, or the open public tables, newest first."""
    invites = Invite.objects.filter(pk__in=InviteSeat.objects.filter(user=user).values("invite"))
    if box == "sent":
        invites = Invite.objects.filter(host=user)
    elif box == "received":
        invites = invites.exclude(host=user)
    elif box == "open":
        free = InviteSeat.objects.filter(status=SeatStatus.OPEN).values("invite")
        invites = Invite.objects.waiting().filter(public=True, pk__in=free)
        invites = invites.exclude(host__in=blocks.kept_apart_from(user) if user else [])
    if status == Status.PENDING:
        invites = invites.waiting()
    elif status == Status.EXPIRED:
        unsettled = [Status.PENDING, Status.EXPIRED]
        invites = invites.filter(status__in=unsettled, expires_at__lte=timezone.now())
    elif status:
        invites = invites.filter(status=status)
    if kind:
        invites = invites.filter(kind=kind)
    return invites.with_seats().order_by("-created_at", "-id")


def two_seaters_for(guest: User) -> InviteQuerySet:
    """Pending invites that ask this guest, and nobody else, to play the host."""
    asked = InviteSeat.objects.filter(user=guest, index=1, status=SeatStatus.INVITED)
    return Invite.objects.waiting().filter(pk__in=asked.values("invite")).exclude(seats__index=2)


def between(*, host: User, guest: User) -> InviteQuerySet:
    return two_seaters_for(guest).filter(host=host).order_by("created_at")


def _require_valid_table(
    host: User, rules: AnyGame, to: Sequence[User], open_seats: int, bots: Sequence[str]
) -> None:
    if host in to:
        raise ValidationError({"to": _("You cannot invite yourself.")})
    if len(set(to)) < len(to):
        raise ValidationError({"to": _("Name each person once.")})
    field = "open_seats" if open_seats else "bots" if bots else "to"
    starting.require_seat_count(rules, 1 + len(to) + open_seats + len(bots), field=field)


def _requested_seats(seats: Sequence[InviteSeat]) -> list[object]:
    """What the host chose of these seats, whoever has sat down since."""
    return [seats[0].nonce, *(None if s.for_anyone else (s.user_id, s.bot) for s in seats)]


def _seat_on_side(invite: Invite, side: int, own: InviteSeat | None) -> InviteSeat:
    """A seat on that side. Somebody who is seated on another side swaps with an open seat."""
    if side not in invite.sides:
        choices = ", ".join(map(str, sorted(set(invite.sides))))
        raise ValidationError({"side": _("Choose from: {choices}.", choices=choices)})
    there = [seat for seat in invite.seats.all() if invite.sides[seat.index] == side]
    if own and own in there:
        return own
    free = next((seat for seat in there if seat.status == SeatStatus.OPEN), None)
    if free is None:
        raise Conflict(_("That side has no free seat."), "side_full")
    if own:
        for field in ("user", "status", "for_anyone", "nonce", "seated_at"):
            theirs = getattr(own, field)
            setattr(own, field, getattr(free, field))
            setattr(free, field, theirs)
        own.save()
        free.save()
        _save_and_announce(invite)
    return free


def _lock(invite_id: UUID, user: User) -> Invite:
    # Two queries, so that the seats are read only after the lock is held.
    Invite.objects.select_for_update(no_key=True).filter(pk=invite_id).exists()
    return visible_invite(invite_id=invite_id, user=user)


def _start_if_full(invite: Invite, origin: Origin = Origin.INVITE) -> Invite:
    if all(seat.status == SeatStatus.ACCEPTED for seat in invite.seats.all()):
        assert invite.terms, "Only an invite that fits its rules takes players."
        invite.game = starting.start(
            rules=invite.terms.rules,
            options=invite.terms.options,
            sitters=invite.sitters,
            secret=invite.secret,
            public=invite.public,
            turn_seconds=invite.turn_seconds,
            invite_key=invite.pk,
            friendly=invite.friendly,
            origin=Origin.QUICK if invite.quick else origin,
        )
        _close(invite, Status.STARTED)
    else:
        _save_and_announce(invite)
    return invite


def _separate(invite: Invite, blocker: InviteSeat, blocked: InviteSeat) -> None:
    """Frees one of two seats after a block. A host removes the other; anybody else leaves."""
    leaving = blocked if blocker.user_id == invite.host_id else blocker
    if leaving.for_anyone or sum(not seat.bot for seat in invite.seats.all()) > 2:
        leaving.for_anyone = True
        _vacate(invite, leaving)
    else:
        # The invite was for these two alone.
        _vacate(invite, blocker)


def _vacate(invite: Invite, seat: InviteSeat) -> None:
    if seat.user_id == invite.host_id:
        _close(invite, Status.CANCELLED)
    elif seat.for_anyone:
        seat.user, seat.status, seat.nonce = None, SeatStatus.OPEN, ""
        seat.save()
        _save_and_announce(invite)
    else:
        seat.status = SeatStatus.DECLINED
        seat.save()
        _close(invite, Status.DECLINED)


def _close(invite: Invite, status: str) -> None:
    """Ends a locked invite, and erases its secret, of which a started game has its own copy."""
    invite.rules_version = invite.current_version
    invite.status, invite.secret = status, ""
    _save_and_announce(invite)


def _save_and_announce(invite: Invite) -> None:
    invite.save()
    announce(invite.hint)
    invite_changed.send(Invite, invite=invite)


def _closed_error(invite: Invite) -> Conflict:
    if invite.current_end_reason:
        advice = _("This table was cancelled, because it no longer fits the game's rules.")
        return Conflict(advice, "invite_closed")
    what = {
        Status.STARTED.value: _("The game has already started."),
        Status.EXPIRED.value: _("The invite has expired."),
        Status.DECLINED.value: _("The invite was declined."),
        Status.CANCELLED.value: _("The invite was cancelled."),
    }
    return Conflict(what[invite.current_status], "invite_closed")
