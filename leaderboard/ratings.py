"""Skill estimates, by OpenSkill's Plackett-Luce model with its defaults."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

_model = PlackettLuce()


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> int:
        """The cautious estimate, mu - 3 sigma, on a scale where a newcomer has 1000."""
        return round(1000 + 40 * (self.mu - 3 * self.sigma))


NEWCOMER = Skill(_model.mu, _model.sigma)


def after_game(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    teams = [[_model.rating(mu=skill.mu, sigma=skill.sigma)] for skill in skills]
    rated = _model.rate(teams, ranks=[float(rank) for rank in ranks])
    return [Skill(player.mu, player.sigma) for [player] in rated]
