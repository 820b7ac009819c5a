"""Expected values are Wilson's, (2np + z² ± z√(z² + 4np(1 - p))) / 2(n + z²), with z = 1.96."""

import numpy as np
import pytest

from moondog_agents.arena.intervals import rate_interval


@pytest.mark.parametrize(
    ("by_deal", "games", "expected"),
    [
        pytest.param([1] * 10, 20, (0.7225, 1), id="all won: n = 10"),
        pytest.param([0] * 10, 20, (0, 0.2775), id="all lost: n = 10"),
        pytest.param([0.5] * 10, 20, (0.2366, 0.7634), id="every deal split: n = 10"),
        pytest.param([1], 2, (0.2065, 1), id="one deal: n = 1"),
        pytest.param([1, 0] * 50, 200, (0.4038, 0.5962), id="rotations always agree: n = 100 deals"),
        pytest.param([1, 0] + [0.5] * 48, 100, (0.4038, 0.5962), id="rotations seldom agree: n = 100 games"),
        # The variance between deals is 1/6, so n = 4 * 0.25 * 6.
        pytest.param([1, 0, 0.5, 0.5], 8, (0.1876, 0.8124), id="in between: n = 6"),
    ],
)
def test_the_interval_is_wilsons_for_the_effective_number_of_games(by_deal, games, expected):
    assert rate_interval(by_deal, games) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("rate", [0.5, 0.85])
@pytest.mark.parametrize("decided_by_the_deal", [0, 0.5, 1])
def test_the_interval_covers_the_true_rate_about_95_times_in_100(rate, decided_by_the_deal):
    rng = np.random.default_rng(0)
    first, other = rng.random((2, 600, 60)) < rate
    second = np.where(rng.random(first.shape) < decided_by_the_deal, first, other)
    intervals = [rate_interval(by_deal.tolist(), 120) for by_deal in (1.0 * first + second) / 2]
    assert 0.92 <= np.mean([low <= rate <= high for low, high in intervals]) <= 0.985
