import json
import random

import numpy as np
import pytest
import torch

import moondog
import moondog_agents
from moondog_agents import Settings
from moondog_agents.ppo import learner as learner_module
from moondog_agents.ppo.inputs import Inputs
from moondog_agents.ppo.learner import Learner
from moondog_agents.ppo.network import Network
from moondog_agents.ppo.runs import Run

TINY = Settings(steps=512, envs=16, rollout=8, batch=64, layers=(16,), evaluations=2, curve_games=2, final_games=4)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def game():
    return moondog.load("space_dogsbody", max_rounds=10)


@pytest.fixture(scope="module")
def learner(game):
    learner = Learner([game], TINY, Inputs.measure([game], 0), 0)
    learner.update(0.0)
    return learner


@pytest.mark.parametrize("name", moondog.games())
def test_a_run_leaves_a_policy_that_plays_with_its_curve_and_results(name, tmp_path):
    game = moondog.load(name)
    result = moondog_agents.train(
        game, tmp_path, TINY.changed({"player_counts": [2, 4], "opponents": ["self", "past"]})
    )
    assert result.steps == 512
    assert [point.steps for point in result.curve] == [256, 512]
    assert [each.opponent for each in result.standings] == ["random-v0", "heuristic-v0"]
    assert json.loads((tmp_path / "results.json").read_text()) == result.to_dict()
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    again = moondog_agents.match(game, [tmp_path / "policy.safetensors", "heuristic"], games=4, seed=0)
    assert again.agents[0].mean_score == result.standings[1].mean_score


def test_training_learns_to_outscore_random_play(tmp_path):
    game = moondog.load("space_dogsbody", max_rounds=30)
    settings = Settings(steps=300_000, envs=128, batch=512, layers=(64,), opponents=("random",), learning_rate=3e-3)
    result = moondog_agents.train(game, tmp_path, settings.changed({"evaluations": 1, "final_games": 100}))
    untrained = moondog_agents.match(game, ["random", "random"], games=100).agents[0].mean_score
    assert result.standings[0].mean_score > 2 * untrained


def test_the_same_seed_trains_the_same_policy_and_leaves_global_generators_alone(game, tmp_path):
    before = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    for folder in "ab":
        moondog_agents.train(game, tmp_path / folder, TINY)
    assert (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()) == before
    first, second = (Network.load(tmp_path / folder / "policy.safetensors", game) for folder in "ab")
    np.testing.assert_array_equal(first.layers[0][0], second.layers[0][0])


def test_the_numpy_network_agrees_with_the_torch_policy(game, learner):
    step = game.new_batch(32, seed=1).reset()
    logits, values = learner.network().evaluate(step.observation)
    with torch.no_grad():
        expected, expected_values = learner.policy.judge(torch.from_numpy(learner.inputs(step.observation)), None)
    np.testing.assert_allclose(torch.log_softmax(torch.tensor(logits), 1), expected, atol=1e-5)
    np.testing.assert_allclose(values, expected_values[:, 0], atol=1e-5)


def test_the_lean_policy_matches_sb3s_masked_distribution(game, learner):
    step = game.new_batch(2000, seed=1).reset()
    observations = torch.from_numpy(learner.inputs(step.observation))
    masks = np.random.default_rng(0).random(step.action_mask.shape) < 0.1
    masks[:, 5] = True
    with torch.no_grad():
        actions, _, log_probabilities = learner.policy(observations, action_masks=masks)
        _, evaluated, entropy = learner.policy.evaluate_actions(observations, actions, masks)
        stock = learner.policy.get_distribution(observations, masks)
    assert masks[np.arange(2000), actions].all()
    np.testing.assert_allclose(log_probabilities, stock.log_prob(actions), atol=1e-5)
    np.testing.assert_allclose(evaluated, log_probabilities, atol=1e-6)
    np.testing.assert_allclose(entropy, stock.entropy(), atol=1e-5)
    assert (actions == 5).numpy().mean() == pytest.approx(stock.distribution.probs[:, 5].mean().item(), abs=0.025)


def test_an_interrupted_run_goes_on_from_its_last_checkpoint(game, tmp_path, monkeypatch):
    update, calls = Learner.update, []

    def interrupted(self, progress):
        calls.append(progress)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return update(self, progress)

    monkeypatch.setattr("moondog_agents.ppo.training.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(learner_module.Learner, "update", interrupted)
    with pytest.raises(KeyboardInterrupt):
        moondog_agents.train(game, tmp_path, TINY)
    assert Run.load(tmp_path, game)[0].steps == 3 * 128
    assert moondog_agents.train(game, tmp_path, resume=True).steps == 512
    assert calls == [0, 0.25, 0.5, 0.75, 0.75]


def test_a_checkpoint_restores_the_weights_the_optimizer_and_the_snapshots(game, learner):
    learner.rivals.take_snapshot()
    other = Learner([game], TINY, learner.inputs, seed=1)
    other.restore(learner.tensors())
    assert any(name.startswith("optimizer") for name in other.tensors())
    np.testing.assert_equal(other.tensors(), learner.tensors())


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
    ("damage", "message"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: b"", "damaged"),
        (lambda data: data.replace(b'"format":"1"', b'"format":"9"'), "newer"),
        (lambda data: data.replace(b'"game_version":"0"', b'"game_version":"7"'), "space_dogsbody-v7"),
    ],
)
def test_a_policy_file_that_cannot_be_used_is_refused_by_name(game, learner, tmp_path, damage, message):
    path = tmp_path / "mine.safetensors"
    learner.network().save(path, game, {})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=f"mine.safetensors.*{message}"):
        moondog_agents.make(str(path), game)


def test_the_greedy_suffix_takes_the_best_legal_action(game, learner, tmp_path):
    path = tmp_path / "mine.safetensors"
    learner.network().save(path, game, {})
    batch = game.new_batch(64, seed=2)
    step = batch.reset()
    best = np.where(step.action_mask, learner.network()(step.observation, step.action_mask), -np.inf).argmax(1)
    assert (moondog_agents.make(f"{path}:greedy", game).act_batch(batch) == best).all()
    assert (moondog_agents.make(path, game).act_batch(batch) != best).any()


def test_a_stock_maskable_ppo_model_plays_through_the_sb3_prefix(game, tmp_path):
    from sb3_contrib import MaskablePPO

    model = MaskablePPO("MlpPolicy", moondog.sb3_vec_env(game, 4, seed=0), n_steps=16, batch_size=32).learn(64)
    model.save(tmp_path / "model.zip")
    batch = game.new_batch(16, seed=2)
    step = batch.reset()
    expected, _ = model.predict(step.observation, action_masks=step.action_mask, deterministic=True)
    assert (moondog_agents.make(f"sb3:{tmp_path}/model.zip:greedy", game).act_batch(batch) == expected).all()
    with pytest.raises(ValueError, match="unknown agent"):
        moondog_agents.make(f"{tmp_path}/model.zip", game)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"envs": 0}, "envs must be a whole number from 1"),
        ({"gamma": float("nan")}, "gamma must be a number"),
        ({"layers": []}, "layers must be a list"),
        ({"minutes": 1, "steps": 5}, "not both"),
        ({"epoch": 1}, "did you mean 'epochs'"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        Settings().changed(change)
