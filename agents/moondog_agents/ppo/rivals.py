"""The learner's own networks as opponents."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from moondog_agents.learning.inputs import Inputs
from moondog_agents.learning.settings import SNAPSHOTS_KEPT
from moondog_agents.networks.network import Floats
from moondog_agents.ppo.model import LeanPolicy


def _round_up(count: int) -> int:
    """To a number with at most three significant bits."""
    unit = 1 << max(0, count.bit_length() - 3)
    return -(-count // unit) * unit


class Mirror:
    """A policy that plays with a copy of the learner's network.

    It runs on torch, not NumPy, since two libraries' threads would spin against each other.
    """

    network: LeanPolicy

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> Any:
        count, head = len(observations), self.network.action_net
        with torch.inference_mode():
            # In bfloat16, torch compiles a kernel for each new number of rows.
            signal = head.weight.new_zeros(_round_up(count), len(self._inputs.columns))
            signal[:count] = torch.from_numpy(self._inputs(observations))
            return head(self.network.features_extractor(signal))[:count].float()


class Rivals:
    def __init__(self, inputs: Inputs) -> None:
        self.latest, self.past = Mirror(inputs), Mirror(inputs)
        self.snapshots: list[dict[str, torch.Tensor]] = []

    def follow(self, learner: LeanPolicy) -> None:
        self._learner = learner
        self.latest.network, self.past.network = (copy.deepcopy(learner).to(learner.precision) for _ in range(2))

    def take_snapshot(self) -> None:
        self.snapshots = [*self.snapshots, copy.deepcopy(self._learner.state_dict())][-SNAPSHOTS_KEPT:]

    def rotate(self) -> None:
        """One snapshot plays at a time, so that all of its games share a forward pass."""
        self.latest.network.load_state_dict(self._learner.state_dict())
        earlier = self.snapshots or [self._learner.state_dict()]
        self.past.network.load_state_dict(earlier[int(torch.randint(len(earlier), ()))])
