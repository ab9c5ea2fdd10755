import uuid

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


class Tournament(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Format(models.TextChoices):
        ROUND_ROBIN = "round_robin", "Round robin"
        SWISS = "swiss"
        KNOCKOUT = "knockout"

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
    organiser = models.ForeignKey(User, models.PROTECT, related_name="organised")
    kind = models.CharField(max_length=40)
    rules_version = models.PositiveSmallIntegerField(db_default=1)
    options = models.JSONField()
    format = models.CharField(
        max_length=12, choices=[(formats.ROUND_ROBIN, "Round robin"), (formats.SWISS, "Swiss")]
    )
    turn_seconds = models.PositiveIntegerField()
    starts_at = models.DateTimeField(null=True)
    public = models.BooleanField(default=False)
    ranked = models.BooleanField(default=False)
    secret = models.CharField(max_length=64)
    commitment = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    end_reason = models.CharField(max_length=16, choices=Ending, blank=True)
    round = models.PositiveSmallIntegerField(default=0)
    rounds = models.PositiveSmallIntegerField(
        null=True, help_text="Until the start, what the organiser asked for."
    )

    class Meta:
        indexes = [models.Index(fields=["status", "created_at", "id"], name="tournament_by_status")]
        permissions = [("moderate_tournament", "Can cancel and rename tournaments")]

    def __str__(self) -> str:
        return self.name

    @property
    def over(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def terms(self) -> Terms | None:
        """Its rules and options, or None if the rules are missing or no longer fit it."""
        if self.status != self.Status.OPEN:
            return fitting_terms(self.kind, self.rules_version, self.options, 2)
        terms = fitting_terms(self.kind, None, self.options, 2, ranked=self.ranked)
        return terms if terms and len(set(terms.rules.sides_of(terms.options, 2))) == 2 else None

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

    def results(self) -> list[formats.Result]:
        decided = self.pairings.filter(decided=True)
        return [
            formats.Result((first, second) if second else (first,), points, game is not None)
            for first, second, points, game in decided.values_list(
                "first", "second", "points", "game"
            )
        ]


UNFINISHED = (Tournament.Status.OPEN, Tournament.Status.RUNNING)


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

    class Meta:
        ordering = ("id",)
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_entry")]

    def __str__(self) -> str:
        return f"Entrant {self.pk}"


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
    first = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")
    game = models.OneToOneField(Game, models.PROTECT, null=True, related_name="pairing")
    decided = models.BooleanField(default=False)
    points = models.JSONField(default=list, help_text="By seat.")
    late = models.JSONField(default=list, help_text="The seats that timed out.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "table"], name="one_pairing")
        ]
        indexes = [
            models.Index(
                fields=["tournament"], name="undecided_pairings", condition=models.Q(decided=False)
            )
        ]

    def __str__(self) -> str:
        return f"Round {self.round}, table {self.table}"

    @property
    def entrants(self) -> list[Entrant]:
        return [self.first, self.second] if self.second else [self.first]
