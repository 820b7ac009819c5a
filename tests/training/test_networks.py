"""A `Network` computes what its torch module does, from a file and without torch."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

import moondog_agents
from moondog_agents import Network
from moondog_agents.networks import exporting, graphs, samples
from moondog_agents.networks.onnx_module import OnnxModule
from tests.support.games import load, positions
from tests.support.processes import run
from tests.training.modules import ACTIONS, GAME, SIZE, Everything, Researchers, TwoHeads, Wrapped


@pytest.fixture(scope="module")
def seen():
    return GAME.stack([each for each in positions("space_dogsbody-v1", 3, 60) if each.game.options == GAME.options])


@pytest.fixture(scope="module")
def network():
    return Network.from_torch(TwoHeads(), GAME)


def scaled_in_place(logits, values):
    logits[:, :5].mul_(9)
    return logits, values.squeeze()


@pytest.mark.parametrize("make", [Everything, Researchers, lambda: Wrapped(scaled_in_place, seats=1)])
def test_a_stored_module_gives_the_same_numbers_from_either_file(make, seen, tmp_path):
    module = make().eval()
    network = Network.from_torch(module, GAME)
    network.save(tmp_path / "mine.safetensors")
    network.to_onnx(tmp_path / "mine.onnx")
    logits, values = (each.detach().numpy() for each in module(torch.from_numpy(seen.observe())))
    values = values.reshape(len(seen), -1)[:, :3]
    copies = [Network.load(tmp_path / name, GAME) for name in ("mine.safetensors", "mine.onnx")]
    for copy in (*copies, pickle.loads(pickle.dumps(network))):
        for given in (seen.observe(), seen.observe(dtype="uint8"), seen.observe().astype(float)):
            for rows in (0, 1, len(seen)):
                got = copy(given[:rows])
                np.testing.assert_allclose(got[0], logits[:rows], atol=2e-5, strict=True)
                np.testing.assert_allclose(got[1], values[:rows], atol=2e-5, strict=True)
    assert __file__.encode() not in network.graph.replace(b"modules.py", b"test_networks.py")  # nor any of its source


@pytest.mark.parametrize("make", [Everything, Researchers])
def test_a_stored_network_has_its_modules_gradients_when_it_is_trained_again(make, seen):
    module = make().eval()
    rebuilt = OnnxModule(Network.from_torch(module, GAME).graph)
    for each in (module, rebuilt):
        logits, values = each(torch.from_numpy(seen.observe()))
        (logits.square().mean() + values.mean()).backward()
    gradients = {name: tensor.grad for name, tensor in rebuilt.initializers().items() if tensor.requires_grad}
    torch.testing.assert_close(gradients, {name: weight.grad for name, weight in module.named_parameters()})


def test_a_module_with_one_value_gives_one_column_as_a_released_policy_does(seen):
    assert Network.from_torch(TwoHeads(seats=1), GAME)(seen.observe())[1].shape == (len(seen), 1)
    old = load("space_dogsbody-v0", players=4)
    for spec in ("ppo", "ppo-v0", Path(__file__).parent / "format-1.safetensors"):
        logits, values = Network.load(spec, old)(old.new_positions(5, 0).observe())
        assert (logits.shape, values.shape) == ((5, old.num_actions), (5, 1))


def test_both_kinds_of_file_play_without_torch_and_without_telemetry(network, tmp_path, monkeypatch):
    network.save(tmp_path / "mine.safetensors")
    network.to_onnx(tmp_path / "mine.onnx")
    scores = moondog_agents.match(GAME, {"a": network, "b": network, "c": "heuristic"}, 3).records[1].scores
    script = f"""
        import os, sys; sys.modules["torch"] = None
        import moondog, moondog_agents
        assert "onnx" not in sys.modules
        os.chdir({str(tmp_path)!r})
        game = moondog.load("space_dogsbody-v1", players=3)
        agents = {{"a": "mine.safetensors", "b": "mine.onnx", "c": "heuristic"}}
        print(moondog_agents.match(game, agents, 3).records[1].scores, os.environ["ORT_DISABLE_TELEMETRY"])
    """
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    assert run(script)[0] == f"{scores} 1"


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (len, "from a torch.nn.Module"),
        (nn.Linear(SIZE, ACTIONS), r"must return two tensors, \(logits, values\)"),
        (TwoHeads(trunk=nn.Linear(7, 8)), "shapes cannot be multiplied"),
        (Wrapped(lambda logits, values: (logits[:, 1:], values)), f"logits of shape .* {ACTIONS} actions"),
        (Wrapped(lambda logits, values: (logits, values.unsqueeze(1))), "values of shape"),
        (Wrapped(lambda logits, values: (logits if values.sum() > 0 else -logits, values)), "torch cannot export"),
        (Wrapped(lambda logits, values: (logits, values / 0)), "NaN or an infinite value"),
        (Wrapped(lambda logits, values: (99 * (logits - logits.mean(0)), values)), "depend on the other rows"),
    ],
)
def test_a_module_that_cannot_be_stored_is_refused_with_the_cause_alone(module, message, capfd):
    with pytest.raises(ValueError, match=message):
        Network.from_torch(module, GAME)
    assert capfd.readouterr() == ("", "")


def test_an_export_that_is_wrong_only_late_in_a_game_is_refused():
    column = GAME.observation_names.index("progress.could_end")
    assert not GAME.new_positions(100, 0).observe()[:, column].any()
    assert samples.from_all_stages(GAME)[:, column].any()

    class Late(TwoHeads):
        def forward(self, observations):
            logits, values = super().forward(observations)
            return logits + 0.01 * torch.compiler.is_exporting() * observations[:, column, None], values

    with pytest.raises(ValueError, match="gives other numbers"):
        Network.from_torch(Late(), GAME)


def test_later_weights_go_into_the_graph_that_was_traced_once(seen):
    module = TwoHeads().eval()
    module.critic.bias = nn.Parameter(torch.zeros(4))
    module.trunk.append(nn.LayerNorm(8))
    module.trunk.append(nn.LayerNorm(8))  # their weights start alike, so an optimiser would merge them
    model = exporting.trace(module, GAME)
    for weight in module.parameters():
        weight.data.normal_(std=0.3)
    expected = module(torch.from_numpy(seen.observe()))[0].detach()
    np.testing.assert_allclose(exporting.checked_network(model, module, GAME)(seen.observe())[0], expected, atol=1e-5)
    assert sorted(graphs.weight_names(model)) == sorted(dict(module.named_parameters()))


def test_a_temperature_replaces_any_other_and_is_kept_by_both_kinds_of_file(network, seen, tmp_path):
    cold = network.with_temperature(0.1).with_temperature(0.25)
    cold.save(tmp_path / "cold.safetensors")
    cold.to_onnx(tmp_path / "cold.onnx")
    for each in (cold, *(Network.load(path, GAME) for path in tmp_path.iterdir())):
        np.testing.assert_allclose(each(seen.observe())[0], 4 * network(seen.observe())[0], atol=1e-6)
    assert cold.weight_hashes != network.weight_hashes
    for wrong in (0, -1, float("nan"), "1"):
        with pytest.raises(ValueError, match="temperature must be a positive number"):
            network.with_temperature(wrong)


@pytest.mark.parametrize("wrong", [np.zeros(SIZE), np.zeros((2, 5)), np.zeros((2, SIZE), int), "text", None])
def test_observations_of_another_shape_or_type_are_refused(network, wrong):
    with pytest.raises(ValueError, match=rf"floats of shape \[n, {SIZE}\]"):
        network(wrong)
