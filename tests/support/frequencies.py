"""Comparing seeded draws with the distribution that they should follow."""

import collections
import math


def assert_drawn_from(draws, weights):
    """Each outcome's count is within four standard deviations, and nothing else was drawn."""
    counts = collections.Counter(draws)
    assert set(counts) <= set(weights)
    for outcome, weight in weights.items():
        chance = weight / sum(weights.values())
        expected = chance * counts.total()
        assert abs(counts[outcome] - expected) <= 4 * math.sqrt(expected * (1 - chance)), (outcome, expected, counts)
