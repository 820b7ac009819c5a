"""The torch policy for MaskablePPO. The learner is the bottleneck, so it does the least it can."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from moondog import Game
from moondog_agents.networks import graphs
from moondog_agents.networks.network import Floats, Network
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.training.inputs import Inputs
from moondog_agents.training.torch_tools import masked_log_softmax, sample_actions


def _apply(layer: Any, hidden: Tensor) -> Tensor:
    """Applies a linear layer in its input's precision. The weights stay in float32, which keeps small updates."""
    return nn.functional.linear(hidden, layer.weight.to(hidden.dtype), layer.bias.to(hidden.dtype))


class Trunk(BaseFeaturesExtractor):
    def __init__(self, observation_space: spaces.Box, layers: Sequence[int]) -> None:
        super().__init__(observation_space, layers[-1])
        widths = itertools.pairwise([observation_space.shape[0], *layers])
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in widths)

    def forward(self, hidden: Tensor) -> Tensor:
        for layer in self.layers:
            hidden = torch.relu_(_apply(layer, hidden))
        return hidden


class LeanPolicy(MaskableActorCriticPolicy):
    """One trunk serves both heads, and one log_softmax stands in for SB3's masked distribution."""

    features_extractor: Trunk
    action_net: nn.Linear

    def __init__(self, *arguments: Any, layers: Sequence[int], precision: torch.dtype) -> None:
        self.precision = precision
        super().__init__(
            *arguments,
            net_arch=[],  # type: ignore[misc]
            features_extractor_class=Trunk,
            features_extractor_kwargs={"layers": layers},
            optimizer_kwargs={"eps": 1e-7, "fused": True},
        )

    def log_probs_and_values(self, observations: Tensor, masks: Any) -> tuple[Tensor, Tensor]:
        """Returns the log-probabilities [n, actions] and the values [n, 1]."""
        features = self.features_extractor(observations.to(self.precision))
        logits = _apply(self.action_net, features)
        if masks is None:
            legal = torch.ones_like(logits, dtype=torch.bool)
        else:
            legal = torch.as_tensor(masks, device=logits.device)
        return masked_log_softmax(logits, legal), self.value_net(features.float())

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probs, values = self.log_probs_and_values(obs, action_masks)
        actions = log_probs.argmax(1) if deterministic else sample_actions(log_probs)
        return actions, values, log_probs.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        log_probs, values = self.log_probs_and_values(obs, action_masks)
        entropy = -(torch.softmax(log_probs, 1) * log_probs).sum(1)
        return values, log_probs.gather(1, actions[:, None])[:, 0], entropy


def export(game: Game, checkpoint: Tensors, depth: int, payoff_unit: float = 1.0) -> Network:
    """Returns a checkpoint's policy as a function of raw observations. Their scaling is folded into the first layer."""

    def joined(*names: str) -> tuple[Floats, Floats]:
        weights = np.concatenate([checkpoint[f"policy/{name}.weight"] for name in names])
        biases = np.concatenate([checkpoint[f"policy/{name}.bias"] for name in names])
        return weights.T, biases

    inputs = Inputs.of(checkpoint)
    layers = [joined(f"features_extractor.layers.{index}") for index in range(depth)]
    layers.append(joined("action_net", "value_net"))
    for tensor in layers[-1]:  # its values were learned in this unit
        tensor[..., -1] *= payoff_unit
    weights, biases = layers[0]
    weights = weights * inputs.gain[:, None]
    layers[0] = (weights, biases - inputs.centre @ weights)
    return Network(game, graphs.perceptron(game.observation_size, inputs.columns, layers))
