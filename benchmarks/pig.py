"""Self-play on Pig, measured against the exact optimal player: python -m benchmarks.pig

The optimum comes from value iteration, as in Neller and Presser, "Optimal Play of the Dice Game Pig" (2004).
"""

import argparse
import runpy
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import moondog
import moondog_agents
from benchmarks.records import RESULTS, keep
from moondog.seats.agent import Policy

GOAL, GAMES, SEED = 100, 100_000, 1000
EXAMPLE = Path(__file__).parents[1] / "examples" / "pig" / "moondog_pig.py"


def solved() -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The mover's chance of winning, and whether to hold, by own bank, rival's bank and turn total."""
    wins, holds = np.ones((GOAL, GOAL, GOAL + 6)), np.ones((GOAL, GOAL, GOAL + 1), bool)
    own, change = np.arange(GOAL), 1.0
    while change > 1e-9:
        theirs = wins[:, :, 0].T.copy()  # the rival's chance, by the mover's bank and then the rival's
        for total in reversed(range(GOAL)):
            going = own[: GOAL - total]
            roll = (1 - theirs[going] + wins[going, :, total + 2 : total + 7].sum(axis=2)) / 6
            hold = (1 - theirs[going + total]) * (total > 0)
            wins[going, :, total], holds[going, :, total] = np.maximum(roll, hold), hold > roll
        change = np.abs(wins[:, :, 0].T - theirs).max()
    return wins, holds


def optimal() -> Policy:
    holds = solved()[1]
    return lambda observations, masks: holds[tuple(np.rint(GOAL * observations[:, :3]).astype(int).T)].astype(int)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    moondog.register(runpy.run_path(str(EXAMPLE))["PIG"])
    with tempfile.TemporaryDirectory() as folder:
        run = moondog_agents.selfplay("pig", folder, **vars(arguments), progress=True)
        agents = {"selfplay": Path(folder, "policy.safetensors"), "optimal": optimal()}
        result = moondog_agents.match("pig", agents, GAMES, SEED)
    keep(RESULTS / "pig.json", result.to_dict() | {"records": [], "settings": run.settings, "steps": run.steps})
    print(f"{run.steps:,} steps in {run.seconds:.0f} s\n{result}")


if __name__ == "__main__":
    main()
