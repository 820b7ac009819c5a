"""Taking in a user's torch module, however it is wrapped."""

import copy
from typing import Any

import torch
from torch import Tensor, nn

from moondog import Game, checks
from moondog.kit import MAX_PLAYERS
from moondog_agents.networks import samples
from moondog_agents.networks.network import check_shapes


class EverySeat(nn.Module):
    """Gives values for all seats to a module that has fewer columns of values.

    Each is a learned multiple of the viewer's. They start as its opposite, which is exact only for two players.
    """

    def __init__(self, inner: nn.Module, columns: int) -> None:
        super().__init__()
        self.inner = inner
        self.columns = columns
        self.spread = nn.Parameter(torch.tensor([1.0, *[-1.0] * (MAX_PLAYERS - 1)]))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.inner(observations)
        return logits, values.reshape(-1, self.columns)[:, :1] * self.spread


def own_copy(module: Any) -> nn.Module:
    """Returns a copy on the CPU, in float32 and in evaluation mode, and with no wrapper that spreads it out."""
    if not isinstance(module, nn.Module):
        raise ValueError(f"a network is made from a torch.nn.Module, not from {checks.show(module)}")
    while isinstance(module, nn.DataParallel | nn.parallel.DistributedDataParallel):
        module = module.module
    # torch cannot copy a tensor that a module has computed and kept, as weight normalisation does.
    kept = [value for part in module.modules() for value in vars(part).values() if isinstance(value, Tensor)]
    copies = {id(tensor): tensor.detach().clone() for tensor in kept if not tensor.is_leaf}
    try:
        twin: nn.Module = copy.deepcopy(module, copies)
    except Exception as error:  # a user's module may hold anything
        raise ValueError(f"this {type(module).__name__} cannot be copied: {cause(error)}") from error
    for weight in twin.parameters():
        if not weight.is_leaf:  # a TorchScript module's copies would pass their gradients on to the originals
            weight.detach_().requires_grad_()
    return twin.cpu().float().eval()


def outputs_on_samples(module: nn.Module, game: Game) -> tuple[Tensor, Tensor]:
    """Runs a module on the CPU, at all stages of play. Raises ValueError unless it gives logits and values."""
    observations = torch.tensor(samples.from_all_stages(game))
    try:
        with torch.no_grad():
            outputs = module(observations)
        if not isinstance(outputs, tuple | list) or [isinstance(each, Tensor) for each in outputs] != [True, True]:
            raise ValueError("it must return two tensors, (logits, values)")
        logits, values = outputs
        check_shapes(tuple(logits.shape), tuple(values.shape), len(observations), game)
    except Exception as error:  # a user's module may raise anything
        raise ValueError(f"this {type(module).__name__} is no network for {game.id}: {cause(error)}") from error
    return logits, values


def cause(error: BaseException) -> str:
    """The first line of the first error in a chain. torch's exporter wraps that in pages of advice."""
    while error.__cause__ is not None:
        error = error.__cause__
    return str(error).strip().partition("\n")[0] or type(error).__name__
