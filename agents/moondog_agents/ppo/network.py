"""A trained network, run with NumPy."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from moondog.engine.game import Game
from moondog_agents.ppo import tensor_files

Floats = NDArray[np.float32]


@functools.cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@dataclass(frozen=True)
class Network:
    """A policy: ReLU layers over some of the observation, ending in a logit for each action and a value."""

    inputs: NDArray[np.int32]
    """Which numbers of the observation it reads."""
    layers: list[tuple[Floats, Floats]]
    """The weights [inputs, outputs] and biases of each."""

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> Floats:
        return self.evaluate(observations)[0]

    def evaluate(self, observations: Floats) -> tuple[Floats, Floats]:
        """The logits [n, actions], and the viewer's expected payoff [n]."""
        signal = observations.take(self.inputs, axis=1)
        with _blas().limit(limits=1):  # more threads gain little here, and on a busy machine they stall each other
            for depth, (weights, biases) in enumerate(self.layers):
                signal = (np.maximum(signal, 0) if depth else signal) @ weights + biases
        return signal[:, :-1], signal[:, -1]

    def save(self, path: Path, game: Game, details: Mapping[str, Any]) -> None:
        tensors: tensor_files.Tensors = {"inputs": self.inputs}
        for depth, (weights, biases) in enumerate(self.layers):
            tensors |= {f"weights.{depth}": weights, f"biases.{depth}": biases}
        tensor_files.save(path, "policy", game, tensors, details)

    @classmethod
    def load(cls, path: str | os.PathLike[str], game: Game) -> Self:
        tensors, _ = tensor_files.load(path, "policy", game)
        try:
            layers = [(tensors[f"weights.{depth}"], tensors[f"biases.{depth}"]) for depth in range(len(tensors) // 2)]
            network = cls(tensors["inputs"], layers)
            logits, _ = network.evaluate(np.zeros((1, game.observation_size), np.float32))
            if logits.shape != (1, game.num_actions):
                raise ValueError(f"it gives {logits.shape[1]} logits for {game.num_actions} actions")
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{os.fspath(path)} does not hold a network for {game.name}: {error}") from None
        return network
