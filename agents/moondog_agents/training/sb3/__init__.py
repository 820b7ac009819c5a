"""`train`: the stable-baselines3 baseline, MaskablePPO in one seat of each game.

That is PPO (Schulman and others, 2017) with illegal actions masked out (Huang and Ontañón, 2020). To read the trainer,
begin with `learner`. `environment` has the games, `opponents` the learner's own copies, `imitation` the warm start,
`schedule` the coefficients and `model` the network. `training.loop` evaluates and saves.
"""

import os

from moondog import Game
from moondog.extras import needs_extra
from moondog_agents.training import launch
from moondog_agents.training.report import Callback, TrainingResult
from moondog_agents.training.settings import Settings

__all__ = ["Settings", "train"]


def train(
    game: Game,
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    callback: Callback | None = None,
    resume: bool = False,
    progress: bool = False,
) -> TrainingResult:
    """Trains a policy with MaskablePPO, and leaves it in the folder `out` with its learning curve and results.

    Args:
        game: A loaded game.
        out: The run's folder. It gets `policy.safetensors`, a checkpoint, `results.json` and the learning curve.
        settings: None means the defaults, or those of the run that is resumed.
        callback: It is called with the metrics after each update, as in `selfplay`.
        resume: Whether to go on with the run in `out`. A finished run whose limit is not raised gives its results.
        progress: Whether to show a progress bar on a terminal.

    Returns:
        The learning curve, and how the final policy fared against the baselines.

    Raises:
        ValueError: A setting is wrong, `out` holds another run, or a resumed run's settings, packs or agents differ.
        ImportError: The `train` extra is missing.
    """
    with needs_extra("train", "training"):
        from moondog_agents.training import loop
        from moondog_agents.training.sb3 import learner

    launch.refuse_several("train")
    return loop.train(game, out, Settings, settings, learner.begin, callback, resume, progress)
