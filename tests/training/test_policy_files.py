import hashlib
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors
import torch

import moondog
import moondog_agents
from moondog_agents import Network
from tests.support.processes import run
from tests.training.tiny import RELEASED_RUN, last_legal


def test_the_stored_network_agrees_with_the_torch_policy(game, learner):
    step = game.new_batch(32, seed=1).reset()
    logits, values = learner.network(game, learner.tensors())(step.observation)
    with torch.no_grad():
        expected, expected_values = learner.policy.log_probs_and_values(
            torch.from_numpy(learner.inputs(step.observation)), None
        )
    np.testing.assert_allclose(torch.log_softmax(torch.tensor(logits), 1), expected, atol=1e-5)
    np.testing.assert_allclose(values, expected_values, atol=1e-5)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: b"", "damaged"),
        (lambda data: data.replace(b'"format":"3"', b'"format":"9"'), "newer"),
        (lambda data: data.replace(b'"game_version":"1"', b'"game_version":"7"'), "space_dogsbody-v7"),
    ],
)
def test_a_policy_file_that_cannot_be_used_is_refused_by_name(game, learner, tmp_path, damage, message):
    path = tmp_path / "mine.safetensors"
    learner.network(game, learner.tensors()).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=f"mine.safetensors.*{message}"):
        moondog_agents.make(str(path), game)


def test_one_network_is_saved_as_the_same_bytes_in_any_process_and_for_any_table(game, learner, tmp_path):
    first, second, third = (tmp_path / f"{name}.safetensors" for name in "abc")
    for path in (first, second):
        learner.network(game, learner.tensors()).save(path, {"note": "naïve", "epoch": 3})
    run(f"""
        import moondog, moondog_agents
        game = moondog.load("space_dogsbody-v1", players=4, content="generated:1")
        moondog_agents.Network.load({str(first)!r}, game).save({str(third)!r})
    """)
    assert first.read_bytes() == second.read_bytes() == third.read_bytes()


def test_a_released_policy_keeps_its_hash_and_loses_nothing_when_it_is_saved_again(game, tmp_path):
    path = RELEASED_RUN / "policy.safetensors"
    network = Network.load(path, game)
    assert network.weight_hashes == {path.name: hashlib.sha256(path.read_bytes()).hexdigest()}
    network.save(tmp_path / path.name)
    before, after = (safetensors.safe_open(each, "numpy") for each in (path, tmp_path / path.name))
    changed = {name for name, text in before.metadata().items() if after.metadata().get(name) != text}
    assert changed == {"checksum", "format", "graph"}
    initializers = onnx.load_from_string(after.get_tensor("onnx").tobytes()).graph.initializer
    arrays = {each.name: onnx.numpy_helper.to_array(each) for each in initializers}
    np.testing.assert_equal(arrays, {name: before.get_tensor(name) for name in before.keys()})  # noqa: SIM118 (not a dict)


def test_a_policy_of_format_1_is_saved_again_in_todays_format(tmp_path):
    game = moondog.load("space_dogsbody-v0")
    network = Network.load("ppo", game)
    network.save(tmp_path / "again.safetensors")
    again = Network.load(tmp_path / "again.safetensors", game)
    seen = game.new_positions(4, 0).observe()
    np.testing.assert_equal(again(seen), network(seen))
    assert again._metadata["settings"] == network._metadata["settings"]


def test_the_greedy_suffix_takes_the_best_legal_action(game, learner, tmp_path):
    path = tmp_path / "mine.safetensors"
    learner.network(game, learner.tensors()).save(path)
    batch = game.new_batch(64, seed=2)
    step = batch.reset()
    best = np.where(step.action_mask, learner.network(game, learner.tensors())(step.observation)[0], -np.inf).argmax(1)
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


def test_a_policy_file_of_format_1_still_opens_and_plays():
    """Never rewrite the file. Its one hidden unit is always 1, and an action's logit is that times its id."""
    path = Path(__file__).parent / "format-1.safetensors"
    game = moondog.load("space_dogsbody-v0")
    batch = game.new_batch(16, seed=2)
    step = batch.reset()
    chosen = moondog_agents.make(f"{path}:greedy", game).act_batch(batch)
    assert (chosen == last_legal(step.observation, step.action_mask)).all()
