"""The warm start. The learner plays, and is told what the teacher would have done (DAgger).

Learning only from the teacher's own games would leave it lost after its first mistake.
"""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from moondog.engine.rows import Integers
from moondog_agents.ppo.schedule import IMITATION_BATCH


class TeachablePPO(MaskablePPO):
    advice: list[Integers]
    """The teacher's actions at each step of the rollout. Without any, this is MaskablePPO."""

    def train(self) -> None:
        if self.advice:
            self._imitate()
        else:
            super().train()

    def _imitate(self) -> None:
        """The value is fitted meanwhile, so that PPO starts with useful advantages."""
        self._update_learning_rate(self.policy.optimizer)
        buffer: Any = self.rollout_buffer
        buffer.actions[..., 0] = self.advice
        self.advice.clear()
        surprises = []
        for sample in buffer.get(IMITATION_BATCH):
            values, likelihoods, entropy = self.policy.evaluate_actions(
                sample.observations, sample.actions.long().flatten(), sample.action_masks
            )
            assert entropy is not None
            surprise, error = -likelihoods.mean(), torch.nn.functional.mse_loss(values.flatten(), sample.returns)
            self.policy.optimizer.zero_grad()
            (surprise + self.vf_coef * error - self.ent_coef * entropy.mean()).backward()
            torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
            self.policy.optimizer.step()
            surprises.append(surprise.item())
        self.logger.record("train/imitation_loss", np.mean(surprises))
