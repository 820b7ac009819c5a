"""The learner's own networks as opponents."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from moondog_agents.ppo.inputs import Inputs
from moondog_agents.ppo.model import LeanPolicy
from moondog_agents.ppo.network import Floats

SNAPSHOTS_KEPT = 8


class Mirror:
    """A policy that plays with whichever torch network it is given.

    It runs on torch, not NumPy, since two libraries' threads would spin against each other.
    """

    network: LeanPolicy

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> Any:
        with torch.inference_mode():
            signal = torch.from_numpy(self._inputs(observations)).to(self.network.action_net.weight.device)
            return self.network.action_net(self.network.features_extractor(signal))


class Rivals:
    def __init__(self, inputs: Inputs) -> None:
        self.latest, self.past = Mirror(inputs), Mirror(inputs)
        self.snapshots: list[dict[str, torch.Tensor]] = []

    def follow(self, learner: LeanPolicy) -> None:
        self.latest.network, self.past.network = learner, copy.deepcopy(learner)

    def take_snapshot(self) -> None:
        self.snapshots = [*self.snapshots, copy.deepcopy(self.latest.network.state_dict())][-SNAPSHOTS_KEPT:]

    def rotate(self) -> None:
        """One snapshot plays at a time, so that all of its games share a forward pass."""
        if self.snapshots:
            self.past.network.load_state_dict(self.snapshots[int(torch.randint(len(self.snapshots), ()))])
