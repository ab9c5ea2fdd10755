"""Skill estimates, by OpenSkill's Plackett-Luce model with its defaults."""

from collections.abc import Sequence
from math import lcm
from statistics import fmean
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
    """The mean over each rotation of the tied seats, rated as if untied.

    OpenSkill's own way with ties can leave a tied second place below an untied fourth.
    """
    ties = [[seat for seat, own in enumerate(ranks) if own == rank] for rank in sorted(set(ranks))]
    outcomes = [
        _untied(skills, [tie[(i + turn) % len(tie)] for tie in ties for i in range(len(tie))])
        for turn in range(lcm(*map(len, ties)))
    ]
    return [
        Skill(fmean(skill.mu for skill in own), fmean(skill.sigma for skill in own))
        for own in zip(*outcomes, strict=True)
    ]


def _untied(skills: Sequence[Skill], best_first: list[int]) -> list[Skill]:
    teams = [[_model.rating(mu=skill.mu, sigma=skill.sigma)] for skill in skills]
    rated = _model.rate(teams, ranks=[best_first.index(seat) + 1.0 for seat in range(len(skills))])
    return [Skill(player.mu, player.sigma) for [player] in rated]
