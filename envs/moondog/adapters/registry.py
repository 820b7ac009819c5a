"""Registers every game with Gymnasium and PettingZoo, and makes the environments that need an extra."""

from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

from moondog import catalogue
from moondog.adapters.learners import Learners
from moondog.engine.game import Game
from moondog.extras import needs_extra

if TYPE_CHECKING:
    from moondog.adapters.sb3 import LearnerVecEnv


def register() -> None:
    for name, versions in catalogue.GAMES.items():
        for version in range(len(versions)):
            arguments = {"game": f"{name}-v{version}"}
            pettingzoo.register("aec", f"moondog/{name}-v{version}", "moondog.adapters.aec:env", kwargs=arguments)
            gymnasium.register(
                f"moondog/{name.title().replace('_', '')}-v{version}",
                entry_point="moondog.adapters.single:LearnerEnv",
                vector_entry_point="moondog.adapters.vector:LearnerVectorEnv",
                kwargs=arguments,
            )


def sb3_vec_env(
    game: Game | str,
    num_envs: int = 1,
    opponents: Any = "random",
    seed: int | None = None,
    seat: int | None = None,
    on_illegal: str = "forfeit",
    render_mode: str | None = None,
    on_truncation: str = "truncate",
    max_episode_steps: int | None = None,
    **options: Any,
) -> "LearnerVecEnv":
    """A stable-baselines3 VecEnv with one learner in each game."""
    with needs_extra("train", "moondog.sb3_vec_env"):
        from moondog.adapters.sb3 import LearnerVecEnv

    game = catalogue.resolve(game, options)
    learners = Learners(game, num_envs, opponents, seat, on_illegal, on_truncation, max_episode_steps)
    return LearnerVecEnv(learners, seed, render_mode)
