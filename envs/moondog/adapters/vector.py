"""The Gymnasium vector environment. It gives what SyncVectorEnv would, with no Python for each game."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from moondog import catalogue
from moondog.adapters import rendering
from moondog.adapters.learners import Learners, Outcome
from moondog.adapters.spaces import observation_box
from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.positions import Integers, as_actions

Flags = NDArray[np.bool_]


class LearnerVectorEnv(VectorEnv[NDArray[np.float32], Any, Any]):
    metadata = rendering.metadata(rendering.VECTOR_MODES, autoreset_mode=AutoresetMode.NEXT_STEP)

    def __init__(
        self,
        game: Game | str,
        num_envs: int = 1,
        opponents: Any = "random",
        seat: int | None = None,
        on_illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = catalogue.resolve(game, options)
        self.render_mode = rendering.check_mode(render_mode, rendering.VECTOR_MODES)
        if not isinstance(autoreset_mode, AutoresetMode):
            names = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(checks.one_of("autoreset_mode", autoreset_mode, names))
        self.autoreset_mode = autoreset_mode
        self.metadata = rendering.metadata(rendering.VECTOR_MODES, autoreset_mode=autoreset_mode)
        self._learners = Learners(self.game, num_envs, opponents, seat, on_illegal)
        self._rows = self._learners.games.all
        self.num_envs = len(self._rows)
        self.single_observation_space = observation_box(self.game)
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = observation_box(self.game, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._masks: Flags | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Game `i` is dealt from `seed + i`, or from `seed[i]`. `options["reset_mask"]` picks the games."""
        seeds, chosen = self._seeds(seed), self._chosen(options)
        rows = self._rows[chosen]
        self._learners.reset(rows, [seeds[row] for row in rows])
        return self._look(chosen, np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[NDArray[np.float32], NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        learners, everyone = self._learners, np.ones(self.num_envs, np.bool_)
        if self._masks is None:
            raise ResetNeeded("call reset() on the environment first")
        checked = as_actions(actions, self.num_envs)
        if self.autoreset_mode == AutoresetMode.NEXT_STEP and not learners.running.all():
            outcome = self._step_or_restart(checked)
        else:
            outcome = learners.step(self._rows, checked)
        forfeited, finals = outcome.forfeited, {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and not learners.running.all():
            finals = self._finals(~learners.running, forfeited)
            learners.reset(self._rows[~learners.running])
            forfeited = np.zeros_like(forfeited)
        observations, info = self._look(everyone, forfeited)
        return observations, outcome.rewards, outcome.terminated, outcome.truncated, finals | info

    def action_masks(self) -> Flags:
        if self._masks is None:
            raise ResetNeeded("call reset() on the environment first")
        return self._masks.copy()

    def render(self) -> tuple[Any, ...]:
        return tuple(self._learners.render(self.render_mode))

    def _step_or_restart(self, actions: Integers) -> Outcome:
        playing, ended = self._rows[self._learners.running], self._rows[~self._learners.running]
        stepped = self._learners.step(playing, actions[playing])
        self._learners.reset(ended)
        whole = Outcome._make(np.zeros(self.num_envs, part.dtype) for part in stepped)
        for target, part in zip(whole, stepped, strict=True):
            target[playing] = part
        return whole

    def _look(self, reported: Flags, forfeited: Flags) -> tuple[NDArray[np.float32], dict[str, Any]]:
        observations, self._masks = self._learners.view(self._rows)
        return observations, self._info(reported, self._masks, forfeited)

    def _info(self, reported: Flags, masks: Flags, forfeited: Flags) -> dict[str, Any]:
        values: dict[str, NDArray[Any]] = {
            "action_mask": masks.astype(np.int8),
            "seat": self._learners.seats.copy(),
            "illegal_action": forfeited,
        }
        info = {}
        for name, value in values.items():
            value[~reported] = 0
            info[name], info[f"_{name}"] = value, reported.copy()
        return info

    def _finals(self, ended: Flags, forfeited: Flags) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for row, observation in zip(self._rows[ended], self._learners.view(self._rows[ended])[0], strict=True):
            observations[row] = observation
        info = self._info(ended, np.zeros((self.num_envs, self.game.num_actions), np.bool_), forfeited)
        return {"final_obs": observations, "_final_obs": ended, "final_info": info, "_final_info": ended.copy()}

    def _seeds(self, seed: object) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, list | tuple | np.ndarray):
            first = checks.integer("seed", seed, 0)
            return list(range(first, first + self.num_envs))
        if np.asarray(seed, object).shape != (self.num_envs,):
            raise ValueError(f"a list of seeds must have one for each of the {self.num_envs} games")
        return [None if each is None else checks.seed(each) for each in seed]

    def _chosen(self, options: dict[str, Any] | None) -> Flags:
        if not options or "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        try:
            chosen = np.asarray(options["reset_mask"])
        except ValueError:  # a ragged list
            chosen = np.empty(0)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_ or not chosen.any():
            raise ValueError(f"reset_mask must hold {self.num_envs} booleans, at least one of them True")
        if self._masks is None and not chosen.all():
            raise ResetNeeded("the first reset() must deal every game, so it cannot take a reset_mask")
        return chosen
