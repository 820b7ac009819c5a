import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import moondog
import moondog_agents
from moondog_agents import Settings, plots
from moondog_agents.networks.network import Network
from moondog_agents.training import report
from moondog_agents.training.runs import Run
from moondog_agents.training.sb3 import learner as learning
from moondog_agents.training.sb3.learner import Learner
from tests.support.games import OUR_GAMES
from tests.training.tiny import TINY


@pytest.mark.parametrize("name", OUR_GAMES)
def test_a_run_leaves_a_policy_that_plays_with_its_curve_and_results(name, tmp_path):
    game = moondog.load(name)
    result = moondog_agents.train(
        game, tmp_path, TINY.changed({"player_counts": [2, 4], "opponents": ["self", "past"]})
    )
    assert result.steps == 512
    assert [point.steps for point in result.curve] == [256, 512]
    assert [each.opponent for each in result.standings] == ["random-v0", "heuristic-v1"]
    assert json.loads((tmp_path / "results.json").read_text()) == result.to_dict()
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    again = moondog_agents.match(game, [tmp_path / "policy.safetensors", "heuristic"], games=4, seed=0)
    assert again.agents[0].mean_score == result.standings[1].mean_score


def test_the_same_seed_trains_the_same_policy_and_leaves_global_generators_alone(game, tmp_path):
    before = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    for folder in "ab":
        moondog_agents.train(game, tmp_path / folder, TINY)
    assert (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()) == before
    first, second = (Network.load(tmp_path / folder / "policy.safetensors", game) for folder in "ab")
    assert first.graph == second.graph


def interrupt_update(monkeypatch, number):
    """Gives the progress at each update, as they happen."""
    update, calls = Learner.update, []

    def interrupted(self, progress):
        calls.append(progress)
        if len(calls) == number:
            raise KeyboardInterrupt
        return update(self, progress)

    monkeypatch.setattr(Learner, "update", interrupted)
    return calls


def test_an_interrupted_run_goes_on_from_its_last_whole_update(game, tmp_path, monkeypatch):
    calls = interrupt_update(monkeypatch, 4)
    with pytest.raises(KeyboardInterrupt):
        moondog_agents.train(game, tmp_path, TINY)
    assert Run.load(tmp_path, game)[0].steps == 3 * 128
    assert moondog_agents.train(game, tmp_path, resume=True).steps == 512
    assert calls == [0, 0.25, 0.5, 0.75, 0.75]


def test_a_run_is_never_overwritten_and_resumes_only_as_it_was(game, tmp_path):
    moondog_agents.train(game, tmp_path, TINY)
    policy = (tmp_path / "policy.safetensors").read_bytes()
    with pytest.raises(ValueError, match="already holds a run"):
        moondog_agents.train(game, tmp_path, TINY)
    with pytest.raises(ValueError, match="envs=16"):
        moondog_agents.train(game, tmp_path, TINY.changed({"envs": 8}), resume=True)
    with pytest.raises(ValueError, match="max_rounds=10"):
        moondog_agents.train(moondog.load("space_dogsbody"), tmp_path, resume=True)
    assert (tmp_path / "policy.safetensors").read_bytes() == policy
    assert moondog_agents.train(game, tmp_path, TINY.changed({"steps": 640}), resume=True).steps == 640


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"envs": 0}, "envs must be a whole number from 1"),
        ({"gamma": float("nan")}, "gamma must be a number"),
        ({"layers": []}, "layers must be a list"),
        ({"minutes": 1, "steps": 5}, "not both"),
        ({"precision": "float16"}, "bfloat16"),
        ({"imitation": 1}, "imitation must be a number from 0 to 0.99"),
        ({"epoch": 1}, "did you mean 'epochs'"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        Settings().changed(change)


def test_the_tensorboard_log_has_each_update_once_however_the_run_was_cut(game, tmp_path, monkeypatch):
    interrupt_update(monkeypatch, 3)
    save = Run.save  # as if it were killed, it keeps only its first checkpoint
    with monkeypatch.context() as patch:
        patch.setattr(Run, "save", lambda run, *rest: run.steps or save(run, *rest))
        with pytest.raises(KeyboardInterrupt):
            moondog_agents.train(game, tmp_path, TINY)
    result = moondog_agents.train(game, tmp_path, resume=True)
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in log.Scalars("train/margin_coef")] == [128, 256, 384, 512]
    assert [event.step for event in log.Scalars("train/imitation_loss")] == [128]
    scores = [point.standings[0].mean_score for point in result.curve]
    assert [event.value for event in log.Scalars("score/random-v0")] == pytest.approx(scores)


