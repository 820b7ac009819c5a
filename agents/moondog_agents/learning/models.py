"""The network that self-play trains unless it is given another, and running any such module."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from moondog.engine.game import Game
from moondog.engine.header import MAX_PLAYERS
from moondog_agents.learning.inputs import Inputs
from moondog_agents.learning.torch_tools import Weights
from moondog_agents.networks.network import VALUES

_ALIGNMENT = 8  # a GPU's fastest products need widths that are multiples of this


class Block(nn.Module):
    """A gate lets one feature multiply another, as in "the way to a delivery, if it is ready"."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.gate, self.up, self.down = nn.Linear(width, inner), nn.Linear(width, inner), nn.Linear(inner, width, False)

    def forward(self, stream: Tensor) -> Any:
        normal = self.norm(stream)
        return stream + self.down(torch.relu(self.gate(normal)) * self.up(normal))


class Residual(nn.Module):
    centre: Tensor
    gain: Tensor

    def __init__(self, game: Game, inputs: Inputs, layers: Sequence[int]) -> None:
        super().__init__()
        self.register_buffer("centre", torch.tensor(inputs.centre))
        self.register_buffer("gain", torch.tensor(inputs.gain))
        width, self.actions, outputs = layers[0], game.num_actions, game.num_actions + VALUES
        self.entry = nn.Linear(game.observation_size, width)
        self.blocks = nn.Sequential(*(Block(width, inner) for inner in layers[1:]))
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.head = nn.Linear(width, outputs + -outputs % _ALIGNMENT)
        nn.init.normal_(self.head.weight, std=0.01 / width**0.5)
        nn.init.zeros_(self.head.bias)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        weight = self.entry.weight * self.gain  # centring and scaling the inputs is less work this way round
        bias = self.entry.bias - weight @ self.centre
        if observations.is_cuda:
            padding = (0, -len(self.gain) % _ALIGNMENT)
            observations, weight = nn.functional.pad(observations, padding), nn.functional.pad(weight, padding)
        outputs = self.head(torch.relu(self.norm(self.blocks(nn.functional.linear(observations, weight, bias)))))
        return outputs[:, : self.actions], outputs[:, self.actions : self.actions + VALUES]


class EverySeat(nn.Module):
    """Gives values for all seats to a module that has only the viewer's. At first the others get its opposite."""

    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner, self.spread = inner, nn.Parameter(torch.tensor([1.0, *[-1.0] * (MAX_PLAYERS - 1)]))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.inner(observations)
        return logits, (values.unsqueeze(1) if values.ndim == 1 else values[:, :1]) * self.spread


def lowered(model: nn.Module, precision: torch.dtype) -> Weights:
    """Its weights to compute with. The model's own stay in float32, where small updates are not rounded away."""
    named = [*model.named_parameters(), *model.named_buffers()]
    return {name: each.to(precision) if each.is_floating_point() else each for name, each in named}


def judge(model: nn.Module, weights: Weights, observations: Tensor) -> tuple[Tensor, Tensor]:
    """Logits, and values [n, kinds, four seats counted from the viewer]."""
    logits, values = torch.func.functional_call(model, weights, observations)
    values = values.float().unsqueeze(-1).flatten(1)
    kinds = 2 if values.shape[1] == VALUES else 1
    return logits, nn.functional.pad(values, (0, kinds * MAX_PLAYERS - values.shape[1])).unflatten(1, (kinds, -1))
