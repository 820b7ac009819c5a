"""Muon (Keller Jordan and others, 2024) for matrices, and Adam for everything else.

torch's own Muon takes only matrices, and works in bfloat16 even on a CPU that has to emulate it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # their coefficients
_ROUNDS = 5
_MOMENTUM, _SQUARES = 0.9, 0.99
_LEAST_SIDE = 16
_ADAMS_STEP = 0.2  # the usual size of an entry of Adam's update, so that one rate serves both
_DECAY = 0.01
_NEGLIGIBLE = 1e-15  # an idle weight's momentum would fade into subnormal numbers, which are very slow on Intel CPUs


def orthogonal(matrices: Tensor) -> Any:
    """For each of a stack, the same directions with singular values near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    (a, b, c), x = _NEWTON_SCHULZ, matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-12)
    for _ in range(_ROUNDS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], precision: torch.dtype) -> None:
        # Those of one shape make a group, and are stepped as one stack.
        groups: dict[torch.Size, list[Tensor]] = {}
        for each in parameters:
            groups.setdefault(each.shape, []).append(each)
        super().__init__([{"params": each} for each in groups.values()], {})
        self.precision, self.rate = precision, 0.0

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            weights = group["params"]
            gradients = torch.stack([torch.zeros_like(each) if each.grad is None else each.grad for each in weights])
            state, shape = self.state[weights[0]], weights[0].shape
            momentum = state.get("momentum", gradients).lerp(gradients, 1 - _MOMENTUM)
            state["momentum"] = momentum = momentum.hardshrink(_NEGLIGIBLE)
            if len(shape) == 2 and min(shape) >= _LEAST_SIDE:
                update = orthogonal(gradients.lerp(momentum, _MOMENTUM).to(self.precision)).float()
                size = _ADAMS_STEP * max(shape) ** 0.5
                torch._foreach_mul_(weights, 1 - self.rate * _DECAY)
            else:  # both averages start at the first gradient, so they need no correction
                squares = gradients.square()
                update, size = (
                    momentum / (state.setdefault("squares", squares).lerp_(squares, 1 - _SQUARES).sqrt() + 1e-8),
                    1.0,
                )
            torch._foreach_add_(weights, update.contiguous().unbind(), alpha=-self.rate * size)
