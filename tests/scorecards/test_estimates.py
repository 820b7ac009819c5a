"""The statistics, against values worked out by hand."""

import numpy as np
import pytest

from moondog_agents.scorecards.estimates import Estimate, interquartile_mean, resampled, score
from moondog_agents.scorecards.protocol import Task
from moondog_agents.scorecards.scorecard import TaskResult, task_rates, track_scores


def test_the_interquartile_mean_drops_a_quarter_of_all_runs_and_tasks_at_each_end():
    tasks = [np.array([[0.0, 0.1, 0.2, 0.3]]), np.array([[0.4, 0.7, 0.9, 1.0]])]
    assert interquartile_mean(tasks) == pytest.approx([(0.2 + 0.3 + 0.4 + 0.7) / 4])


@pytest.mark.parametrize(
    ("wins", "players", "expected"),
    [(0.7, 2, 0.7), (1 / 3, 3, 0.5), (0.25, 4, 0.5), (0.5, 4, 0.75), (0, 4, 0), (1, 4, 1)],
)
def test_a_fair_share_scores_a_half_at_any_table(wins, players, expected):
    assert score(wins, players) == pytest.approx(expected)


def test_with_one_run_the_interval_is_that_of_the_deals():
    (drawn,) = resampled([np.array([[0.0, 1] * 200])], 0)
    estimate = Estimate.of(drawn.mean(axis=1))
    assert estimate.value == 0.5
    assert estimate.interval == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.005)


def test_runs_that_differ_widen_it_however_many_deals_there_are():
    (drawn,) = resampled([np.repeat([[0.2], [0.8]], 500, axis=1)], 0)
    assert Estimate.of(drawn.mean(axis=1)).interval == pytest.approx((0.2, 0.8))  # each is drawn twice in a quarter


def test_a_difference_is_paired_by_deal():
    luck = np.array([[0.0, 0.5] * 50])
    better, worse = resampled([luck + 0.25, luck], 0)
    assert Estimate.of((better - worse).mean(axis=1)).interval == pytest.approx((0.25, 0.25))


def test_a_perfect_record_still_has_doubt():
    result = TaskResult.of(Task("strength", 2, "random-v0", {}, "", 40), 0, [[2] * 20], 0)
    assert result.outright_wins.interval == pytest.approx((20 / (20 + 1.96**2), 1), abs=1e-4)


@pytest.mark.parametrize(("wins", "expected"), [(2, (20 / (20 + 1.96**2), 1)), (0, (0, 1.96**2 / (20 + 1.96**2)))])
def test_so_does_a_track_of_all_wins_or_none(wins, expected):
    result = TaskResult.of(Task("strength", 2, "random-v0", {}, "", 40), 0, [[wins] * 20], 0)
    (draws,) = track_scores([[result]])["strength"]
    assert Estimate.of(draws).interval == pytest.approx(expected, abs=1e-4)


def test_and_the_difference_between_all_wins_and_none():
    results = [TaskResult.of(Task("strength", 2, "ppo-v1", {}, "", 40), 0, [[wins] * 20], 0) for wins in (2, 0)]
    difference = Estimate.of(np.subtract(*task_rates(results, 0)).mean(axis=1))
    assert difference.value == 1
    assert difference.interval[0] <= 20 / (20 + 1.96**2)
