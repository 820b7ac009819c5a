"""Pig, where the truth is known: python -m benchmarks.pig

Self-play, or with --example one of the files in examples/, is measured against the exact optimal player. With
--exploit, a learned best response is measured against the exact one.

The optimum comes from value iteration, as in Neller and Presser, "Optimal Play of the Dice Game Pig" (2004).
"""

import argparse
import runpy
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
from numpy.typing import NDArray

import moondog
import moondog_agents
from benchmarks.records import RESULTS, SEED, keep, processor
from moondog.agents import Policy

GOAL = 100
GAMES = 100_000
EXAMPLES = Path(__file__).parents[1] / "examples"


def solved() -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The mover's chance of winning, and whether to hold, by own bank, rival's bank and turn total."""
    wins = np.ones((GOAL, GOAL, GOAL + 6))
    holds = np.ones((GOAL, GOAL, GOAL + 1), bool)
    own = np.arange(GOAL)
    change = 1.0
    while change > 1e-9:
        theirs = wins[:, :, 0].T.copy()  # the rival's chance, by the mover's bank and then the rival's
        for total in reversed(range(GOAL)):
            going = own[: GOAL - total]
            roll = (1 - theirs[going] + wins[going, :, total + 2 : total + 7].sum(axis=2)) / 6
            hold = (1 - theirs[going + total]) * (total > 0)
            wins[going, :, total] = np.maximum(roll, hold)
            holds[going, :, total] = hold > roll
        change = np.abs(wins[:, :, 0].T - theirs).max()
    return wins, holds


def best_response(holds: NDArray[np.bool_]) -> float:
    """The most that can be won against a player who holds just where `holds` says, seats alternating."""
    # The responder's chance, by the mover's bank, the other's bank and the turn total: as the mover, and as the other.
    moving = np.ones((GOAL, GOAL, GOAL + 6))
    waiting = np.zeros((GOAL, GOAL, GOAL + 6))
    own = np.arange(GOAL)
    change = 1.0
    while change > 1e-9:
        before = moving[:, :, 0].copy(), waiting[:, :, 0].copy()
        for wins, passed in (moving, before[1].T), (waiting, before[0].T):
            for total in reversed(range(GOAL)):
                going = own[: GOAL - total]
                roll = (passed[going] + wins[going, :, total + 2 : total + 7].sum(axis=2)) / 6
                hold = passed[going + total] if total else roll
                chosen = np.maximum(roll, hold) if wins is moving else np.where(holds[going, :, total], hold, roll)
                wins[going, :, total] = chosen
        change = max(np.abs(moving[:, :, 0] - before[0]).max(), np.abs(waiting[:, :, 0] - before[1]).max())
    return float(moving[0, 0, 0] + waiting[0, 0, 0]) / 2


def holding_at_20() -> NDArray[np.bool_]:
    """It also holds when that wins."""
    own, _, total = np.indices((GOAL, GOAL, GOAL + 1))
    holds: NDArray[np.bool_] = (total >= 20) | (own + total >= GOAL)
    return holds


def policy(holds: NDArray[np.bool_]) -> Policy:
    return lambda observations, masks: holds[tuple(np.rint(GOAL * observations[:, :3]).astype(int).T)].astype(int)


def exploit(minutes: float, threads: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        given: Any = {"minutes": minutes, "threads": threads, "games": GAMES, "seed": SEED, "progress": True}
        result = moondog_agents.exploit("pig", policy(holding_at_20()), folder, **given)
    exact = best_response(holding_at_20())
    keep(RESULTS / "pig-exploit.json", result.to_dict() | {"target": "hold at 20", "exact": exact})
    print(f"{result}\nThe exact best response wins {exact:.2%}.")


def example(name: str, threads: int) -> None:
    """Runs an example as a user would, with its defaults, and plays the policy that it saves."""
    torch.set_num_threads(threads)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "policy.safetensors")
        began = time.monotonic()
        with mock.patch("sys.argv", [name, "pig", "--out", str(path)]):
            runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        seconds = time.monotonic() - began
        result = moondog_agents.match("pig", {name: path, "optimal": policy(solved()[1])}, GAMES, SEED)
    keep(RESULTS / f"pig-{name}.json", result.to_dict() | {"seconds": seconds, "processor": processor()})
    print(f"{name}.py took {seconds:.0f} s\n{result}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--exploit", action="store_true", help="the player who holds at 20")
    parser.add_argument("--example", choices=["ppo", "alphazero"], help="train with this, for its default steps")
    budget = vars(parser.parse_args())
    moondog.register(runpy.run_path(str(EXAMPLES / "pig" / "moondog_pig.py"))["PIG"])
    if name := budget.pop("example"):
        example(name, budget["threads"])
        return
    if budget.pop("exploit"):
        exploit(**budget)
        return
    with tempfile.TemporaryDirectory() as folder:
        run = moondog_agents.selfplay("pig", folder, **budget, progress=True)
        agents = {"selfplay": Path(folder, "policy.safetensors"), "optimal": policy(solved()[1])}
        result = moondog_agents.match("pig", agents, GAMES, SEED)
    keep(RESULTS / "pig.json", result.to_dict() | {"settings": run.settings, "steps": run.steps})
    print(f"{run.steps:,} steps in {run.seconds:.0f} s\n{result}")


if __name__ == "__main__":
    main()