def test_a_run_uses_the_threads_that_it_is_given_and_puts_torchs_back(game, tmp_path, monkeypatch):
    update, used = Learner.update, set()
    monkeypatch.setattr(Learner, "update", lambda *given: used.add(torch.get_num_threads()) or update(*given))
    moondog_agents.train(game, tmp_path, TINY.changed({"threads": 2}))
    assert (used, torch.get_num_threads()) == ({2}, 1)


def test_half_an_update_is_not_saved(game, tmp_path, monkeypatch):
    def spoil(learner, progress):
        learner.policy.action_net.weight.data.fill_(np.nan)
        raise KeyboardInterrupt

    monkeypatch.setattr(Learner, "update", spoil)
    with pytest.raises(KeyboardInterrupt):
        moondog_agents.train(game, tmp_path, TINY)
    assert all(np.isfinite(tensor).all() for tensor in Run.load(tmp_path, game)[1].values())


def test_a_run_keeps_others_out_of_its_folder_from_its_first_moment_to_its_last(game, tmp_path, monkeypatch):
    refused = []

    def intrude(original):
        def intruding(*arguments):
            for resume in (False, True):
                with pytest.raises(ValueError, match="still going in another process"):
                    moondog_agents.train(game, tmp_path, TINY, resume=resume)
            with pytest.raises(ValueError, match="still going in another process"):
                moondog_agents.tournament(game, ["random"], 2, out=tmp_path)
            refused.append(original.__name__)
            return original(*arguments)

        return intruding

    monkeypatch.setattr(learning, "begin", intrude(learning.begin))
    monkeypatch.setattr(report, "plot_curve", intrude(report.plot_curve))
    moondog_agents.train(game, tmp_path, TINY)
    assert refused == ["begin", "plot_curve"]


def test_a_stalled_game_is_no_win_in_the_table_the_plot_or_the_log(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(plots, "save", lambda figure, path: figures.append(figure))
    result = moondog_agents.train(moondog.load("space_dogsbody", max_rounds=1), tmp_path, TINY)
    for standing in result.to_dict()["standings"]:
        assert (standing["truncated"], standing["win_rate"], standing["outright_win_rate"]) == (4, 0.5, 0)
    assert str(result).splitlines()[2].split()[:4] == ["random-v0", "4", "4", "0.0%"]
    assert [line.get_ydata().tolist() for line in figures[0].axes[0].lines] == [[0, 0]] * 2
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.value for event in log.Scalars("wins/random-v0")] == [0, 0]


def test_a_run_of_format_1_resumes_with_its_curve(tmp_path):
    """Never rewrite the file. It has 256 steps, and a point of the curve at 128."""
    shutil.copy(Path(__file__).parent / "format-1.checkpoint", tmp_path / "checkpoint.safetensors")
    game = moondog.load("space_dogsbody-v0", max_rounds=4)
    settings = Run.load(tmp_path, game)[0].settings.changed({"steps": 384})
    result = moondog_agents.train(game, tmp_path, settings, resume=True)
    assert (result.curve[0].steps, result.steps) == (128, 384)
    assert (result.curve[0].standings[0].win_rate, result.curve[0].standings[0].outright_win_rate) == (0.5, None)
