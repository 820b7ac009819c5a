"""Each migration, on files that a release wrote. Never rewrite those files."""

import copy
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import moondog_agents
from moondog import load
from moondog_agents import ExploitResult, Network, Scorecard, TrainingResult, migrations
from moondog_agents.networks import tensor_files
from moondog_agents.networks.onnx_module import OnnxModule
from moondog_agents.networks.samples import from_all_stages
from moondog_agents.training.runs import CHECKPOINT, POLICY
from tests.training.modules import GAME, Everything, TwoHeads
from tests.training.tiny import RELEASED_RUN

TESTS = Path(__file__).parent
# The checkpoint of `selfplay` after 64 steps from "origin.safetensors", which was a copy of the policy in RELEASED_RUN.
BEGUN_FROM_A_FILE = TESTS / "training/format-1-init.checkpoint"
FORMAT_2 = TESTS / "training/format-2.safetensors"
# The checkpoint of `selfplay` after 128 steps with pull, veto and vetoed, against a network that had no file.
WITH_AIDS = TESTS / "training/format-1-aids.checkpoint"
RELEASED_PACKS = ["generated:1000000", "generated:1000001", "generated:7"]


def hashes_of(packs):
    return sorted(load("space_dogsbody-v1", content=pack).content_hash for pack in packs)


