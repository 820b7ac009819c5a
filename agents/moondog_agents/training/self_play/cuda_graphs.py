"""PPO whose rollout and gradient step are each replayed as one CUDA graph.

Both are thousands of small kernels, which Python launches more slowly than a GPU runs them. A graph records the
launches once. A replay runs no Python, and reads and writes the very tensors that were recorded.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

from moondog_agents.training.self_play.ppo import Samples, SelfPlayPPO
from moondog_agents.training.self_play.schedule import Schedule

Result = TypeVar("Result")


class Graph(Generic[Result]):
    """Records what a function does on the GPU, without running it. Each call then does that for new arguments."""

    def __init__(self, function: Callable[..., Result], *examples: Tensor) -> None:
        self._arguments = [example.clone() for example in examples]
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            self._result = function(*self._arguments)

    def __call__(self, *arguments: Tensor) -> Result:
        """The next call overwrites the result."""
        for recorded, given in zip(self._arguments, arguments, strict=True):
            recorded.copy_(given)
        self._graph.replay()
        return self._result


class GraphedPPO(SelfPlayPPO):
    """It learns what `SelfPlayPPO` does, if neither the network nor an opponent needs Python to run again."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._is_warmed_up = False
        self._aids: tuple[bool, bool] | None = None
        self._rollout: Graph[Samples] | None = None
        self._learning: Graph[dict[str, Tensor]] | None = None

    def update(self, progress: float) -> dict[str, float]:
        """The first update is not recorded, since it loads the kernels and makes the optimizer's state."""
        with torch.cuda.device(self.envs.players.device):
            terms = super().update(progress)
        self._is_warmed_up = True
        return terms

    def follow(self, schedule: Schedule[float]) -> None:
        super().follow(schedule)
        if self._aids != (self._imitates, self._penalises):  # these decide which kernels run
            self._aids = self._imitates, self._penalises
            self._rollout = None
            self._learning = None

    def collect_rollout(self) -> Samples:
        if not self._is_warmed_up:
            return super().collect_rollout()
        self._rollout = self._rollout or Graph(super().collect_rollout)
        return self._rollout()

    def gradient_step(self, samples: Samples, rows: Tensor, row_weights: Tensor) -> dict[str, Tensor]:
        plain_step = super().gradient_step
        if not self._is_warmed_up:
            return plain_step(samples, rows, row_weights)
        # The samples are the result of the rollout's graph, so they are the same tensors in every update.
        self._learning = self._learning or Graph(lambda *drawn: plain_step(samples, *drawn), rows, row_weights)
        return {name: term.clone() for name, term in self._learning(rows, row_weights).items()}
