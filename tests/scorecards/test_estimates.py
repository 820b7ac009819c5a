"""The statistics, against values worked out by hand, and against known truths in seeded simulations."""

import numpy as np
import pytest
from scipy.special import expit, logit

from moondog_agents.evaluation.scorecards import estimates
from moondog_agents.evaluation.scorecards.estimates import TaskRates, interquartile_mean, score

# Five tasks of the quick protocol: the players, the deals, and true win rates like those of `ppo`.
PLAYERS = np.array([2, 2, 2, 3, 4])
DEALS = [60, 60, 12, 40, 30]
TYPICAL = np.array([0.995, 0.8, 0.5, 0.5, 0.3])


def perfect(deals, rate=1.0):
    return np.full((1, deals), rate)


def test_the_interquartile_mean_drops_a_quarter_of_all_runs_and_tasks_at_each_end():
    scores = np.array([0.0, 0.4, 0.1, 0.7, 0.2, 0.9, 0.3, 1.0])
    assert interquartile_mean(scores) == pytest.approx((0.2 + 0.3 + 0.4 + 0.7) / 4)


@pytest.mark.parametrize(
    ("wins", "players", "expected"),
    [(0.7, 2, 0.7), (1 / 3, 3, 0.5), (0.25, 4, 0.5), (0.5, 4, 0.75), (0, 4, 0), (1, 4, 1)],
)
def test_a_fair_share_scores_a_half_at_any_table(wins, players, expected):
    assert score(wins, players) == pytest.approx(expected)


def test_every_task_moves_a_score_and_one_failed_seed_of_five_does_not():
    def method(*rates_by_run):
        return [
            TaskRates(np.repeat(np.array(rates)[:, None], 20, axis=1), 2) for rates in zip(*rates_by_run, strict=True)
        ]

    barely = method([0.6, 0, 0, 0, 0])
    assert estimates.track_score(barely, 2).value == pytest.approx(0.12)
    assert estimates.track_score(barely, 1).value == 0
    assert estimates.track_score(method([1, 1, 1, 1, 0.6]), 2).value == pytest.approx(0.92)
    seeds = method([0.9, 0.3], [1, 0.4], [1, 0.6], [1, 0.8], [0, 0])
    assert estimates.track_score(seeds, 2).value == pytest.approx(0.7)
    assert estimates.mean_of([task.rates for task in seeds], is_trimmed=True).value == pytest.approx(0.7)


@pytest.fixture(params=[1, 2])
def protocol(request):
    return request.param


def test_with_one_run_the_interval_is_that_of_the_deals(protocol):
    rates = np.array([[0.0, 1] * 200])
    for estimate in estimates.win_rate(rates), estimates.track_score([TaskRates(rates, 2)], protocol):
        assert estimate.value == 0.5
        assert estimate.interval == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.004)


@pytest.mark.parametrize("tasks", [1, 4, 12])
def test_seeds_give_students_interval_however_many_deals_and_tasks_there_are(tasks, protocol):
    """The standard deviation is 0.05, and 4.303 * 0.05 / sqrt(3) = 0.1242."""
    rates = np.repeat([[0.45], [0.5], [0.55]], 500, axis=1)
    for estimate in estimates.win_rate(rates), estimates.track_score([TaskRates(rates, 2)] * tasks, protocol):
        assert estimate.interval == pytest.approx((0.5 - 0.1242, 0.5 + 0.1242), abs=0.001)


def test_a_difference_is_paired_by_deal(protocol):
    """Taken apart, each rate would be in doubt by 0.03."""
    luck = np.array([[0.0, 0.75] * 300])
    by_task = estimates.win_rate_difference(luck + 0.25, luck)
    by_track = estimates.track_score_difference([TaskRates(luck + 0.25, 2)], [TaskRates(luck, 2)], protocol)
    for estimate in by_task, by_track:
        assert estimate.interval == pytest.approx((0.25, 0.25), abs=0.01)


@pytest.mark.parametrize(("rate", "expected"), [(1.0, (0.025 ** (1 / 20), 1)), (0.0, (0, 1 - 0.025 ** (1 / 20)))])
def test_a_record_of_all_wins_or_none_leaves_doubt(rate, expected, protocol):
    assert estimates.win_rate(perfect(20, rate)).interval == pytest.approx(expected)
    assert estimates.track_score([TaskRates(perfect(20, rate), 2)], protocol).interval == pytest.approx(
        expected, abs=0.015
    )


def test_so_does_the_difference_between_two_perfect_records(protocol):
    """An agent that loses one deal in six still wins twenty in a row 2.5 times in 100."""
    doubt = 1 - 0.025 ** (1 / 20)
    track = [TaskRates(perfect(20), 2)]
    for estimate in (
        estimates.win_rate_difference(perfect(20), perfect(20)),
        estimates.track_score_difference(track, track, protocol),
    ):
        assert estimate.interval == pytest.approx((-doubt, doubt), abs=0.015)


def trained(rng, runs, spread, typical=TYPICAL):
    """True rates [runs, tasks]. A lucky seed is better in every task, by `spread` where it wins half its games."""
    return expit(logit(typical) + 4 * spread * rng.normal(size=(runs, 1)))


def played(rng, true_rates):
    return [
        TaskRates(rng.binomial(players, rates[:, None], (len(rates), deals)) / players, players)
        for players, deals, rates in zip(PLAYERS, DEALS, true_rates.T, strict=True)
    ]


def holds(estimate, truth):
    return estimate.interval[0] <= truth <= estimate.interval[1]


@pytest.fixture
def rng(monkeypatch):
    monkeypatch.setattr(estimates, "RESAMPLES", 100)
    return np.random.default_rng(0)


@pytest.mark.parametrize(("runs", "spread"), [(1, 0), (2, 0.07), (3, 0.07), (5, 0.07), (10, 0.07), (10, 0)])
def test_every_interval_holds_the_truth_at_least_92_times_in_100(runs, spread, protocol, rng):
    method = trained(rng, 1 if runs == 1 else 20_000, spread)
    scores = score(method, PLAYERS)
    true_score = interquartile_mean(scores.ravel() if protocol == 1 else scores.mean(axis=1))
    true_mean = interquartile_mean(method.mean(axis=1))
    hits = []
    for _ in range(250):
        first = played(rng, trained(rng, runs, spread))
        second = played(rng, trained(rng, runs, spread))
        hits.append(
            [
                *(holds(estimates.win_rate(first[task].rates), method[:, task].mean()) for task in range(3)),
                holds(estimates.track_score(first, protocol), true_score),
                holds(estimates.mean_of([task.rates for task in first], is_trimmed=True), true_mean),
                holds(estimates.win_rate_difference(first[1].rates, second[1].rates), 0),
                holds(estimates.track_score_difference(first, second, protocol), 0),
            ]
        )
    assert np.mean(hits, axis=0).min() >= 0.92


def test_ten_seeds_tell_apart_two_methods_that_differ_by_twenty_points(protocol, rng):
    stronger = expit(logit(TYPICAL) + 0.9)
    found = [
        estimates.track_score_difference(
            played(rng, trained(rng, 10, 0.07, stronger)), played(rng, trained(rng, 10, 0.07)), protocol
        )
        for _ in range(40)
    ]
    assert np.mean([each.interval[0] > 0 for each in found]) > 0.9
