import uuid
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cached_property

from django.db import models
from django.utils import timezone

from accounts.models import User
from core.live.wakeups import WakeUp
from games.models import Game
from games.rules import registry
from games.services import repeats
from games.services.starting import Sitter, Terms, fitting_terms, why_unranked

MAY_BE_AWAY_AFTER = timedelta(minutes=1)


class Batch:
    """Invites that were read together. One query finds the repeated pairs at all of them."""

    def __init__(self, invites: Sequence["Invite"]) -> None:
        self.invites = invites

    @cached_property
    def pairs_at_limit(self) -> set[repeats.Pair]:
        pending = (invite for invite in self.invites if invite.status == Invite.Status.PENDING)
        seats = (seat for invite in pending for seat in invite.seats.all())
        return repeats.pairs_at_limit({seat.user_id for seat in seats if seat.user_id})


class InviteQuerySet(models.QuerySet["Invite"]):
    def __iter__(self) -> Iterator["Invite"]:
        rows = list(super().__iter__())
        batch = Batch([row for row in rows if isinstance(row, Invite)])
        for invite in batch.invites:
            invite.batch = batch
        return iter(rows)

    def waiting(self) -> "InviteQuerySet":
        return self.filter(status=Invite.Status.PENDING, expires_at__gt=timezone.now())

    def with_seats(self) -> "InviteQuerySet":
        seats = InviteSeat.objects.select_related("user")
        return self.select_related("host", "game").prefetch_related(models.Prefetch("seats", seats))


class Invite(models.Model):
    """A table that is still filling."""

    class Status(models.TextChoices):
        PENDING = "pending"
        STARTED = "started"
        DECLINED = "declined"
        CANCELLED = "cancelled"
        EXPIRED = "expired"

    class Ending(models.TextChoices):
        RULES_CHANGED = "rules_changed", "Its options or seats no longer fit the game's rules."

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    host = models.ForeignKey(User, models.PROTECT, related_name="hosted_invites")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    end_reason = models.CharField(
        max_length=16,
        choices=Ending,
        blank=True,
        db_default="",
        help_text="If the server ended it.",
    )
    kind = models.CharField(max_length=40)
    rules_version = models.PositiveSmallIntegerField(db_default=1)
    options = models.JSONField()
    turn_seconds = models.PositiveIntegerField(null=True)
    public = models.BooleanField(default=False)
    friendly = models.BooleanField(db_default=False, help_text="The host wants it unranked.")
    ranked_only = models.BooleanField(db_default=False, help_text="No guest may take a seat.")
    commitment = models.CharField(max_length=64, unique=True)
    secret = models.CharField(max_length=64, help_text="Blank once the invite is settled.")
    game = models.OneToOneField(Game, models.SET_NULL, null=True, related_name="invite")
    quick = models.BooleanField(default=False)
    rematch_of = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="rematches")
    updated_at = models.DateTimeField(auto_now=True, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    expires_at = models.DateTimeField()

    objects = InviteQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "expires_at"], name="invite_due")]
        permissions = [("cancel_invite", "Can cancel invites")]

    def __str__(self) -> str:
        return f"{self.kind} invite {str(self.id)[:8]}"

    @property
    def current_status(self) -> str:
        """The status, which is `expired` or `cancelled` when due, even before the row says so."""
        if self.status == self.Status.PENDING and self.expires_at <= timezone.now():
            return self.Status.EXPIRED
        return self.Status.CANCELLED if self.outdated else self.status

    @property
    def current_end_reason(self) -> str:
        cancelling = self.outdated and self.current_status == self.Status.CANCELLED
        return self.Ending.RULES_CHANGED if cancelling else self.end_reason

    @property
    def current_version(self) -> int:
        """A pending invite takes the newest rules, if it fits them."""
        return self.terms.rules.version if self.terms else self.rules_version

    @property
    def outdated(self) -> bool:
        """Whether it is pending, and the rules have changed so that its game cannot start."""
        return self.status == self.Status.PENDING and registry.has(self.kind) and not self.terms

    @cached_property
    def terms(self) -> Terms | None:
        """Its rules and options, or None if the rules are missing or no longer fit it."""
        version = None if self.status == self.Status.PENDING else self.rules_version
        seats = len(self.seats.all())
        return fitting_terms(self.kind, version, self.options, seats, ranked=self.ranked_only)

    @property
    def sides(self) -> tuple[int, ...]:
        seats, terms = len(self.seats.all()), self.terms
        return terms.rules.sides_of(terms.options, seats) if terms else tuple(range(seats))

    @property
    def sitters(self) -> list[Sitter]:
        return [
            Sitter(seat.user, seat.bot or None, seat.nonce, may_be_away=self._may_be_away(seat))
            for seat in self.seats.all()
        ]

    def _may_be_away(self, seat: "InviteSeat") -> bool:
        waited = timezone.now() - (seat.seated_at or self.created_at)
        return seat.user_id is not None and (self.quick or waited > MAY_BE_AWAY_AFTER)

    @cached_property
    def batch(self) -> Batch:
        return Batch([self])

    @property
    def unranked_reason(self) -> str | None:
        if self.game:
            return self.game.unranked_reason
        if not self.terms:
            return None
        pending = self.status == self.Status.PENDING
        reason = why_unranked(
            *self.terms,
            self.sitters,
            friendly=self.friendly,
            pairs_at_limit=lambda _: self.batch.pairs_at_limit if pending else set(),
        )
        return reason.value if reason else None

    @property
    def ranked(self) -> bool:
        return self.unranked_reason is None

    @property
    def hint(self) -> WakeUp:
        return WakeUp(
            "invite", str(self.pk), [str(s.user_id) for s in self.seats.all() if s.user_id]
        )

    def seat_of(self, user: User | None) -> "InviteSeat | None":
        return next((s for s in self.seats.all() if user and s.user_id == user.pk), None)


class QuickQueue(models.Model):
    """One row for each kind, which a quick match locks."""

    kind = models.CharField(max_length=40, primary_key=True)

    def __str__(self) -> str:
        return self.kind


class InviteSeat(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        INVITED = "invited"
        ACCEPTED = "accepted"
        DECLINED = "declined"

    invite = models.ForeignKey(Invite, models.CASCADE, related_name="seats", db_index=False)
    index = models.PositiveSmallIntegerField("seat")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="invite_seats")
    bot = models.CharField(max_length=16, blank=True)
    status = models.CharField(max_length=8, choices=Status)
    for_anyone = models.BooleanField(default=False, help_text="An open seat, taken or not.")
    nonce = models.CharField(max_length=64, blank=True)
    seated_at = models.DateTimeField(
        null=True, help_text="When the user accepted. Empty for the host, who sat down first."
    )

    class Meta:
        ordering = ("index",)
        constraints = [
            models.UniqueConstraint(fields=["invite", "index"], name="one_row_per_invite_seat"),
            models.UniqueConstraint(fields=["invite", "user"], name="one_seat_per_invitee"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.index}"
