"""A stable-baselines3 VecEnv, for MaskablePPO. The opponents play inside it."""

import time
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from moondog.adapters import rendering
from moondog.adapters.learners import Learners, Outcome
from moondog.adapters.spaces import observation_box
from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.positions import as_actions


class LearnerVecEnv(VecEnv):
    """Each ended game's info also has `is_success`, `scores` by seat, and the learner's `seat`."""

    def __init__(
        self,
        game: Game,
        num_envs: int,
        opponents: Any,
        seed: int | None,
        seat: int | None,
        on_illegal: str,
        render_mode: str | None = None,
    ) -> None:
        self.game = game
        self.render_mode = rendering.check_mode(render_mode, ["rgb_array"])
        self.learners = Learners(game, num_envs, opponents, seat, on_illegal)
        self._rows = self.learners.games.all
        super().__init__(len(self._rows), observation_box(game), spaces.Discrete(game.num_actions))
        self.metadata = rendering.metadata(["rgb_array"])
        self._masks: NDArray[np.bool_] | None = None
        self._returns = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._began = time.time()
        if seed is not None:
            self.seed(seed)

    def seed(self, seed: int | None = None) -> list[int | None]:
        """At the next reset, game `i` is dealt from `seed + i`."""
        return list(super().seed(checks.seed(seed)))

    def reset(self) -> NDArray[np.float32]:
        self.learners.reset(self._rows, self._seeds)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return self._look()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = as_actions(actions, self.num_envs)

    def step_wait(self) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        outcome = self.learners.step(self._rows, self._actions)
        self._returns += outcome.rewards
        self._lengths += 1
        ended = outcome.terminated | outcome.truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if ended.any():
            rows = self._rows[ended]
            for row, observation in zip(rows.tolist(), self.learners.view(rows)[0], strict=True):
                infos[row] = self._ending(row, observation, outcome)
            self._returns[rows] = self._lengths[rows] = 0
            self.learners.reset(rows)
        return self._look(), outcome.rewards.astype(np.float32), ended, infos

    def _ending(self, row: int, observation: NDArray[np.float32], outcome: Outcome) -> dict[str, Any]:
        end, seat = self.learners.state(row), int(self.learners.seats[row])
        return {
            "terminal_observation": observation,
            "TimeLimit.truncated": bool(outcome.truncated[row]),
            "episode": {"r": float(self._returns[row]), "l": int(self._lengths[row]), "t": time.time() - self._began},
            "illegal_action": bool(outcome.forfeited[row]),
            "is_success": bool(end.returns()[seat] > 0),
            "scores": end.scores(),
            "seat": seat,
        }

    def _look(self) -> NDArray[np.float32]:
        observations, self._masks = self.learners.view(self._rows)
        return observations

    def action_masks(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise ResetNeeded("call reset() on the environment first")
        return self._masks.copy()

    def get_images(self) -> list[Any]:
        return self.learners.render(self.render_mode)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(checks.not_one_of("method", method_name, ["action_masks"]))
        masks = self.action_masks()
        return [masks[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name!r}: there is no environment object for each game")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        # The episode statistics are Monitor's, and SB3's evaluation asks this before it trusts them.
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""
