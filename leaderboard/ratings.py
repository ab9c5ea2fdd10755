"""Skill estimates, by OpenSkill's Plackett-Luce model with its defaults."""

from collections.abc import Sequence
from itertools import chain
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


def after_game(
    skills: Sequence[Skill], ranks: Sequence[int], sides: Sequence[int] | None = None
) -> list[Skill]:
    """The skills after a game. With ties, the mean over each rotation of the tied sides.

    OpenSkill's own way with ties can leave a tied second place below an untied fourth.
    """
    teams: dict[int, list[int]] = {}
    for seat, side in enumerate(sides or range(len(skills))):
        teams.setdefault(side, []).append(seat)
    ties = [[t for t in teams.values() if ranks[t[0]] == rank] for rank in sorted(set(ranks))]
    outcomes = [
        _untied(skills, [tie[(i + turn) % len(tie)] for tie in ties for i in range(len(tie))])
        for turn in range(lcm(*map(len, ties)))
    ]
    return [
        Skill(fmean(skill.mu for skill in own), fmean(skill.sigma for skill in own))
        for own in zip(*outcomes, strict=True)
    ]


def _untied(skills: Sequence[Skill], best_first: list[list[int]]) -> list[Skill]:
    teams = sorted(best_first)
    players = [[_model.rating(*skills[seat]) for seat in team] for team in teams]
    rated = _model.rate(players, ranks=[best_first.index(team) + 1.0 for team in teams])
    by_seat = dict(zip(chain(*teams), chain(*rated), strict=True))
    return [Skill(by_seat[seat].mu, by_seat[seat].sigma) for seat in range(len(skills))]
