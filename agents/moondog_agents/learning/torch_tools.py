"""What both trainers do with torch: drawing actions, and keeping tensors in a checkpoint."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from moondog_agents.networks.tensor_files import Tensors

_MASKED = -1e9  # finite, so that the entropy has no 0 * inf

Weights = dict[str, Tensor]


def log_chances(logits: Tensor, masks: Tensor) -> Tensor:
    legal = masks.view(torch.uint8)  # bools convert slowly
    return torch.log_softmax(torch.add(logits.float(), 1 - legal, alpha=_MASKED), 1)


def log_total(logs: Tensor) -> Tensor:
    """`logsumexp` of each row, whose own exp is slow on the masked entries."""
    largest = logs.argmax(1, keepdim=True)
    return (logs.gather(1, largest) - torch.log_softmax(logs, 1).gather(1, largest))[:, 0]


def draw(log_chances: Tensor) -> Tensor:
    """An action for each row."""
    chances = torch.softmax(log_chances, 1)  # exp is slow on the masked entries
    if chances.is_cuda:  # whose running sums may fall by rounding, and so land on a masked action
        return torch.multinomial(chances, 1)[:, 0]
    running = chances.cumsum(1)  # one draw a row, where torch.multinomial makes one for each action
    totals = running[:, -1:]
    return torch.searchsorted(running, totals * (1 - torch.rand_like(totals)))[:, 0]


def packed(group: str, weights: Mapping[str, Tensor]) -> Tensors:
    return {f"{group}/{name}": value.numpy(force=True).copy() for name, value in weights.items()}


def pack_learner(model: nn.Module, optimizer: torch.optim.Optimizer) -> Tensors:
    tensors = packed("policy", model.state_dict())
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= packed(f"optimizer.{index}", state)
    return tensors


def restore_learner(model: nn.Module, optimizer: torch.optim.Optimizer, tensors: Tensors) -> list[Weights]:
    """Gives the snapshots that were packed beside them, the oldest first."""
    groups: dict[str, Weights] = {}
    for key, value in tensors.items():
        group, name = key.split("/")
        groups.setdefault(group, {})[name] = torch.tensor(value)

    def numbered(kind: str) -> dict[int, Any]:
        return {int(name.split(".")[1]): each for name, each in groups.items() if name.startswith(f"{kind}.")}

    try:
        model.load_state_dict(groups["policy"])
    except RuntimeError as error:
        raise ValueError(f"the run began with another model: {' '.join(str(error).split())}") from None
    optimizer.load_state_dict(optimizer.state_dict() | {"state": numbered("optimizer")})
    return [snapshot for _, snapshot in sorted(numbered("snapshot").items())]
