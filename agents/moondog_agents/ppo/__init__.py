"""PPO: training with MaskablePPO, and trained networks that run on NumPy alone."""

import os

from moondog.engine.game import Game
from moondog.extras import needs_extra
from moondog_agents.ppo.report import TrainingResult
from moondog_agents.ppo.settings import Settings

__all__ = ["Settings", "train"]


def train(
    game: Game,
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    resume: bool = False,
    progress: bool = False,
) -> TrainingResult:
    """Trains a policy, and leaves it in the folder `out` with its learning curve and results."""
    with needs_extra("train", "training"):
        from moondog_agents.ppo import training

    return training.train(game, out, settings, resume, progress)
