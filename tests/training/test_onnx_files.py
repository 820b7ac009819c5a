"""Networks that were written elsewhere, and come in as ONNX files."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import moondog_agents
from moondog_agents import Network
from moondog_agents.networks import tensor_files
from tests.support.games import load
from tests.training.tiny import TINY_SELF_PLAY, last_legal

GAME = load("space_dogsbody-v1", max_rounds=3)
SIZE, ACTIONS = GAME.observation_size, GAME.num_actions
SEEN = GAME.new_positions(4, 0).observe()


def by_hand(rows="n", size=SIZE, kind=TensorProto.FLOAT, outputs=("policy", "value"), last="Identity", domain=""):
    """An action's logit is its id, and the value is the sum of the observation over 100."""
    arrays = {"w": np.zeros((size, ACTIONS)), "b": np.arange(ACTIONS), "v": np.full((size, 1), 0.01)}
    dtype = helper.tensor_dtype_to_np_dtype(kind)
    graph = helper.make_graph(
        [
            helper.make_node("Gemm", ["x", "w", "b"], ["policy"]),
            helper.make_node("MatMul", ["x", "v"], ["sum"]),
            helper.make_node(last, ["sum"], ["value"], domain=domain),
        ],
        "mine",
        [helper.make_tensor_value_info("x", kind, [rows, size])],
        [helper.make_tensor_value_info(name, kind, None) for name in outputs],
        [numpy_helper.from_array(array.astype(dtype), name) for name, array in arrays.items()],
    )
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


@pytest.mark.parametrize("name", ["mine.onnx", "my net: é.ONNX"])
def test_a_file_written_by_hand_is_a_network_and_a_spec(name, tmp_path):
    (path := tmp_path / name).write_bytes(by_hand().SerializeToString())
    logits, values = Network.from_onnx(path, GAME)(SEEN)
    assert logits.tolist() == [list(range(ACTIONS))] * 4
    assert values[:, 0] == pytest.approx(SEEN.sum(1) / 100)
    games = GAME.new_positions(4, 0)
    agent = moondog_agents.make(f"{path}:greedy", GAME)
    assert (agent.act_batch(games) == last_legal(None, games.action_mask())).all()
    assert list(agent.agent.weight_hashes) == [name]
    assert moondog_agents.make(f"guided:2:{path}", GAME).act_batch(games).shape == (4,)


@pytest.mark.usefixtures("unplotted_curves")
def test_it_is_trained_on_and_resumed_once_its_file_has_gone(tmp_path):
    onnx.save(by_hand(), path := tmp_path / "mine.onnx")
    moondog_agents.selfplay(GAME, tmp_path / "run", init=path, **TINY_SELF_PLAY | {"steps": 128})
    path.unlink()
    result = moondog_agents.selfplay(GAME, tmp_path / "run", resume=True, steps=256)
    logits, values = Network.load(tmp_path / "run" / "policy.safetensors", GAME)(SEEN)
    assert 0 < np.abs(logits - np.arange(ACTIONS)).max() < 1
    assert values.shape == (4, 2)
    np.testing.assert_array_equal(Network.from_torch(result.model, GAME)(SEEN)[0], logits)


def test_an_operator_that_cannot_be_trained_on_is_named_and_still_plays(tmp_path):
    onnx.save(by_hand(last="Atan"), path := tmp_path / "mine.onnx")
    assert Network.from_onnx(path, GAME)(SEEN)[1][:, 0] == pytest.approx(np.arctan(SEEN.sum(1) / 100))
    with pytest.raises(ValueError, match="uses 'Atan' cannot be trained on"):
        moondog_agents.selfplay(GAME, tmp_path / "run", init=path, **TINY_SELF_PLAY)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "not an ONNX model"),
        (by_hand().SerializeToString()[:-99], "damaged"),
        (by_hand(rows=1), r"shape \[1, 1109\].*dynamic first axis"),
        (by_hand(size=7), f"takes 7 features, and an observation has {SIZE}"),
        (by_hand(kind=TensorProto.DOUBLE), "one input, the observations in float32"),
        (by_hand(outputs=["policy"]), "two outputs"),
        (by_hand(outputs=["value", "policy"]), "logits of shape"),
        (by_hand(last="Nothing"), "ONNX Runtime refuses it"),
        (by_hand(last="EPContext", domain="com.microsoft"), "'com.microsoft.EPContext', which is not one of ONNX's"),
        (by_hand(last="Atanh"), "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_network_is_refused_by_name(data, message, tmp_path, capfd):
    (path := tmp_path / "odd.onnx").write_bytes(data if isinstance(data, bytes) else data.SerializeToString())
    with pytest.raises(ValueError, match=rf"odd\.onnx does not hold a network for space_dogsbody-v1: .*{message}"):
        moondog_agents.make(path, GAME)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("place", ["initializer", "branch"])
def test_neither_kind_of_file_may_take_weights_from_another_file(place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = by_hand()
    onnx.save(model, "mine.onnx", save_as_external_data=True, location="weights.data")
    if place == "branch":
        weights = model.graph.initializer[0]
        constant = helper.make_node("Constant", [], ["inner"], value=weights)
        branch = helper.make_graph([constant], "branch", [], [helper.make_empty_tensor_value_info("inner")])
        model = by_hand()
        model.graph.node.append(helper.make_node("If", ["b"], ["unused"], then_branch=branch, else_branch=branch))
        (tmp_path / "mine.onnx").write_bytes(model.SerializeToString())
    tensors = {"onnx": np.frombuffer(model.SerializeToString(), np.uint8), "temperature": np.array(1.0)}
    tensor_files.save(tmp_path / "mine.safetensors", "policy", GAME, tensors, {})
    for name in ("mine.onnx", "mine.safetensors"):
        with pytest.raises(ValueError, match=r"weights in another file.*external_data=False"):
            Network.load(name, GAME)


def test_an_exported_file_remembers_its_game_and_its_packs(tmp_path):
    network = Network.load("ppo", GAME)
    network.to_onnx(path := tmp_path / "ppo.onnx")
    onnx.checker.check_model(path)
    assert Network.from_onnx(path, GAME).training_packs == network.training_packs != frozenset()
    with pytest.raises(ValueError, match="it is for 'space_dogsbody-v1'"):
        Network.from_onnx(path, "shackleton_base")
    with pytest.raises(ValueError, match="use to_onnx"):
        network.save(path)
