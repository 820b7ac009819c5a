"""An RLModule for PPO that gives a masked action no chance."""

import itertools
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule

from moondog import checks
from moondog.adapters.rllib.env import MASK, OBSERVATIONS

DEFAULT_LAYERS = (256, 256)
_NEVER = -1e9  # -inf would make the entropy NaN, as would the all-zero mask of an ended game


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """ReLU layers that the policy and the value share. `model_config={"layers": [...]}` sets their widths."""

    def setup(self) -> None:
        layers = [checks.integer("layers", width, 1) for width in self.model_config.get("layers", DEFAULT_LAYERS)]
        widths = [self.observation_space[OBSERVATIONS].shape[0], *layers]
        self.body = torch.nn.Sequential()
        for inputs, outputs in itertools.pairwise(widths):
            self.body.extend([torch.nn.Linear(inputs, outputs), torch.nn.ReLU()])
        self.logits = torch.nn.Linear(widths[-1], int(self.action_space.n))
        self.value = torch.nn.Linear(widths[-1], 1)

    def policy(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.float32]:
        """The module as a Moondog policy, for matches and tournaments."""
        with torch.no_grad():
            features = self.body(torch.as_tensor(observations, device=self.value.weight.device))
            logits: NDArray[np.float32] = self.logits(features).cpu().numpy()
        return logits

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.value(self.body(batch[Columns.OBS][OBSERVATIONS]) if embeddings is None else embeddings).squeeze(-1)

    def _forward(self, batch: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
        return {Columns.ACTION_DIST_INPUTS: self._forward_train(batch)[Columns.ACTION_DIST_INPUTS]}

    def _forward_train(self, batch: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
        features = self.body(batch[Columns.OBS][OBSERVATIONS])
        logits = self.logits(features).masked_fill(batch[Columns.OBS][MASK] == 0, _NEVER)
        return {Columns.ACTION_DIST_INPUTS: logits, Columns.EMBEDDINGS: features}
