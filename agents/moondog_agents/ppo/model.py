"""The torch policy for MaskablePPO. The learner is the bottleneck, so it does the least it can."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from moondog_agents.ppo.inputs import Inputs
from moondog_agents.ppo.network import Network

_MASKED = -1e9  # finite, so that the entropy has no 0 * inf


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
        logits = _apply(self.action_net, features).float()
        if masks is not None:
            legal = torch.as_tensor(masks, device=logits.device).view(torch.uint8)  # bools convert slowly
            logits = logits + (1 - legal.float()) * _MASKED
        return torch.log_softmax(logits, 1), self.value_net(features.float())

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self.judge(obs, action_masks)
        if deterministic:
            actions = log_probabilities.argmax(1, keepdim=True)
        else:  # one draw a row, where torch.multinomial makes one for each action
            running = torch.softmax(log_probabilities, 1).cumsum(1)  # exp is slow on the masked entries
            totals = running[:, -1:]
            actions = torch.searchsorted(running, totals * (1 - torch.rand_like(totals)))
        return actions[:, 0], values, log_probabilities.gather(1, actions)[:, 0]

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self.judge(obs, action_masks)
        entropy = -(torch.softmax(log_probabilities, 1) * log_probabilities).sum(1)
        return values, log_probabilities.gather(1, actions[:, None])[:, 0], entropy

    def export(self, inputs: Inputs) -> Network:
        """The same function of raw observations: the inputs' scaling is folded into the first layer."""
        hidden: list[Any] = list(self.features_extractor.layers)
        heads = (self.action_net, self.value_net)
        parts = [(layer.weight, layer.bias) for layer in hidden]
        parts.append((torch.cat([head.weight for head in heads]), torch.cat([head.bias for head in heads])))
        layers = [(weight.numpy(force=True).T.copy(), bias.numpy(force=True).copy()) for weight, bias in parts]
        weights = layers[0][0] * inputs.gain[:, None]
        layers[0] = weights, layers[0][1] - inputs.centre @ weights
        return Network(inputs.columns, layers)