def holds(migrated, stored):
    """Whether every stored value is still there, at any depth."""
    if isinstance(stored, dict):
        return all(key in migrated and holds(migrated[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(migrated) == len(stored) and all(map(holds, migrated, stored))
    return migrated == stored


@pytest.mark.parametrize(
    ("migrate", "file", "added"),
    [
        (migrations.training_result, "training/format-1-results.json", {"weights": None, "training_packs": None}),
        (migrations.training_result, "training/release-0.1.0/results.json", {"variant_hashes": None, "agents": None}),
        (migrations.exploit_result, "scorecards/format-1-exploit.json", {"target_fallbacks": 0}),
        (migrations.scorecard, "scorecards/format-1.json", {"left_out": {}}),
    ],
)
def test_a_result_gains_what_it_lacks_loses_nothing_and_is_migrated_only_once(migrate, file, added):
    stored = json.loads((TESTS / file).read_text())
    given = copy.deepcopy(stored)
    migrated = migrate(given)
    assert given == stored
    assert stored.keys().isdisjoint(added)
    assert holds(migrated, stored | added)
    assert migrate(migrated) == migrated


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        (TrainingResult, "training/format-1-results.json"),
        (TrainingResult, "training/release-0.1.0/results.json"),
        (ExploitResult, "scorecards/format-1-exploit.json"),
    ],
)
def test_an_old_result_opens_whole_and_prints(kind, file):
    stored = json.loads((TESTS / file).read_text())
    result = kind.from_dict(stored)
    assert holds(result.to_dict(), stored)
    assert stored["game"] in str(result)


def test_outright_wins_that_were_not_recorded_are_unknown():
    result = TrainingResult.from_dict(json.loads((TESTS / "training/format-1-results.json").read_text()))
    standings = [*result.standings, *result.curve[0].standings]
    assert {(standing.outright_win_rate, standing.outright_win_rate_interval) for standing in standings} == {
        (None, None)
    }
    assert str(result).splitlines()[2].split()[3:5] == ["-", "-"]


def test_an_old_scorecard_leaves_no_track_out():
    assert Scorecard.load(TESTS / "scorecards/format-1.json").left_out == {}


def test_a_policy_of_format_1_computes_its_layers():
    game = load("space_dogsbody-v0")
    path = game.definition.part("policy")
    tensors, metadata = tensor_files.load(path, "policy", game)
    assert metadata["format"] == "1"
    observations = game.new_positions(4, 0).observe()
    outputs = observations[:, tensors["inputs"]] @ tensors["weights.0"] + tensors["biases.0"]
    for depth in range(1, len(tensors) // 2):
        outputs = np.maximum(outputs, 0) @ tensors[f"weights.{depth}"] + tensors[f"biases.{depth}"]
    assert np.hstack(Network.load(path, game)(observations)) == pytest.approx(outputs, abs=1e-4)

    tensors, metadata = migrations.policy(tensors, metadata, game.observation_size)
    assert migrations.policy(tensors, metadata, game.observation_size) == (tensors, metadata)


def test_a_policy_of_format_2_computes_every_operation_as_its_module_does_and_trains_on():
    """It was stored from `Everything` with a temperature of a half."""
    tensors, _ = tensor_files.load(FORMAT_2, "policy", GAME)
    module = Everything().eval()
    module.load_state_dict({name.partition(".")[2]: torch.tensor(tensor) for name, tensor in tensors.items()})
    network = Network.load(FORMAT_2, GAME)
    rebuilt = OnnxModule(network.graph)
    for rows in (1, 7, 128):  # one row made the released interpreter fail
        seen = from_all_stages(GAME)[-rows:]
        logits, values = module(torch.tensor(seen))
        np.testing.assert_allclose(network(seen)[0], 2 * logits.detach(), atol=1e-5)
        np.testing.assert_allclose(network.with_temperature(1)(seen)[0], logits.detach(), atol=1e-5)
        np.testing.assert_allclose(network(seen)[1], values.detach().view(rows, 1), atol=1e-5)
        torch.testing.assert_close(rebuilt(torch.tensor(seen))[0], logits)
    assert sum(map(torch.numel, rebuilt.parameters())) == sum(map(torch.numel, module.parameters()))


@pytest.mark.parametrize("graph", [[], 7, [["x", "eval", ["1"], {}]], [["output", "output", ["%absent", 1], {}]]])
def test_a_policy_of_format_2_whose_steps_make_no_network_is_refused(graph, tmp_path):
    tensor_files.save(path := tmp_path / "odd.safetensors", "policy", GAME, {}, {"graph": graph, "format": 2})
    with pytest.raises(ValueError, match=r"odd\.safetensors does not hold a network"):
        Network.load(path, GAME)


def test_a_run_with_the_old_names_of_the_aids_and_an_unsaved_rival_goes_on_from_its_weights(tmp_path):
    game = load("space_dogsbody-v1", max_rounds=4)
    stored, _ = tensor_files.load(WITH_AIDS, "checkpoint", game)
    shutil.copy(WITH_AIDS, tmp_path / CHECKPOINT)
    agents = {"mine": Network.from_torch(TwoHeads(), game)}
    result = moondog_agents.selfplay(game, tmp_path, agents=agents, resume=True)
    expected = {"architecture": "mlp", "imitation_coef": 0.02, "heuristic_penalty": 0.2, "temperature": 0.25}
    assert expected.items() <= result.settings.items()
    np.testing.assert_array_equal(result.model.entry.weight.detach(), stored["policy/entry.weight"])
    assert moondog_agents.selfplay(game, tmp_path, agents=agents, resume=True, steps=192).steps == 192
    assert result.agents["mine"]["weights"] == agents["mine"].weight_hashes


def test_a_policy_gains_the_packs_that_its_trainer_used():
    game = load("space_dogsbody-v1")
    _, stored = tensor_files.load(RELEASED_RUN / POLICY, "policy", game)
    migrated = migrations.policy_packs(stored, game)
    assert "training_packs" not in stored
    assert migrated == stored | {"training_packs": json.dumps(hashes_of(RELEASED_PACKS))}
    assert migrations.policy_packs(migrated, game) == migrated


def test_a_checkpoint_from_before_self_play_is_one_of_train():
    stored_tensors, stored = tensor_files.load(TESTS / "training/format-1.checkpoint", "checkpoint", None)
    tensors, metadata = migrations.checkpoint(stored_tensors, stored, None, pytest.fail)
    assert tensors.keys() == {*stored_tensors, "inputs/takes_roots"}
    assert not tensors["inputs/takes_roots"]
    assert (metadata["command"], metadata["sources"]) == ('"train"', "null")
    assert holds(json.loads(metadata["curve"]), json.loads(stored["curve"]))
    assert json.loads(metadata["curve"])[0]["standings"][0]["outright_win_rate"] is None
    assert migrations.checkpoint(tensors, metadata, None, pytest.fail)[1] == metadata


@pytest.mark.parametrize(("origin", "inherited"), [(RELEASED_RUN / POLICY, RELEASED_PACKS), (FORMAT_2, []), (None, [])])
def test_a_run_that_began_from_a_file_inherits_its_packs_while_it_is_there(origin, inherited, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BEGUN_FROM_A_FILE, CHECKPOINT)
    if origin:
        shutil.copy(origin, "origin.safetensors")
    result = moondog_agents.selfplay(load("space_dogsbody-v1", max_rounds=4), tmp_path, resume=True, steps=128)
    assert (result.steps, result.training_packs) == (128, hashes_of(["standard", *inherited]))


@pytest.mark.parametrize(("file", "weights"), [("format-1.jsonl", [["today's"]]), ("format-1-match.jsonl", [[]] * 3)])
def test_a_journal_keeps_any_weights_that_it_has_and_counts_no_fallbacks(file, weights):
    stored_header, *stored_units = map(json.loads, (TESTS / "arena" / file).read_text().splitlines())
    header, units = migrations.journal(stored_header, stored_units, {"weights": [["today's"]]})
    assert header == stored_header | {"weights": weights, "earlier_replays": {}, "unsaved": []}
    assert holds(units, stored_units)
    assert all(unit["fallbacks"] == [0] * len(header["agents"]) for unit in units)
    assert migrations.journal(header, units, {}) == (header, units)


def test_an_old_journal_takes_todays_hash_of_a_network_without_a_file_and_of_no_other():
    header, _ = migrations.journal({"weights": [["a"], ["b"]]}, [], {"weights": [["c"], ["d"]], "unsaved": [1]})
    assert header["weights"] == [["a"], ["d"]]
    assert migrations.journal(header, [], {"weights": [["a"], ["e"]], "unsaved": [1]})[0] == header
