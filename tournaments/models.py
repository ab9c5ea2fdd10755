import uuid
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from accounts import names
from accounts.models import User
from core.i18n import gettext as _
from games.models import Game
from games.rules import registry
from games.services import no_shows
from games.services.starting import Terms, fitting_terms
from tournaments import formats

MAX_NAME_LENGTH = 80


def validate_name(name: str) -> None:
    if names.is_blank(name) or not all(map(names.is_display_character, name)):
        raise ValidationError(_("A name is one line, with something in it that can be seen."))


def has_sides(terms: Terms, seats: int) -> bool:
    """Whether any two players at such a table would be on one side."""
    return len(set(terms.rules.sides_of(terms.options, seats))) < seats


def format_choices() -> list[tuple[str, str]]:
    return [(name, each.label) for name, each in formats.FORMATS.items()]


def pairs_only() -> list[int]:
    return [2]


class Tournament(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Canceller(models.TextChoices):
        ORGANISER = "organiser"
        STAFF = "staff"

    class Ending(models.TextChoices):
        COMPLETED = "completed", "Every round was played."
        NO_PAIRING = "no_pairing", "No pairing was left for another round."
        CALLED_OFF = "called_off", "It was called off."
        TOO_FEW = "too_few_players", "Too few players had joined by the start."
        RULES_CHANGED = "rules_changed", "Its options no longer fit the game's rules."

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH, validators=[validate_name])
    name_key = models.TextField(db_default="", editable=False, help_text="Folded, for searching.")
    organiser = models.ForeignKey(User, models.PROTECT, related_name="organised")
    kind = models.CharField(max_length=40)
    rules_version = models.PositiveSmallIntegerField(db_default=1)
    options = models.JSONField()
    format = models.CharField(max_length=12, choices=format_choices)
    games = models.PositiveSmallIntegerField(default=1, help_text="In a match.")
    table_sizes = models.JSONField(default=pairs_only, help_text="Those that it may use, rising.")
    pause = models.BooleanField(default=False)
    turn_seconds = models.PositiveIntegerField()
    starts_at = models.DateTimeField(null=True)
    public = models.BooleanField(default=False)
    unlisted = models.BooleanField(default=False, help_text="By the staff.")
    ranked = models.BooleanField(default=False)
    secret = models.CharField(max_length=64)
    commitment = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True, db_index=True)
    record_format = models.PositiveSmallIntegerField(
        default=2, help_text="1 if it started before tournaments had a draw."
    )

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    end_reason = models.CharField(max_length=16, choices=Ending, blank=True)
    cancelled_by = models.CharField(max_length=10, choices=Canceller, blank=True)
    round = models.PositiveSmallIntegerField(default=0)
    rounds = models.PositiveSmallIntegerField(
        null=True, help_text="Until the start, what the organiser asked for."
    )
    paused_until = models.DateTimeField(null=True, help_text="Set only between two rounds.")
    fingerprints = models.JSONField(default=dict, help_text="Of its rules, by count of seats.")
    held = models.BooleanField(default=False, help_text="Its rules have changed, or are missing.")

    class Meta:
        indexes = [models.Index(fields=["status", "created_at", "id"], name="tournament_by_status")]
        permissions = [("moderate_tournament", "Can cancel and rename tournaments")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = names.fold(self.name)
        super().save(*args, **kwargs)

    @property
    def table_size(self) -> int:
        return int(self.table_sizes[-1])

    @property
    def system(self) -> formats.Format:
        """Its format, with its terms."""
        known = formats.LEGACY_FORMATS if self.record_format == 1 else formats.FORMATS
        return known[self.format](self.games, self.table_size, self.table_sizes)

    @property
    def over(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def terms(self) -> Terms | None:
        """Its rules and options, or None if the rules are missing or no longer fit it."""
        started = self.status != self.Status.OPEN
        version, ranked = (self.rules_version, False) if started else (None, self.ranked)
        for seats in self.table_sizes:
            terms = fitting_terms(self.kind, version, self.options, seats, ranked=ranked)
            if not terms or (not started and has_sides(terms, seats)):
                return None
        return terms

    @property
    def current_version(self) -> int:
        """Until it starts, it takes the newest rules, if it fits them."""
        return terms.rules.version if (terms := self.terms) else self.rules_version

    @property
    def outdated(self) -> bool:
        """Whether it is open, and the rules have changed so that it cannot start."""
        return self.status == self.Status.OPEN and registry.has(self.kind) and not self.terms

    @property
    def keeps_its_time(self) -> bool:
        """Whether it must have a starting time, and cannot start early.

        Its players could lose rating by missing the start, so they must know when that is.
        """
        return self.ranked and no_shows.is_short(self.turn_seconds)

    @property
    def takes_entries(self) -> bool:
        """Whether it is not too late to join. It may still be full."""
        if self.status == self.Status.RUNNING:
            return self.system.takes_latecomers(self.round, self.rounds or 0)
        return self.status == self.Status.OPEN and not self.outdated


UNFINISHED = (Tournament.Status.OPEN, Tournament.Status.RUNNING)


def lock(tournament_id: uuid.UUID) -> Tournament | None:
    """Locks the tournament. Take this lock after any user's, and before any game's."""
    return Tournament.objects.filter(pk=tournament_id).select_for_update(no_key=True).first()


class Entrant(models.Model):
    """A player in a tournament. Joining takes its lock, so ids rise in the order of joining."""

    class Withdrawal(models.TextChoices):
        LEFT = "left"
        REMOVED = "removed"
        TIMED_OUT = "timed_out"
        BANNED = "banned"

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entrants", db_index=False
    )
    user = models.ForeignKey(User, models.PROTECT, related_name="tournament_entries")
    nonce = models.CharField(max_length=64, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)
    withdrawn = models.CharField(max_length=10, choices=Withdrawal, blank=True)
    number = models.PositiveSmallIntegerField(
        null=True, help_text="Their place in the draw, from 0. Pairings name them by it."
    )
    late = models.BooleanField(default=False, help_text="They joined after the start.")
    banned = models.BooleanField(
        default=False, help_text="Their user is banned, or was when the account was deleted."
    )

    class Meta:
        ordering = ("id",)
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_entry")]

    def __str__(self) -> str:
        return f"Entrant {self.pk}"


class Removal(models.Model):
    """Keeps out a user whom the organiser has removed. Before the start, their entry is gone."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="removals", db_index=False
    )
    user = models.ForeignKey(User, models.CASCADE, related_name="tournament_removals")
    otherwise = models.CharField(
        max_length=10,
        choices=Entrant.Withdrawal,
        blank=True,
        help_text="Why they would be withdrawn even if they were let back.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_removal")]

    def __str__(self) -> str:
        return f"Removal {self.pk}"


class Outcome(msgspec.Struct):
    """One game of a pairing, as its row stores it. Players are their entrants' numbers."""

    game: uuid.UUID
    players: list[int]
    """By seat."""
    points: list[float] | None = None
    """By seat, and None while the game is on."""
    late: list[int] = []
    """The players who ran out of time."""
    moved: list[int] = []
    """The players who made a move."""
    voided: bool = False


class Pairing(models.Model):
    """One table of one round. Its game's ending writes here, and never to the tournament's row."""

    class Status(models.TextChoices):
        WAITING = "waiting", "Its next game is about to start"
        PLAYING = "playing"
        PLAYED = "played"
        BYE = "bye"
        FORFEIT = "forfeit"
        VOIDED = "voided"
        CANCELLED = "cancelled"

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="pairings", db_index=False
    )
    round = models.PositiveSmallIntegerField()
    table = models.PositiveSmallIntegerField()
    players = models.JSONField(default=list, help_text="Entrants' numbers, by seat in game 1.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    game = models.OneToOneField(
        Game, models.PROTECT, null=True, related_name="pairing", help_text="The latest."
    )
    stored_outcomes = models.JSONField(default=list)
    absent = models.JSONField(default=list, help_text="The players who forfeited by withdrawing.")
    points = models.JSONField(default=list, help_text="In the order of `players`, once decided.")
    by_draw = models.BooleanField(default=False, help_text="The draw decided who went on.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "table"], name="one_pairing")
        ]
        indexes = [models.Index(fields=["tournament", "status"], name="pairing_by_status")]

    def __str__(self) -> str:
        return f"Round {self.round}, table {self.table}"

    @property
    def decided(self) -> bool:
        return self.status not in UNDECIDED

    @property
    def outcomes(self) -> list[Outcome]:
        """Its games, in order. To change them, assign a new list."""
        return msgspec.convert(self.stored_outcomes, list[Outcome])

    @outcomes.setter
    def outcomes(self, outcomes: list[Outcome]) -> None:
        self.stored_outcomes = msgspec.to_builtins(outcomes)


UNDECIDED = (Pairing.Status.WAITING, Pairing.Status.PLAYING)
