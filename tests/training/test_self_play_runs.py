"""Whole runs of self-play: their files, resuming them, and what they start from."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import moondog
import moondog_agents
from moondog_agents import Network
from moondog_agents.training.runs import POLICY, Run
from moondog_agents.training.self_play.learner import SelfPlayLearner
from moondog_agents.training.settings import SelfPlaySettings
from tests.support.devices import NEEDS_A_GPU
from tests.support.games import load
from tests.training.modules import TwoHeads
from tests.training.tiny import TINY, TINY_SELF_PLAY

pytestmark = pytest.mark.usefixtures("unplotted_curves")

GAME = load("space_dogsbody-v1", max_rounds=5)
SEEN = GAME.new_positions(8, 0).observe()
FLAGS = "--max-rounds 5 --envs 8 --rollout 8 --layers 8 --evaluations 1 --curve-games 2 --final-games 2"


def selfplay(out, game=GAME, **changes):
    return moondog_agents.selfplay(game, out, **(TINY_SELF_PLAY | changes))


def outputs(folder, game=GAME):
    return Network.load(folder / POLICY, game)(SEEN)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_A_GPU)])
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_one_network_trains_at_every_table_against_every_kind_of_rival(tmp_path, device, precision):
    Network.from_torch(TwoHeads(), GAME).save(rival := tmp_path / "rival.safetensors")
    league = {"opponents": ["self", "past", "heuristic:miner", "mcts:2", rival, f"{rival}:greedy"], "envs": 36}
    tables = {"player_counts": [2, 3, 4], "variants": ["", "market"], "device": device, "precision": precision}
    result = selfplay(tmp_path / "run", **league, **tables)
    assert (result.steps, [each.opponent for each in result.standings]) == (576, ["random-v0", "heuristic-v1"])
    left = {"checkpoint.safetensors", POLICY, "results.json", "curve.png", "tensorboard"}
    assert left <= {each.name for each in (tmp_path / "run").iterdir()}
    for players in (2, 3, 4):
        assert outputs(tmp_path / "run", GAME.with_options(players=players))[1].shape == (8, players)


def test_the_same_seed_gives_the_same_policy_and_leaves_torchs_generator_alone(tmp_path):
    before = torch.get_rng_state()
    for folder, seed in ("a", 1), ("b", 1), ("c", 2):
        selfplay(tmp_path / folder, seed=seed, device="cpu")
    first, second, third = (outputs(tmp_path / folder)[0] for folder in "abc")
    assert (first == second).all()
    assert (first != third).any()
    assert (torch.get_rng_state() == before).all()


@pytest.mark.parametrize("start", ["new", "init", "model"])
def test_an_interrupted_run_goes_on_from_all_that_it_had(tmp_path, monkeypatch, start):
    Network.from_torch(module := TwoHeads(), GAME).save(origin := tmp_path / "origin.safetensors")
    given, update, seen = (
        {"init": {"init": origin}, "model": {"model": module}}.get(start, {}),
        SelfPlayLearner.update,
        [],
    )

    def interrupted(learner, progress):
        if progress == 0.75 and len(seen.append(learner.tensors()) or seen) == 1:
            raise KeyboardInterrupt
        return update(learner, progress)

    monkeypatch.setattr(SelfPlayLearner, "update", interrupted)
    with pytest.raises(KeyboardInterrupt):
        selfplay(tmp_path / "run", **given)
    origin.unlink()
    result = moondog_agents.selfplay(GAME, tmp_path / "run", resume=True, model=given.get("model"))
    assert [point.steps for point in result.curve] == [256, 512]
    assert {"optimizer.0", "snapshot.0"} <= {name.partition("/")[0] for name in seen[0]}
    np.testing.assert_equal(seen[1], seen[0])


@pytest.mark.parametrize("seats", [1, 4])
def test_a_run_starts_from_the_weights_given_and_trains_a_copy(tmp_path, seats):
    network = Network.from_torch(module := TwoHeads(seats), GAME)
    network.save(path := tmp_path / "origin.safetensors")
    for folder, start in ("a", {"init": path}), ("b", {"model": module}):
        selfplay(tmp_path / folder, learning_rate=0, **start)
        np.testing.assert_allclose(outputs(tmp_path / folder)[0], network(SEEN)[0], atol=2e-3)
        np.testing.assert_allclose(outputs(tmp_path / folder)[1][:, :seats], network(SEEN)[1], atol=2e-3)
    selfplay(tmp_path / "c", model=module)
    assert np.abs(outputs(tmp_path / "c")[0] - network(SEEN)[0]).max() > 2e-3
    assert (Network.from_torch(module, GAME)(SEEN)[0] == network(SEEN)[0]).all()


def test_a_temperature_sharpens_the_stored_policy_but_not_a_run_that_starts_from_it(tmp_path):
    logits, values = Network.from_torch(module := TwoHeads(), GAME)(SEEN)
    selfplay(tmp_path / "cold", model=module, learning_rate=0, temperature=0.25)
    selfplay(tmp_path / "cool", init=tmp_path / "cold" / POLICY, learning_rate=0, temperature=0.5)
    selfplay(tmp_path / "warm", init=tmp_path / "cool" / POLICY, learning_rate=0)
    for folder, factor in ("cold", 4), ("cool", 2), ("warm", 1):
        np.testing.assert_allclose(outputs(tmp_path / folder)[0] / factor, logits, atol=2e-3)
        np.testing.assert_allclose(outputs(tmp_path / folder)[1], values, atol=2e-3)


def test_a_released_policy_can_be_trained_on_in_every_seat(tmp_path):
    old = load("space_dogsbody-v0", max_rounds=5)
    result = selfplay(tmp_path, old, init="ppo", learning_rate=0)
    seen = old.new_positions(8, 0).observe()
    (logits, values), (expected, own) = (Network.load(each, old)(seen) for each in (tmp_path / POLICY, "ppo"))
    np.testing.assert_allclose(logits, expected, atol=0.05)
    np.testing.assert_allclose(values, own * [1, -1], atol=0.02)
    assert result.settings["imitation"] == 0


def test_a_run_is_resumed_only_by_its_own_trainer_and_model(tmp_path):
    selfplay(tmp_path / "own", model=TwoHeads())
    with pytest.raises(ValueError, match="a model of your own, so give that again"):
        selfplay(tmp_path / "own", resume=True)
    with pytest.raises(ValueError, match="began with another model"):
        selfplay(tmp_path / "own", resume=True, model=TwoHeads(3))
    with pytest.raises(ValueError, match="one of `moondog selfplay`"):
        moondog_agents.train(GAME, tmp_path / "own", TINY, resume=True)
    (tmp_path / "old").mkdir()
    shutil.copy(Path(__file__).with_name("format-1.checkpoint"), tmp_path / "old" / "checkpoint.safetensors")
    with pytest.raises(ValueError, match="one of `moondog train`"):
        selfplay(tmp_path / "old", moondog.load("space_dogsbody-v0"), resume=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rolout": 8}, "rollout"),
        ({"variants": ["markt=true"]}, "option in a variant 'markt'"),
        ({"variants": ["market=perhaps"]}, "true"),
        ({"variants": ["max_rounds=many"]}, "max_rounds"),
        ({"variants": ["content=absent.toml"]}, "absent.toml"),
        ({"opponents": ["nobody"]}, "unknown agent"),
        ({"architecture": "resnet"}, "entity"),
        ({"model": TwoHeads().requires_grad_(False)}, "no weights to train"),
        ({"temperature": 0}, "temperature must be a number from 0.01 to 1"),
        ({"init": "absent.safetensors"}, "no such file"),
        ({"init": "ppo", "model": TwoHeads()}, "not both"),
        ({"model": torch.nn.Identity()}, "two tensors"),
        ({"envs": 3, "player_counts": [2, 3], "variants": ["", "market"]}, "envs must be at least 4"),
        ({"device": "abacus"}, "no device"),
        ({"envs": 65536, "rollout": 4096}, "would need"),
    ],
)
def test_a_mistake_is_named_before_any_file_is_left(tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        selfplay(tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()


def test_the_command_reads_a_file_then_its_flags_and_resumes(moondog_command):
    Path("mine.toml").write_text('minutes = 9\nshare = 0.5\nseed = 4\nvariants = ["", "market=true"]')
    printed = moondog_command(f"selfplay space_dogsbody-v1 {FLAGS} --settings mine.toml --steps 64 --seed 5 --out run")
    assert "The policy is run/policy.safetensors" in printed
    moondog_command("selfplay space_dogsbody-v1 --out run --resume --steps 128 --json run.json")
    result = json.loads(Path("run.json").read_text())
    assert (result["steps"], *map(result["settings"].get, ("minutes", "share", "seed"))) == (128, None, 0.5, 5)
    assert Run.load(Path("run"), GAME, SelfPlaySettings)[0].steps == 128
    assert "already holds a run" in moondog_command(f"selfplay space_dogsbody-v1 {FLAGS} --out run", status=2)
