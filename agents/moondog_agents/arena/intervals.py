"""95% intervals in which a deal, not a game, is the independent unit."""

import math
import statistics
from collections.abc import Sequence

Z = statistics.NormalDist().inv_cdf(0.975)


def rate_interval(by_deal: Sequence[float], games: int) -> tuple[float, float]:
    """Wilson's interval for a rate, given its mean in each deal and the number of games behind those.

    The sample size is the one that would give the spread seen between deals, and at most `games`.
    Where there is no spread to go by, each deal counts once.
    """
    rate, size = statistics.fmean(by_deal), float(len(by_deal))
    variance = statistics.variance(by_deal) if len(by_deal) > 1 else 0.0
    if variance > 0:
        size = min(games, max(size, size * rate * (1 - rate) / variance))
    centre = (rate + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * math.sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return max(0.0, min(rate, centre - reach)), min(1.0, max(rate, centre + reach))
