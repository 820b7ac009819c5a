"""The single-file trainers in examples/."""

import runpy

import pytest
import torch

import moondog
import moondog_agents
from benchmarks.pig import EXAMPLES, policy, solved


def run_example(name, line, monkeypatch):
    monkeypatch.setattr("sys.argv", [name, *line.split()])
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ppo", "alphazero"])
def test_it_runs_at_a_larger_table_and_leaves_a_policy(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example(name, "shackleton_base --players 3 --steps 600", monkeypatch)
    (path,) = (tmp_path / "runs").iterdir()
    assert moondog_agents.Network.load(path, moondog.load("shackleton_base", players=3)).seats == 3


@pytest.mark.slow
@pytest.mark.parametrize(("name", "steps"), [("ppo", 600_000), ("alphazero", 500_000)])
def test_it_learns_pig_from_nothing(name, steps, pig, tmp_path, monkeypatch):
    run_example(name, f"pig --steps {steps} --out {tmp_path / 'pig.safetensors'}", monkeypatch)
    result = moondog_agents.match(pig, [f"{tmp_path / 'pig.safetensors'}:greedy", policy(solved()[1])], 4000)
    assert result.agents[0].win_rate > 0.3  # random play wins under 10%


def test_ppos_advantages_are_those_of_the_seat_that_moved():
    """Seat 1 moves, then seat 2 wins. Every value is 0, so the advantages are the payoffs, standardised."""
    example = runpy.run_path(str(EXAMPLES / "ppo.py"))
    zeros = torch.zeros(2, 1, 3)
    rewards, dones = torch.tensor([[[0, 0, 0]], [[-0.5, -0.5, 1]]]), torch.tensor([[False], [True]])
    rollout = example["Transition"](zeros, zeros, torch.tensor([[1], [2]]), zeros, zeros, zeros, rewards, dones)
    last_step = moondog.BatchStep(None, None, torch.tensor([0]), None, None, None)
    config = example["Config"](gae_lambda=0.5)
    samples = example["with_advantages"](lambda _: (None, torch.ones(1, 3)), rollout, last_step, config)
    assert samples.returns.tolist() == [[-0.25, 0.5, -0.25], [1, -0.5, -0.5]]
    assert samples.advantages.tolist() == pytest.approx([-(0.5**0.5), 0.5**0.5])
