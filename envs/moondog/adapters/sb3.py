"""A stable-baselines3 VecEnv, for MaskablePPO. The opponents play inside it."""

import copy
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from moondog import checks
from moondog.adapters import rendering
from moondog.adapters.learners import Learners, Outcome
from moondog.adapters.members import Members
from moondog.adapters.spaces import observation_box
from moondog.engine.devices import Integers, as_actions
from moondog.engine.positions import Positions

Info = dict[str, Any]


class LearnerVecEnv(Members, VecEnv):
    """A stable-baselines3 `VecEnv` with one learner in each game, made by `moondog.sb3_vec_env`.

    The info of a game that has ended also has the `scores` by seat, and `is_success` if the payoff is the win.
    """

    def __init__(self, learners: Learners, seed: int | None, render_mode: str | None = None) -> None:
        Members.__init__(self, learners)
        self.render_mode = rendering.check_mode(render_mode, len(self._rows))
        VecEnv.__init__(self, len(self._rows), observation_box(self.game), spaces.Discrete(self.game.num_actions))
        self.metadata = rendering.metadata(self.num_envs)
        self._returns = np.zeros(self.num_envs)
        self._began = time.time()
        if seed is not None:
            self.seed(seed)

    @property
    def positions(self) -> Positions:
        """A copy of the games, in each of which the learner decides. They hold the hidden facts too."""
        self.learners.check_dealt(self._rows)
        return copy.copy(self.learners.positions)

    @property
    def seats(self) -> Integers:
        """The learner's seat in each game, [num_envs]."""
        return self.learners.seats.copy()

    def refresh_opponents(self) -> None:
        """Replaces each opponent whose memory may span games with a `fresh` copy, as a restored run would have."""
        seated = self.learners.seated
        seated.agents = [agent if agent.isolates_games else agent.fresh() for agent in seated.agents]

    def state_dict(self) -> dict[str, NDArray[Any]]:
        """Returns a copy of the games in progress as arrays, for a checkpoint. Only this release reads them."""
        return self.learners.state_dict() | {"returns": self._returns.copy()}

    def load_state_dict(self, arrays: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        """Goes on from what `state_dict` gave, in place of a `reset`, and returns the observations.

        The environment must have been made with the same opponents.

        Raises:
            ValueError: The games are of another kind, number or release. Nothing has changed.
        """
        self.learners.load_state_dict(arrays)
        self._returns[:] = arrays["returns"]
        return self._look()

    def seed(self, seed: int | None = None) -> list[int | None]:
        """At the next reset, game `i` is dealt from `seed + i`."""
        return list(super().seed(checks.seed(seed)))

    def reset(self) -> NDArray[np.float32]:
        self._reset_rows(self._rows.tolist(), self._seeds)
        self._reset_seeds()
        self._reset_options()
        self._begin(self._rows)
        return self._look()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = as_actions(actions, self.num_envs)

    def step_wait(self) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        outcome = self.learners.step(self._rows, self._actions)
        self._returns += outcome.rewards
        ended = outcome.terminated | outcome.truncated
        infos = self._infos(self._rows, {"TimeLimit.truncated": False})
        if ended.any():
            rows = self._rows[ended]
            for row, observation in zip(rows.tolist(), self.learners.observe(rows), strict=True):
                infos[row] |= self._ending(row, observation, outcome)
            self.learners.reset(rows)
            self._begin(rows)
        return self._look(), outcome.rewards.astype(np.float32), ended, infos

    def _begin(self, rows: Integers) -> None:
        self._returns[rows] = 0
        for row, info in zip(rows.tolist(), self._infos(rows, {}), strict=True):
            self.reset_infos[row] = info

    def _infos(self, rows: Integers, more: Info) -> list[Info]:
        each = zip(self.learners.masks(rows).view(np.int8), self.learners.seats[rows].tolist(), strict=True)
        usual = {"illegal_action": False, "cut_off": False, **more}
        return [{"action_mask": mask, "seat": seat, **usual} for mask, seat in each]

    def _ending(self, row: int, observation: NDArray[np.float32], outcome: Outcome) -> Info:
        end = self.learners.state(row)
        length = int(self.learners.lengths[row])
        has_won = bool(end.returns()[self.learners.seats[row]] > 0 and not end.truncated)
        return {
            "terminal_observation": observation,
            "TimeLimit.truncated": bool(outcome.truncated[row] and not outcome.terminated[row]),
            "episode": {"r": float(self._returns[row]), "l": length, "t": time.time() - self._began},
            "illegal_action": bool(outcome.forfeited[row]),
            "cut_off": end.truncated,
            **({"is_success": has_won} if self.game.definition.payoff == "win" else {}),
            "scores": end.scores(),
        }

    def _look(self) -> NDArray[np.float32]:
        if self.render_mode == "human":
            self.render()
        return self.learners.observe(self._rows)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the learner's legal actions in each game, [num_envs, actions]."""
        return self.learners.masks(self._rows)

    def get_images(self) -> list[Any]:
        return self.env_method("render") if self.render_mode == "rgb_array" else [None] * self.num_envs

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name == "action_masks":  # asked at every step
            return list(self.learners.masks(self._picked(indices)))
        if method_name == "reset":
            self._returns[self._picked(indices)] = 0
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name == "render_mode" and "envs" not in vars(self):  # every wrapper asks
            return [self.render_mode] * len(self._picked(indices))
        return [getattr(self.envs[row], attr_name) for row in self._picked(indices)]

    def has_attr(self, attr_name: str) -> bool:
        return hasattr(type(self.envs[0]), attr_name) or super().has_attr(attr_name)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._assign(attr_name, dict.fromkeys(self._picked(indices).tolist(), value))

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        # The episode statistics are Monitor's, and SB3's evaluation asks this before it trusts them.
        return [wrapper_class.__name__ == "Monitor"] * len(self._picked(indices))

    def _picked(self, indices: VecEnvIndices) -> Integers:
        if indices is None:
            return self._rows
        return self._rows[[indices] if isinstance(indices, int | np.integer) else list(indices)]

    def close(self) -> None:
        rendering.close(self.render_mode)
