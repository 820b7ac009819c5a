"""Spreads a run over the processes that `torchrun` has started.

Each process plays its own games, and DistributedDataParallel averages their gradients, so all have the same weights.
Process 0 leads: it alone runs the outer loop, and so keeps the clock, the folder and the callback. It tells the others
each call that it makes of its learner, and they make the same. So they need no access to its files.
"""

import atexit
import contextlib
import datetime
import functools
import os
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, distributed, nn

from moondog import Game
from moondog.rng import mix
from moondog_agents.networks.generators import own_random_generators, seed_generators
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.training import launch
from moondog_agents.training.hardware import choose_device, torch_threads
from moondog_agents.training.report import TrainingResult
from moondog_agents.training.settings import SelfPlaySettings

_PATIENCE = datetime.timedelta(days=1)  # the others wait while the leader evaluates, or its callback runs


@functools.cache
def _group(backend: str) -> Any:
    if not distributed.is_initialized():
        distributed.init_process_group("gloo")
        atexit.register(distributed.destroy_process_group)
    return distributed.new_group(backend=backend, timeout=_PATIENCE)


def _broadcast(*message: Any) -> Any:
    """The leader gives a message, and the others give nothing. All get the leader's."""
    box = [message]
    distributed.broadcast_object_list(box, 0, _group("gloo"))
    return box[0]


def _gather(own: Any) -> list[Any]:
    """The leader gets what each process gives, by rank."""
    gathered = [None] * launch.processes() if launch.rank() == 0 else None
    distributed.gather_object(own, gathered, 0, _group("gloo"))
    return gathered or []


def own_device(name: str) -> torch.device:
    """The processes on one machine each take a GPU of their own."""
    device = choose_device(name)
    if launch.processes() > 1 and device.type == "cuda":
        index = int(os.environ["LOCAL_RANK"])
        if device.index is not None or index >= torch.cuda.device_count():
            raise ValueError("under torchrun, give device='cuda' and start at most one process for each GPU")
        torch.cuda.set_device(index)
    return device


class _EveryWeightUsed(nn.Module):
    """DistributedDataParallel waits for a gradient of each weight, so those that a module leaves unused get zeros."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.model(observations)
        nothing = 0 * sum(weight.sum() for weight in self.model.parameters())
        return logits, values + nothing


def synchronised(model: nn.Module, device: torch.device) -> nn.Module:
    """Returns the model, or with several processes a wrapper whose gradients are their mean.

    Wrapping gives every process the leader's weights.
    """
    if launch.processes() == 1:
        return model
    group = _group("nccl" if device.type == "cuda" else "gloo")
    return nn.parallel.DistributedDataParallel(_EveryWeightUsed(model), process_group=group)


def mean_over_processes(figures: dict[str, float]) -> dict[str, float]:
    if launch.processes() == 1:
        return figures
    totals = torch.tensor(list(figures.values()), dtype=torch.float64)
    distributed.all_reduce(totals, group=_group("gloo"))
    return dict(zip(figures, (totals / launch.processes()).tolist(), strict=True))


class Leader:
    """The `Learner` of process 0. It passes each call on to the other processes, and to its own learner."""

    def __init__(self, make_learner: Callable[..., Any]) -> None:
        self._make_learner = make_learner
        self._is_in_a_call = False

    def lead(self, run: Callable[[Callable[..., Any]], TrainingResult]) -> TrainingResult:
        """Calls `run` with a way to make the learner. The other processes get its result, or its error."""
        try:
            result = run(self._begin)
        except Exception as error:
            if not self._is_in_a_call:  # in one they are not listening, and fail when this process ends
                with contextlib.suppress(Exception):
                    _broadcast("raise", error)
            raise
        _broadcast("return", result.to_dict())
        return result

    def _begin(self, game: Game, settings: SelfPlaySettings, seed: int, checkpoint: Tensors | None) -> "Leader":
        arguments = game, settings, seed, checkpoint
        self._learner = self._in_all(("begin", *arguments), lambda: self._make_learner(*arguments))
        return self

    def _in_all(self, message: tuple[Any, ...], own_part: Callable[[], Any]) -> Any:
        self._is_in_a_call = True
        _broadcast(*message)
        result = own_part()
        self._is_in_a_call = False
        return result

    def update(self, progress: float) -> int:
        seed = int(torch.randint(2**62, ()))
        steps: int = self._in_all(("update", progress, seed), lambda: self._learner.update(progress))
        return steps * launch.processes()

    def take_snapshot(self) -> None:
        self._in_all(("take_snapshot",), self._learner.take_snapshot)

    def tensors(self) -> Tensors:
        tensors: Tensors = self._learner.tensors()
        for rank, games in enumerate(self._in_all(("games",), lambda: _gather({}))):
            tensors |= {f"process.{rank}/{name}": tensor for name, tensor in games.items()}
        return tensors

    def restore(self, tensors: Tensors) -> None:
        self._in_all(("restore",), lambda: self._learner.restore(tensors))

    def __getattr__(self, name: str) -> Any:
        """What only reads the learner needs no other process."""
        return getattr(self._learner, name)


def follow(make_learner: Callable[..., Any]) -> TrainingResult:
    """Does what the leader says until its run ends, and returns its result with this process's model."""
    with contextlib.ExitStack() as stack:
        while True:
            match _broadcast():
                case "begin", game, settings, seed, checkpoint:
                    device = own_device(settings.device)
                    stack.enter_context(own_random_generators(device))
                    stack.enter_context(torch_threads(settings.threads))
                    learner = make_learner(game, settings, seed, checkpoint)
                case ("restore",):
                    learner.restore(checkpoint, games=_own_games(checkpoint))
                case "update", progress, seed:
                    seed_generators(mix(seed, launch.rank()) % 2**32, device)
                    learner.update(progress)
                case ("take_snapshot",):
                    learner.take_snapshot()
                case ("games",):
                    _gather(learner.games())
                case "raise", error:
                    raise error
                case "return", result:
                    return TrainingResult.from_dict(result).with_model(learner.trained_model())


def _own_games(checkpoint: Tensors) -> Tensors:
    """They are empty if the run had fewer processes."""
    prefix = f"process.{launch.rank()}/"
    return {name.removeprefix(prefix): tensor for name, tensor in checkpoint.items() if name.startswith(prefix)}
