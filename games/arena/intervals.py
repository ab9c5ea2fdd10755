"""How far a result could be luck.

The games of one deal are not independent, so each function takes one value for each deal.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev

Interval = tuple[float, float]

RISK = 0.05
MIN_DEALS = 30
"""For the interval of a score, which has no bounds to keep a small sample honest."""


def of_share(shares: Sequence[float], risk: float = RISK) -> Interval:
    """Agresti and Coull's interval, for values from 0 to 1.

    It adds about two deals that were all won and two that were all lost, so it stays wide after
    few deals, and at 0 or 100%.
    """
    z = NormalDist().inv_cdf(1 - risk / 2)
    count, added = len(shares) + z**2, z**2 / 2
    mean = (sum(shares) + added) / count
    variance = (sum(share**2 for share in shares) + added) / count - mean**2
    error = z * math.sqrt(variance / count)
    return max(0, mean - error), min(1, mean + error)


def of_mean(values: Sequence[float]) -> Interval | None:
    if len(values) < MIN_DEALS:
        return None
    z = NormalDist().inv_cdf(1 - RISK / 2)
    student = z + (z**3 + z) / (4 * (len(values) - 1))  # Within 0.2% of Student's t from 30 up.
    mean, error = fmean(values), student * stdev(values) / math.sqrt(len(values))
    return mean - error, mean + error


def lead(shares: Mapping[str, Sequence[float]]) -> tuple[str, list[str]]:
    """Who won most, and those whom it beat by more than luck, deal for deal."""
    leader = max(shares, key=lambda name: fmean(shares[name]))
    # Any pair might have stood out by chance, so the pairs share the risk.
    risk = RISK / math.comb(len(shares), 2)

    def is_beaten(name: str) -> bool:
        pairs = zip(shares[leader], shares[name], strict=True)
        return of_share([(1 + ours - theirs) / 2 for ours, theirs in pairs], risk)[0] > 0.5

    return leader, list(filter(is_beaten, shares))
