"""The rows that one game gives a dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog import AgentError, BatchAgent, Game, Positions, checks
from moondog_agents.evaluation.arena.deals import GameRecord

Columns = dict[str, NDArray[Any]]


def columns_of(game: Game, agents: Sequence[BatchAgent], number: int, played: GameRecord) -> Columns:
    """Replays a game, and returns each column with a row for each decision. `number` is the game's in the file."""
    count = len(played.actions)
    state = game.new_state(played.seed)
    seats = np.empty(count, np.int8)
    rewards = np.empty(count, np.float32)
    observations = np.empty((count, game.observation_size), np.float32)
    masks = np.empty((count, game.num_actions), np.bool_)
    states = []
    latest: dict[int, int] = {}  # each seat's last decision, whose reward is still open
    for step, action in enumerate(played.actions):
        seat = state.current_player
        assert seat is not None
        seats[step] = seat
        if seat in latest:
            rewards[latest[seat]] = state.collect_reward(seat)
        latest[seat] = step
        observations[step] = state.observe(seat)
        masks[step] = state.action_mask()
        states.append(state.clone())
        state.step(action)
    last = np.zeros(count, np.bool_)
    for seat, step in latest.items():
        rewards[step] = state.collect_reward(seat)
        last[step] = True
    deciders = np.array(played.seating, np.int8)[seats]
    return {
        "game": np.full(count, number, np.int32),
        "seed": np.full(count, played.seed, np.int64),
        "step": np.arange(count, dtype=np.int32),
        "seat": seats,
        "agent": deciders,
        "observation": observations,
        "action_mask": masks,
        "action": np.array(played.actions, np.int64),
        "action_probs": _action_probs(agents, deciders, game.stack(states).determinize(seed=played.seed)),
        "reward": rewards,
        "terminated": last & state.is_decided,
        "truncated": last & (not state.is_decided),
        "cut_off": last & state.truncated,
        "returns": np.array(played.returns, np.float32)[seats],
        "score": np.array(played.scores, np.int32)[seats],
    }


def _action_probs(agents: Sequence[BatchAgent], deciders: NDArray[np.int8], positions: Positions) -> NDArray[Any]:
    """The behaviour policy at each decision, [n, actions]. It is NaN where the agent cannot tell."""
    probs = np.full((len(positions), positions.game.num_actions), np.nan, np.float32)
    for index in np.unique(deciders):
        agent = agents[index]
        rows = deciders == index
        try:
            answer = agent.action_probs(positions[rows])
            if answer is not None:
                probs[rows] = np.asarray(answer, np.float32).reshape(probs[rows].shape)
        except Exception as error:  # a user's agent may raise anything
            raise AgentError(f"{checks.printable(agent.name)} failed in action_probs: {error!r}") from error
    return probs
