"""The torch policy for MaskablePPO. The learner is the bottleneck, so it does the least it can."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from moondog.engine.game import Game
from moondog_agents.learning.inputs import Inputs
from moondog_agents.learning.torch_tools import draw, log_chances
from moondog_agents.networks.network import Network


def _apply(layer: Any, signal: Tensor) -> Tensor:
    """In the signal's precision. The weights stay in float32, where small updates are not rounded away."""
    return nn.functional.linear(signal, layer.weight.to(signal.dtype), layer.bias.to(signal.dtype))


class Trunk(BaseFeaturesExtractor):
    def __init__(self, observation_space: spaces.Box, layers: Sequence[int]) -> None:
        super().__init__(observation_space, layers[-1])
        widths = itertools.pairwise([observation_space.shape[0], *layers])
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in widths)

    def forward(self, signal: Tensor) -> Tensor:
        for layer in self.layers:
            signal = torch.relu_(_apply(layer, signal))
        return signal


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

    def judge(self, observations: Tensor, masks: Any) -> tuple[Tensor, Tensor]:
        """The log-probability of each action, and the value."""
        features = self.features_extractor(observations.to(self.precision))
        logits = _apply(self.action_net, features)
        legal = (
            torch.ones_like(logits, dtype=torch.bool) if masks is None else torch.as_tensor(masks, device=logits.device)
        )
        return log_chances(logits, legal), self.value_net(features.float())

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self.judge(obs, action_masks)
        actions = log_probabilities.argmax(1) if deterministic else draw(log_probabilities)
        return actions, values, log_probabilities.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self.judge(obs, action_masks)
        entropy = -(torch.softmax(log_probabilities, 1) * log_probabilities).sum(1)
        return values, log_probabilities.gather(1, actions[:, None])[:, 0], entropy

    def export(self, game: Game, inputs: Inputs) -> Network:
        """The same function of raw observations: the inputs' scaling is folded into the first layer."""
        hidden: list[Any] = list(self.features_extractor.layers)
        heads = (self.action_net, self.value_net)
        parts = [(layer.weight, layer.bias) for layer in hidden]
        parts.append((torch.cat([head.weight for head in heads]), torch.cat([head.bias for head in heads])))
        layers = [(weight.numpy(force=True).T.copy(), bias.numpy(force=True).copy()) for weight, bias in parts]
        weights = layers[0][0] * inputs.gain[:, None]
        layers[0] = weights, layers[0][1] - inputs.centre @ weights
        return Network._of_layers(game, inputs.columns, layers)
