"""What the learner trains in: games of every player count, with standardised inputs and shaped rewards."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnvWrapper

from moondog.agents import Player, resolve
from moondog.sb3 import LearnerVecEnv
from moondog_agents.networks.network import Floats
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.payoffs import payoff_unit
from moondog_agents.training.inputs import Inputs


class TrainingEnv(VecEnvWrapper):
    """Joins a vector environment for each player count into one.

    Attributes:
        payoff_unit: What the game's rewards are divided by.
        margin_coef: The reward for each point of score margin that the learner gains.
        is_teaching: Whether the teacher is asked at each step.
        teacher_actions: While it is, what the teacher would have done at each step.
    """

    def __init__(self, groups: Sequence[LearnerVecEnv], inputs: Inputs, teacher: str) -> None:
        super().__init__(groups[0], spaces.Box(-np.inf, np.inf, (len(inputs.columns),), np.float32))
        self.groups = groups
        self.num_envs = sum(group.num_envs for group in groups)
        self.payoff_unit = payoff_unit(groups[0].game)
        self.margin_coef = 0.0
        self.is_teaching = False
        self.teacher_actions: list[NDArray[np.int64]] = []
        self.teachers = [resolve(teacher, group.game) for group in groups]
        self._teaching_players: list[Player] = []
        self._margins = np.zeros(0)  # empty until the games are dealt
        self._inputs = inputs
        self._splits = np.cumsum([group.num_envs for group in groups])[:-1]

    def reset(self) -> Floats:
        return self._begin([group.reset() for group in self.groups])

    def begin_update(self) -> None:
        """The agents forget whatever a checkpoint would not hold, and the teachers take new seeds from torch."""
        seeds = [int(torch.randint(2**62, ())) for _ in self.teachers]
        pairs = zip(self.teachers, seeds, strict=True)
        self._teaching_players = [Player(teacher, teacher.game, seed) for teacher, seed in pairs]
        for group in self.groups:
            group.refresh_opponents()

    def tensors(self) -> Tensors:
        """Returns a copy of the games in progress, for a checkpoint. It is empty before they are dealt."""
        if not len(self._margins):
            return {}
        return {
            f"games.{index}/{name}": array
            for index, group in enumerate(self.groups)
            for name, array in group.state_dict().items()
        }

    def restore(self, tensors: Tensors) -> Floats | None:
        """Stands in for `reset`. It returns None if the checkpoint has no games that this release can go on with."""
        observations = []
        for index, group in enumerate(self.groups):
            prefix = f"games.{index}/"
            arrays = {name.removeprefix(prefix): array for name, array in tensors.items() if name.startswith(prefix)}
            try:
                observations.append(group.load_state_dict(arrays))
            except (KeyError, ValueError):
                return None
        return self._begin(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        if self.is_teaching:
            pairs = zip(self._teaching_players, self.groups, strict=True)
            self.teacher_actions.append(np.concatenate([player.act_batch(group.positions) for player, group in pairs]))
        for group, share in zip(self.groups, np.split(actions, self._splits), strict=True):
            group.step_async(share)

    def step_wait(self) -> tuple[Floats, Floats, NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, dones, infos = zip(*(group.step_wait() for group in self.groups), strict=True)
        all_dones = np.concatenate(dones)
        all_infos = [info for group_infos in infos for info in group_infos]
        margins_before = self._margins
        self._margins = self._current_margins()
        margins_after = self._margins.copy()
        for row in np.flatnonzero(all_dones):  # these have been dealt again
            margins_after[row] = _margins(all_infos[row]["scores"][None], all_infos[row]["seat"])[0]
        shaped_rewards = np.concatenate(rewards) / self.payoff_unit + self.margin_coef * (
            margins_after - margins_before
        )
        return self._standardised(observations), shaped_rewards.astype(np.float32), all_dones, all_infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        return [answer for group in self.groups for answer in group.env_method(method_name, *args, **kwargs)]

    def _begin(self, observations: Sequence[Floats]) -> Floats:
        self._margins = self._current_margins()
        return self._standardised(observations)

    def _standardised(self, observations: Sequence[Floats]) -> Floats:
        return np.concatenate([self._inputs(part) for part in observations])

    def _current_margins(self) -> NDArray[np.float64]:
        return np.concatenate([_margins(group.positions.scores(), group.seats) for group in self.groups])


def _margins(scores: NDArray[Any], seats: Any) -> Any:
    """Returns the learner's score less the mean of its opponents', from scores [n, players] and its seats [n]."""
    own = scores[np.arange(len(scores)), seats]
    return own - (scores.sum(axis=1) - own) / (scores.shape[1] - 1)
