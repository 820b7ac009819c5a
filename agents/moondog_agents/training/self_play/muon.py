"""The optimizer of self-play: Muon (Jordan and others, 2024) for matrices, and Adam for everything else.

Muon steps along the momentum with its singular values all set near 1. torch's own takes only matrices, and works in
bfloat16 even on a CPU that has to emulate it. The update is scaled to match Adam's, as Liu and others (2025) do. Here
the first and last layers get Muon too, which its authors leave to Adam.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.7750, 2.0315)  # from Muon's authors
_NEWTON_SCHULZ_STEPS = 5
_BETA1 = 0.9
_BETA2 = 0.99
_LEAST_SIDE = 16  # a narrower matrix is left to Adam
_ADAM_UPDATE_SIZE = 0.2  # the usual size of an entry of Adam's update, so that one learning rate serves both
_WEIGHT_DECAY = 0.01
_NEGLIGIBLE = 1e-15  # an idle weight's momentum would fade into subnormal numbers, which are very slow on Intel CPUs


def orthogonalise(matrices: Tensor) -> Any:
    """For each of a stack of matrices, one with the same singular vectors and singular values near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    a, b, c = _NEWTON_SCHULZ_COEFFICIENTS
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-12)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)  # b * gram + c * gram @ gram
        x = torch.baddbmm(x, polynomial, x, beta=a)  # a * x + polynomial @ x
    return x


class Muon(torch.optim.Optimizer):
    """Set `learning_rate`, a tensor, before each step.

    Parameters of one shape make a group, and are stepped as one stack.
    """

    def __init__(self, parameters: Iterable[Tensor], precision: torch.dtype) -> None:
        by_shape: dict[torch.Size, list[Tensor]] = {}
        for parameter in parameters:
            by_shape.setdefault(parameter.shape, []).append(parameter)
        super().__init__([{"params": group} for group in by_shape.values()], {})
        self.precision = precision
        self.learning_rate = torch.zeros(())

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            weights = group["params"]
            shape = weights[0].shape
            state = self.state[weights[0]]
            gradients = torch.stack([torch.zeros_like(each) if each.grad is None else each.grad for each in weights])
            # Both running means start at the first gradient, so they need no correction for bias.
            momentum = state.setdefault("momentum", gradients)
            momentum.copy_(momentum.lerp(gradients, 1 - _BETA1).hardshrink(_NEGLIGIBLE))
            if len(shape) == 2 and min(shape) >= _LEAST_SIDE:
                nesterov = gradients.lerp(momentum, _BETA1)
                update = orthogonalise(nesterov.to(self.precision)).float()
                scale = _ADAM_UPDATE_SIZE * max(shape) ** 0.5
                decay = 1 - self.learning_rate * _WEIGHT_DECAY
                torch._foreach_mul_(weights, decay)
            else:
                squares = gradients.square()
                mean_squares = state.setdefault("squares", squares).lerp_(squares, 1 - _BETA2)
                update = momentum / (mean_squares.sqrt() + 1e-8)
                scale = 1.0
            torch._foreach_sub_(weights, (update * (self.learning_rate * scale)).contiguous().unbind())
