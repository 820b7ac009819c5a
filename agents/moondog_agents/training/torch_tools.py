"""What both trainers do with torch: masked distributions, and keeping tensors in a checkpoint."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from moondog_agents.networks.tensor_files import Tensors

_MASKED_LOGIT = -1e9  # finite, so that the entropy has no 0 * inf

Weights = dict[str, Tensor]


def masked_log_softmax(logits: Tensor, masks: Tensor) -> Tensor:
    """The log-probability of each action, with the illegal ones masked out (Huang and Ontañón, 2022)."""
    is_illegal = 1 - masks.view(torch.uint8)  # bools convert slowly
    return torch.log_softmax(torch.add(logits.float(), is_illegal, alpha=_MASKED_LOGIT), 1)


def autocast(device: torch.device, precision: torch.dtype) -> Any:
    """A context in which networks compute in this precision. Their weights stay in float32, for small updates."""
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16, cache_enabled=False)


def logsumexp(logs: Tensor) -> Tensor:
    """Of each row. torch's own is slow on masked entries, and its `log_softmax` is not."""
    largest = logs.argmax(1, keepdim=True)
    return (logs.gather(1, largest) - torch.log_softmax(logs, 1).gather(1, largest))[:, 0]


def sample_actions(log_probs: Tensor) -> Tensor:
    """An action for each row, drawn from torch's global generator."""
    probs = torch.softmax(log_probs, 1)  # exp is slow on the masked entries
    if probs.is_cuda:  # a GPU's running sums may fall by rounding, and so land on a masked action
        return torch.multinomial(probs, 1)[:, 0]
    cumulative = probs.cumsum(1)  # one draw a row, where torch.multinomial makes one for each action
    totals = cumulative[:, -1:]
    return torch.searchsorted(cumulative, totals * (1 - torch.rand_like(totals)))[:, 0]


def packed(group: str, weights: Mapping[str, Tensor]) -> Tensors:
    """NumPy copies, under the names that a checkpoint gives them."""
    return {f"{group}/{name}": value.numpy(force=True).copy() for name, value in weights.items()}


def unpacked(group: str, tensors: Tensors) -> Weights:
    """What `packed` was given. It is empty if a checkpoint has no such group."""
    prefix = f"{group}/"
    return {key.removeprefix(prefix): torch.tensor(value) for key, value in tensors.items() if key.startswith(prefix)}


def weights_of(model: nn.Module) -> Weights:
    """Returns a copy on the CPU of the tensors in a module's state."""
    state = model.state_dict()
    return {name: value.to("cpu", copy=True) for name, value in state.items() if isinstance(value, Tensor)}


def load_weights(model: nn.Module, weights: Weights) -> None:
    """Raises ValueError if they are those of another module."""
    others = {name: value for name, value in model.state_dict().items() if not isinstance(value, Tensor)}
    try:
        model.load_state_dict(others | weights)
    except RuntimeError as error:
        raise ValueError(f"the run began with another model: {' '.join(str(error).split())}") from None


def pack_learner(model: nn.Module, optimizer: torch.optim.Optimizer) -> Tensors:
    tensors = {f"policy/{name}": value.numpy() for name, value in weights_of(model).items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= packed(f"optimizer.{index}", state)
    return tensors


def restore_learner(model: nn.Module, optimizer: torch.optim.Optimizer, tensors: Tensors) -> list[Weights]:
    """Loads the model and the optimizer, and returns the snapshots that were packed beside them, the oldest first."""
    groups = {key.partition("/")[0] for key in tensors}

    def numbered(kind: str) -> dict[int, Weights]:
        return {int(name.split(".")[1]): unpacked(name, tensors) for name in groups if name.startswith(f"{kind}.")}

    load_weights(model, unpacked("policy", tensors))
    optimizer.load_state_dict(optimizer.state_dict() | {"state": numbered("optimizer")})
    return [snapshot for _, snapshot in sorted(numbered("snapshot").items())]
