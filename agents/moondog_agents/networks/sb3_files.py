"""The files that stable-baselines3 saves: a model, and the statistics of its VecNormalize."""

import pickle
from pathlib import Path
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from moondog_agents.networks.generators import own_random_generators


def split(files: str) -> tuple[str, str]:
    """`MODEL` or `MODEL:STATISTICS`, where either path may hold a colon of its own."""
    for end in (len(files), *(index for index, char in enumerate(files) if char == ":")):
        if Path(files[:end]).is_file() or Path(f"{files[:end]}.zip").is_file():
            return files[:end], files[end + 1 :]
    raise ValueError(f"sb3:{files}: no such file")


def load_model(path: str) -> MaskablePPO:
    # With its stored seed, loading would reseed every GPU; with its buffer's size, it would allocate a rollout.
    unused: dict[str, Any] = {"seed": None, "n_envs": 1}
    try:
        with own_random_generators():
            return MaskablePPO.load(path, device="cpu", **unused)
    except (AssertionError, AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
        other = "for another algorithm, load the model yourself and give that as the agent"
        raise ValueError(f"sb3:{path} is not a saved MaskablePPO model ({error}); {other}") from None


def load_statistics(path: str) -> VecNormalize:
    try:
        statistics = pickle.loads(Path(path).read_bytes())
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        raise ValueError(f"{path} cannot be read as a saved VecNormalize: {error}") from None
    if not isinstance(statistics, VecNormalize):
        raise ValueError(f"{path} is not a saved VecNormalize")
    return statistics
