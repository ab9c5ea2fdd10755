from django.db import models

from accounts.models import User
from games.models import Game
from leaderboard.ratings import NEWCOMER, Skill

MEASURES = ("rating", "wins", "high_score")


class Result(models.Model):
    """One seat's result in a ranked game. Within a kind, ids give the order of rating."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="results", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, related_name="results", db_index=False)
    kind = models.CharField(max_length=40)
    side = models.IntegerField(null=True, help_text="In a game with sides.")
    rank = models.PositiveSmallIntegerField()
    lost = models.BooleanField(default=False, help_text="The whole table lost, whatever the rank.")
    score = models.IntegerField()
    is_high_score = models.BooleanField(help_text="The score may go on the high-score board.")
    rating_before = models.IntegerField(default=NEWCOMER.rating)
    rating_after = models.IntegerField(default=NEWCOMER.rating)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "seat"], name="one_result_per_seat")]
        indexes = [
            models.Index(fields=["user", "kind", "id"], name="results_of_user"),
            models.Index(fields=["kind", "id"], name="results_of_kind"),
        ]

    def __str__(self) -> str:
        return f"Rank {self.rank} in {self.kind}"

    @property
    def won(self) -> bool:
        return self.rank == 1 and not self.lost


class Standing(models.Model):
    """A user's totals for one kind and period. Only the all-time row has a rating."""

    user = models.ForeignKey(User, models.PROTECT, related_name="standings", db_index=False)
    kind = models.CharField(max_length=40)
    period = models.CharField(max_length=8, help_text="all, or like 2027-01, or like 2027-W03.")
    played = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    high_score = models.IntegerField(null=True)
    rating = models.IntegerField(null=True)
    mu = models.FloatField(default=NEWCOMER.mu)
    sigma = models.FloatField(default=NEWCOMER.sigma)
    listed = models.BooleanField(default=True, help_text="Not while the user is banned or deleted.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "period"], name="one_standing")
        ]
        indexes = [
            models.Index(fields=["kind", "period", f"-{value}", "id"], name=f"board_by_{value}")
            for value in MEASURES
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.kind}, {self.period}"

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)


class Tally(models.Model):
    """How many listed standings have a value, so that a rank is only a short sum."""

    kind = models.CharField(max_length=40)
    period = models.CharField(max_length=8)
    measure = models.CharField(max_length=10)
    value = models.IntegerField()
    count = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "period", "measure", "value"], name="one_tally")
        ]

    def __str__(self) -> str:
        return f"{self.count} with {self.measure} {self.value}"


class Ledger(models.Model):
    """The lock on one kind's results and standings. Whoever changes those takes it first."""

    kind = models.CharField(max_length=40, primary_key=True)
    voided = models.PositiveIntegerField(default=0, help_text="Games voided, ever.")
    replayed = models.PositiveIntegerField(default=0, help_text="How many of them ratings reflect.")
    corrections = models.PositiveIntegerField(
        db_default=0, help_text="Rises whenever a void or a rebuild changes what was recorded."
    )

    def __str__(self) -> str:
        return self.kind
