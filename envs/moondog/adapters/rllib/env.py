"""RLlib's multi-agent environment. Only the seat that decides is observed, until the game ends."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from ray.rllib.env.multi_agent_env import MultiAgentEnv

from moondog import checks
from moondog.adapters import rendering
from moondog.adapters.forfeits import Forfeits, forfeit_reward, terminates
from moondog.adapters.seeds import seed_to_deal
from moondog.adapters.spaces import agent_names, masked_observation
from moondog.compiler import mix
from moondog.engine import catalogue
from moondog.engine.chance import Purpose
from moondog.engine.state import State

ByAgent = dict[str, Any]
# These are the keys that RLlib's own masking example reads.
OBSERVATIONS = "observations"
MASK = "action_mask"


class MultiAgentTable(MultiAgentEnv):
    """`config` has `game`, and may have its options, `on_illegal`, `on_truncation` and `render_mode`."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        if not isinstance(config, Mapping) or "game" not in config:
            raise ValueError(f"env_config must be like {{'game': 'space_dogsbody'}}, not {checks.show(config)}")
        options = dict(config)
        self._forfeits = Forfeits(options.pop("on_illegal", "forfeit"))
        self._terminates = terminates(options.pop("on_truncation", "truncate"))
        self._runner: int = getattr(config, "worker_index", 0)
        self.render_mode = rendering.check_mode(options.pop("render_mode", None))
        self.metadata = rendering.metadata()
        game = catalogue.load(options.pop("game"), **options)
        self.game = game
        self.possible_agents = agent_names(game)
        self.agents = agent_names(game)
        self.observation_spaces = {agent: masked_observation(game, OBSERVATIONS) for agent in self.agents}
        self.action_spaces = {agent: spaces.Discrete(game.num_actions) for agent in self.agents}
        self._seed: int | None = None
        self._state: State | None = None
        self._running = False
        self._acted: set[int] = set()
        super().__init__()

    @property
    def game_state(self) -> State:
        """The live State."""
        if self._state is None:
            raise ResetNeeded("call reset() on the environment first")
        return self._state

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        """Deals `game.new_state(seed)`, with the seed hashed in a remote runner. Without one, the next game."""
        if seed is not None and self._runner:
            # Ray seeds by seed + runner + i, so neighbouring runners would share all but one of their sequences.
            seed = mix(mix(checks.seed(seed), Purpose.BATCH), -self._runner)
        self._seed = seed_to_deal(seed, self._seed)
        super().reset(seed=None if seed is None else self._seed)
        self._state = self.game.new_state(self._seed)
        self._running = True
        self._acted = set()
        return self._look([self._decider], None)

    def step(self, action_dict: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self._running:
            raise ResetNeeded("a game has ended or has not begun: call reset() before step()")
        state = self.game_state
        mover = self._decider
        forfeited = not self._take(action_dict)
        self._acted.add(mover)
        self._running = not (forfeited or state.is_over)
        seats = [self._decider] if self._running else sorted(self._acted)
        if forfeited:
            cost = forfeit_reward(self.game)
            to_the_others = cost / (1 - self.game.players) if self.game.definition.is_zero_sum else 0.0
            paid = {seat: cost if seat == mover else to_the_others for seat in seats}
        else:  # a reward needs an action to belong to, so what a seat starts with comes after its first
            paid = {seat: state.collect_reward(seat) for seat in seats if seat in self._acted}
        observations, infos = self._look(seats, mover if forfeited else None)
        ending = [*observations, "__all__"]
        truncated = state.is_over and not state.is_decided and not self._terminates
        terminated = dict.fromkeys(ending, not self._running and not truncated)
        rewards = {self.possible_agents[seat]: reward for seat, reward in paid.items()}
        return observations, rewards, terminated, dict.fromkeys(ending, truncated), infos

    def render(self) -> Any:
        """The position as the seat that decides sees it."""
        return rendering.render(self.game_state, self._decider, self.render_mode)

    def close(self) -> None:
        rendering.close(self.render_mode)

    @property
    def _decider(self) -> int:
        return self.game_state.current_player or 0

    def _take(self, action_dict: Mapping[str, Any]) -> bool:
        """False if the action forfeits. One that is outside the action space is always an error."""
        agent = self.possible_agents[self._decider]
        if not isinstance(action_dict, Mapping) or list(action_dict) != [agent]:
            raise checks.IllegalAction(f"expected an action for {agent} alone, not {checks.show(action_dict)}")
        state = self.game_state
        action = action_dict[agent]
        try:
            state.step(action)
        except checks.IllegalAction:
            if self._forfeits.strict or checks.as_integer(action) not in range(self.game.num_actions):
                raise
            self._forfeits.warn_once(lambda: state._refusal(action), stacklevel=3)
            return False
        return True

    def _look(self, seats: Iterable[int], offender: int | None) -> tuple[ByAgent, ByAgent]:
        if self.render_mode == "human":
            self.render()
        state = self.game_state
        observations = {}
        infos = {}
        for seat in seats:
            mask = (state.action_mask() & self._running).astype(np.int8)
            observations[self.possible_agents[seat]] = {OBSERVATIONS: state.observe(seat), MASK: mask}
            infos[self.possible_agents[seat]] = {"illegal_action": seat == offender, "cut_off": state.truncated}
        return observations, infos
