"""What a callback gets and can do, and the best policy so far, in both trainers."""

import dataclasses
import json

import pytest

from moondog_agents.networks import tensor_files
from moondog_agents.training import report
from moondog_agents.training.runs import BEST, POLICY
from tests.training.test_resuming import GAME, UPDATES, both_trainers, resume, sha256, start

pytestmark = pytest.mark.usefixtures("unplotted_curves")


@both_trainers
def test_it_gets_every_update_and_every_point_of_the_curve(trainer, tmp_path):
    seen = []
    result = start(trainer, tmp_path, callback=seen.append)
    assert [metrics["steps"] for metrics in seen] == [128 * (1 + update) for update in range(UPDATES)]
    assert all({"seconds", "progress", "train/learning_rate", "train/steps_per_second"} <= set(each) for each in seen)
    assert {type(value) for metrics in seen for value in metrics.values()} == {int, float}
    margins = {each["steps"]: each["margin/heuristic-v1"] for each in seen if "wins/heuristic-v1" in each}
    assert margins == {point.steps: point.standings[1].mean_margin for point in result.curve}
    assert not result.stopped


@both_trainers
def test_false_ends_the_run_with_results_and_it_resumes_as_if_unbroken(trainer, tmp_path):
    start(trainer, tmp_path / "unbroken")
    answers = iter([None, 0, False])
    result = start(trainer, tmp_path / "run", callback=lambda metrics: next(answers))
    assert (result.steps, result.stopped, result.curve[-1].steps) == (3 * 128, True, 3 * 128)
    assert not resume(trainer, tmp_path / "run").stopped
    assert sha256(tmp_path / "run" / POLICY) == sha256(tmp_path / "unbroken" / POLICY)
    assert sha256(tmp_path / "run" / "finished-1" / POLICY) == result.weights[POLICY]


def test_a_run_by_the_clock_that_was_stopped_is_not_taken_for_finished(tmp_path):
    start("selfplay", tmp_path, steps=None, minutes=60, callback=lambda metrics: False)
    assert resume("selfplay", tmp_path, callback=lambda metrics: False).steps == 2 * 128


def test_its_error_is_raised_as_it_is_and_loses_no_update(tmp_path):
    with pytest.raises(ZeroDivisionError):
        start("selfplay", tmp_path / "run", callback=lambda metrics: 1 / (metrics["steps"] - 256))
    assert tensor_files.load(tmp_path / "run" / POLICY, "policy", GAME)[1]["steps"] == "256"
    with pytest.raises(ValueError, match="callback must be a function"):
        start("selfplay", tmp_path / "other", callback=[])


@both_trainers
@pytest.mark.parametrize(
    ("ratings", "best_update"), [([(0.5, 0), (0.7, -1), (0.6, 9)], 4), ([(0, -9), (0, -8), (0, -2)], 6)]
)
def test_the_best_policy_has_the_most_wins_and_then_the_best_margin(
    trainer, ratings, best_update, tmp_path, monkeypatch
):
    evaluate, answers = report.evaluate, iter([*ratings, (1, 99)])  # the last is on other deals, so it has no say

    def rated(*arguments):
        weak, strong = evaluate(*arguments)
        win_rate, mean_margin = next(answers)
        return [weak, dataclasses.replace(strong, win_rate=win_rate, mean_margin=mean_margin)]

    monkeypatch.setattr(report, "evaluate", rated)
    start(trainer, tmp_path)
    (best, metadata), (latest, _) = (tensor_files.load(tmp_path / name, "policy", GAME) for name in (BEST, POLICY))
    assert (int(metadata["steps"]), tuple(json.loads(metadata["rating"]))) == (128 * best_update, max(ratings))
    assert (best["onnx"].tobytes() == latest["onnx"].tobytes()) == (best_update == UPDATES)
