"""Turns the weights in a checkpoint into an agent. Training goes on whether or not they can be stored."""

import copy
import warnings
from collections.abc import Hashable
from typing import Any

import torch
from torch import nn

from moondog import Game
from moondog.agents import Policy
from moondog_agents.networks import exporting
from moondog_agents.networks.network import Network
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.networks.torch_modules import own_copy
from moondog_agents.training.torch_tools import load_weights, unpacked

_graphs: dict[Hashable, Any] = {}


class PolicyMaker:
    """Exports a module once, which takes seconds, and then puts each checkpoint's weights into that graph.

    Args:
        model: The module in training. This keeps a copy on the CPU.
        game: The game to check each export on.
        temperature: What the logits are divided by.
        design: For a built-in network, all that its graph depends on. A sweep then exports each design only once.
    """

    def __init__(self, model: nn.Module, game: Game, temperature: float, design: Hashable | None) -> None:
        self._module = own_copy(model)
        self._game = game
        self._temperature = temperature
        self._design = design
        self._graph: Any = None
        self._is_exportable = True

    def policy(self, game: Game, checkpoint: Tensors) -> Network | Policy:
        """Returns a `Network`. If there can be none, it warns, and returns a policy that runs the module in torch."""
        load_weights(self._module, unpacked("policy", checkpoint))
        if self._is_exportable:
            try:
                self._graph = self._graph or self._trace()
                network = exporting.checked_network(self._graph, self._module, self._game)
                return network.as_agent(game).network.with_temperature(self._temperature)
            except ValueError as error:
                self._is_exportable = self._graph is not None  # other weights may pass the check
                outcome = "The run goes on without a policy file. Its checkpoint and `result.model` have the weights."
                warnings.warn(f"{error}. {outcome}", stacklevel=1)
        return self._logits

    def _trace(self) -> Any:
        if self._design is None:
            return exporting.trace(self._module, self._game)
        if self._design not in _graphs:
            _graphs[self._design] = exporting.trace(self._module, self._game)
        return copy.deepcopy(_graphs[self._design])

    @torch.no_grad()
    def _logits(self, observations: Any, masks: Any) -> Any:
        logits, _ = self._module(torch.from_numpy(observations))
        return logits.reshape(masks.shape) / self._temperature
