from django.db import models

from accounts.models import User
from games.models import Game
from leaderboard.ratings import NEWCOMER, Skill


class Result(models.Model):
    """One seat's result in a ranked game. Ids give the order in which a user's ratings changed."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="results", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, related_name="results", db_index=False)
    kind = models.CharField(max_length=40)
    rank = models.PositiveSmallIntegerField()
    score = models.IntegerField()
    is_high_score = models.BooleanField(help_text="The score may go on the high-score board.")
    rating_before = models.IntegerField(default=NEWCOMER.rating)
    rating_after = models.IntegerField(default=NEWCOMER.rating)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "seat"], name="one_result_per_seat")]
        indexes = [models.Index(fields=["user", "kind", "id"], name="results_of_user")]

    def __str__(self) -> str:
        return f"Rank {self.rank} in {self.kind}"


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

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "period"], name="one_standing")
        ]
        indexes = [
            models.Index(fields=["kind", "period", f"-{value}", "id"], name=f"board_by_{value}")
            for value in ("rating", "wins", "high_score")
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.kind}, {self.period}"

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)
