"""The Gymnasium environment: one learner against agents."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from moondog import catalogue
from moondog.adapters import rendering
from moondog.adapters.learners import Learners
from moondog.adapters.spaces import observation_box
from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.state import State


class LearnerEnv(gymnasium.Env[NDArray[np.float32], np.int64]):
    metadata = rendering.metadata()

    def __init__(
        self,
        game: Game | str,
        opponents: Any = "random",
        seat: int | None = None,
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = catalogue.resolve(game, options)
        self.render_mode = rendering.check_mode(render_mode)
        self.observation_space = observation_box(self.game)
        self.action_space = gymnasium.spaces.Discrete(self.game.num_actions)
        self._learners = Learners(self.game, 1, opponents, seat, on_illegal)
        self._rows = self._learners.games.all

    @property
    def game_state(self) -> State:
        """A copy of the game in progress."""
        return self._learners.state(0)

    @property
    def seat(self) -> int:
        """The learner's, in this game."""
        return int(self._learners.seats[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Deals `game.new_state(seed)`; without a seed, the game that follows the last one."""
        super().reset(seed=None if seed is None else checks.integer("seed", seed, 0))
        self._learners.reset(self._rows, [seed])
        return self._look(forfeited=False)

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        number = checks.as_integer(action)
        if number is None or not 0 <= number < self.game.num_actions:
            raise self.game_state._refusal(action)
        outcome = self._learners.step(self._rows, np.array([number], np.int64))
        observation, info = self._look(outcome.forfeited.item())
        return observation, outcome.rewards.item(), outcome.terminated.item(), outcome.truncated.item(), info

    def action_masks(self) -> NDArray[np.bool_]:
        mask: NDArray[np.bool_] = self._learners.view(self._rows)[1][0]
        return mask

    def render(self) -> Any:
        """The position as the learner sees it."""
        return self._learners.render(self.render_mode)[0]

    def close(self) -> None:
        rendering.close(self.render_mode)

    def _look(self, forfeited: bool) -> tuple[NDArray[np.float32], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observations, masks = self._learners.view(self._rows)
        return observations[0], {"action_mask": masks[0].view(np.int8), "seat": self.seat, "illegal_action": forfeited}
