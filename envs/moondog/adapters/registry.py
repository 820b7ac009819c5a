"""Registers every game with Gymnasium and PettingZoo, and makes the environments that need an extra."""

import importlib.util
import os
from typing import TYPE_CHECKING, Any

from moondog.engine import catalogue
from moondog.engine.definition import Definition
from moondog.engine.game import Game
from moondog.extras import needs_extra

if TYPE_CHECKING:
    from moondog.adapters.aec import TableEnv
    from moondog.adapters.sb3 import LearnerVecEnv


def register(definition: Definition[Any, Any, Any] | str | os.PathLike[str]) -> Definition[Any, Any, Any]:
    """Makes a game that is not installed known to `load`, the adapters and the agents, and returns its definition.

    Args:
        definition: A `kit.Definition`, or the path of a Python file that registers or defines one. The file is run.

    Raises:
        ValueError: It is neither, or another game of its name and version is installed.
        RuleError: The file raises an exception.
    """
    if isinstance(definition, str | os.PathLike):
        definition = catalogue.add_file(definition)
    else:
        catalogue.add(definition)
    _announce(definition.name, definition.version)
    return definition


def _announce(name: str, version: int) -> None:
    if not all(map(importlib.util.find_spec, ("gymnasium", "pettingzoo"))):
        return  # a GPU's image often lacks them, and batches and positions need neither
    import gymnasium
    import pettingzoo

    id_in_gymnasium = f"moondog/{name.title().replace('_', '')}-v{version}"
    if id_in_gymnasium in gymnasium.registry:
        return
    arguments = {"game": f"{name}-v{version}"}
    pettingzoo.register("aec", f"moondog/{name}-v{version}", "moondog:env", kwargs=arguments)
    gymnasium.register(
        id_in_gymnasium,
        entry_point="moondog.adapters.single:LearnerEnv",
        vector_entry_point="moondog.adapters.vector:LearnerVectorEnv",
        kwargs=arguments,
    )


for _id in catalogue.ids():
    _announce(*_id)


def env(
    game: Game | str, render_mode: str | None = None, *, max_cycles: int | None = None, **options: Any
) -> "TableEnv":
    """A PettingZoo AEC environment of a game, given by name with its options or already loaded.

    Args:
        game: A loaded game, or a name that `options` apply to.
        render_mode: "ansi", "rgb_array", "human" or None.
        max_cycles: The most decisions that any one agent takes before the episode is truncated.

    Raises:
        ValueError: The game, an option or the render mode is unknown.
    """
    from moondog.adapters.aec import TableEnv

    return TableEnv(game, render_mode, max_cycles=max_cycles, **options)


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
    """Returns a stable-baselines3 `VecEnv` with one learner in each game. The opponents play inside it.

    Args:
        game: A loaded game, or a name that `options` apply to.
        num_envs: The number of games.
        opponents: An agent, or a list of agents to draw from for each seat of each game.
        seed: At the first reset, game `i` is dealt from `seed + i`.
        seat: The learner's seat. None draws it for each game.
        on_illegal: "forfeit" ends the game with a reward of -1 at a masked action, and "raise" raises `IllegalAction`.
        render_mode: "ansi", "rgb_array", "human" or None.
        on_truncation: For a game that is cut off without a result: "truncate", or "terminate" to make it worth a tie.
        max_episode_steps: It truncates an episode after so many of the learner's decisions.

    Raises:
        ValueError: An argument is unknown or out of range, or the games would not fit in memory.
        ImportError: The `train` extra is missing.
    """
    with needs_extra("train", "moondog.sb3_vec_env"):
        from moondog.adapters.learners import Learners
        from moondog.adapters.sb3 import LearnerVecEnv

    game = catalogue.load(game, **options)
    learners = Learners(game, num_envs, opponents, seat, on_illegal, on_truncation, max_episode_steps)
    return LearnerVecEnv(learners, seed, render_mode)
