import math
import random

import numpy as np
import pytest

from moondog_agents import GameRecord
from moondog_agents.arena import ratings
from moondog_agents.arena.intervals import Rate, mean_interval, student
from moondog_agents.arena.ratings import rate, wins_by_deal


@pytest.fixture(autouse=True)
def fewer_resamples(monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 100)


def record(seed, seating, returns):
    return GameRecord(seed, seating, [], [], returns, False)


@pytest.mark.parametrize(
    ("wins", "anchor", "expected"),
    [
        # With the half win each way, the odds are 30 to 10, and 400 log10(3) = 190.85.
        ([[0, 29.5], [9.5, 0]], 1, [1190.85, 1000]),
        ([[0, 29.5], [9.5, 0]], 0, [1000, 809.15]),
        # A perfect record: 10.5 to 0.5, and 400 log10(21) = 528.89.
        ([[0, 10], [0, 0]], 1, [1528.89, 1000]),
        # Strengths of 4, 2 and 1, and 400 log10(2) = 120.41.
        ([[0, 19.5, 39.5], [9.5, 0, 19.5], [9.5, 9.5, 0]], 1, [1120.41, 1000, 879.59]),
        # Each beats the next.
        ([[0, 9, 1], [1, 0, 9], [9, 1, 0]], 2, [1000, 1000, 1000]),
    ],
)
def test_ratings_are_those_worked_out_by_hand(wins, anchor, expected):
    fitted, intervals = rate(np.array([wins], float), anchor)
    assert fitted == pytest.approx(expected, abs=0.01)
    assert intervals[anchor, anchor].tolist() == [0, 0]


def test_a_win_is_shared_out_over_the_rivals_at_the_table():
    won, tied = record(1, [2, 0, 1], [1, -0.5, -0.5]), record(2, [0, 1, 0], [0.5, 0.5, -1])
    assert wins_by_deal([won, tied], 3).tolist() == [
        [[0, 0, 0], [0, 0, 0], [0.5, 0.5, 0]],
        [[0, 0.25, 0], [0.5, 0, 0], [0, 0, 0]],
    ]


def test_the_order_of_the_games_does_not_count():
    rng = random.Random(0)
    records = [record(deal, rng.sample(range(4), 2), rng.choice([[1, -1], [0, 0]])) for deal in [*range(20)] * 6]
    before = rate(wins_by_deal(records, 4), 0)
    rng.shuffle(records)
    for one, other in zip(before, rate(wins_by_deal(records, 4), 0), strict=True):
        assert np.array_equal(one, other)


def duels(won, games):
    """[deal, a, b] from the first agent's wins in each deal."""
    return np.array([[[0, each], [games - each, 0]] for each in won], float)


def width(wins):
    return np.ptp(rate(wins, 1)[1][0, 1])


def test_games_of_one_deal_that_always_agree_count_once():
    independent, repeated = duels([1, 0] * 200, 1), duels([16, 0] * 12 + [8], 16)
    assert width(repeated) > 3 * width(independent)


def test_two_agents_that_met_often_are_told_apart_however_little_they_met_the_anchor():
    wins = np.zeros((400, 3, 3))
    wins[:300, 0, 1] = wins[300:, 1, 0] = wins[:2, 1, 2] = wins[2:4, 2, 1] = 1
    intervals = rate(wins, 2)[1]
    # Odds of 3 to 1 are 191 points, and their logarithm has a variance of 1/300 + 1/100: 39 points either way.
    assert intervals[0, 1] == pytest.approx([152, 230], abs=12)
    assert intervals[1, 0] == pytest.approx(-intervals[0, 1, ::-1])
    assert np.ptp(intervals[0, 2]) > 400


def test_a_single_deal_proves_little_however_many_games_it_has():
    low, high = 1000 + rate(duels([70], 100), 1)[1][0, 1]
    assert low < 800
    assert high > 1300


@pytest.mark.parametrize(("deals", "games", "luck"), [(60, 2, 0), (60, 2, 1), (3, 60, 0.2)])
def test_the_interval_covers_the_true_rating_about_95_times_in_100(deals, games, luck, monkeypatch):
    """`luck` is the share of a deal's games that the deal alone decides."""
    # The fit for two agents has this closed form, which is much quicker.
    monkeypatch.setattr(ratings, "_fit", lambda wins, _: 1000 + 400 * np.log10([wins[0, 1] / wins[1, 0], 1]))
    rng, truth, fated = np.random.default_rng(0), 1000 + 400 * math.log10(0.6 / 0.4), int(games * luck)
    trials = fated * rng.binomial(1, 0.6, (200, deals)) + rng.binomial(games - fated, 0.6, (200, deals))
    intervals = [1000 + rate(duels(won, games), 1)[1][0, 1] for won in trials]
    assert 0.89 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.995


@pytest.mark.parametrize(("deals", "quantile"), [(2, 12.706), (4, 3.182), (5, 2.776), (11, 2.228), (121, 1.980)])
def test_students_quantiles_are_those_of_the_tables(deals, quantile):
    assert student(deals) == pytest.approx(quantile, rel=0.005)


def test_the_interval_of_a_mean():
    # The standard deviation is 2, and 4.303 * 2 / sqrt(3) = 4.969.
    assert mean_interval([8, 10, 12]) == pytest.approx((5.031, 14.969), abs=0.001)


def test_every_deal_weighs_the_same_in_a_rate():
    found = Rate.of([(7, 1), (7, 1), (7, 1), (8, 0)])
    assert (found.rate, found.count) == (0.5, 4)
