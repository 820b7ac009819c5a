"""A policy, which is a function of observations and masks, as an agent."""

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moondog.agents.blame import BadAnswer
from moondog.agents.protocol import BatchAgent
from moondog.engine.devices import Integers
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import State
from moondog.rng import categorical

Policy = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]
"""Takes observations [n, size] and masks [n, actions], and returns integer actions [n] or logits [n, actions]."""


class PolicyAgent(BatchAgent):
    """Plays a `Policy`. If that returns logits, the illegal actions are masked and one of the others is sampled.

    Args:
        game: The game that it plays.
        policy: A stateless callable. Copies of the agent share it, so they play with its latest weights.
        greedy: Whether to take the highest logit instead of sampling.
    """

    cpu_only = True

    def __init__(self, game: Game, policy: Policy, greedy: bool = False) -> None:
        super().__init__(game)
        self.policy = policy
        self.greedy = greedy

    def act(self, positions: Positions) -> Integers:
        """Returns the policy's action for each row. Raises `IllegalAction` if its answer has the wrong form."""
        masks = positions.action_mask()
        answer = as_array(self.policy(positions.observe(), masks.copy()))
        count = len(positions)
        if answer.shape == (count,) and answer.dtype.kind in "iu":
            return answer
        if answer.shape != masks.shape or answer.dtype.kind != "f":
            wanted = f"integer actions [{count}] or float logits {list(masks.shape)}"
            raise BadAnswer(f"a policy must return {wanted}, not {answer.dtype} {list(answer.shape)}")
        actions = categorical(positions.rng_keys, answer, masks, self.greedy)
        if (actions < 0).any():
            raise BadAnswer("the logits of the legal actions hold NaN or +inf, or only -inf", int(actions.argmin()))
        return actions

    def action_probs(self, positions: Positions) -> NDArray[np.float32] | None:
        """Returns the softmax of the legal logits, or a 1 for a greedy choice. It is None if the policy gives none."""
        if type(self).act is not PolicyAgent.act:  # a subclass may choose otherwise
            return None
        masks = positions.action_mask()
        answer = as_array(self.policy(positions.observe(), masks.copy()))
        if answer.ndim != 2:
            return None
        if not self.greedy:
            return masked_softmax(answer, masks)
        return np.eye(masks.shape[1], dtype=np.float32)[categorical(positions.rng_keys, answer, masks, greedy=True)]

    def probs(self, state: State) -> NDArray[np.float32] | None:
        """Returns the probability of each action in a game that is not over, or None if the policy gives no logits."""
        positions = state.game.stack([state])
        answer = as_array(self.policy(positions.observe(), positions.action_mask()))
        return masked_softmax(answer, positions.action_mask())[0] if answer.ndim == 2 else None

    def fresh(self) -> Self:
        """Returns a copy that shares the policy."""
        return copy.copy(self)


def masked_softmax(logits: NDArray[Any], masks: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Returns the probability of each action, which is 0 for an illegal one. All three arrays are [n, actions]."""
    legal_logits = np.where(masks, logits.astype(np.float32), -np.inf)
    probs: NDArray[np.float32] = np.exp(legal_logits - legal_logits.max(axis=1, keepdims=True))
    probs /= probs.sum(axis=1, keepdims=True)
    return probs


def as_array(answer: Any) -> NDArray[Any]:
    """NumPy has no bfloat16 or float8 of its own, so torch's and JAX's are widened."""
    if hasattr(answer, "detach"):
        answer = answer.detach().cpu()
        answer = answer.float() if answer.is_floating_point() else answer
    array = np.asarray(answer)
    return array.astype(np.float32) if array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32) else array
