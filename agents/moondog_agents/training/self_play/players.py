"""The kinds of opponent and teacher in self-play.

Each has `act(own_rows, is_wanted)`, which gives an action for every game. It means something at least where it
`is_wanted`. On a GPU a player decides in all of its own rows, since picking out the wanted ones would wait for the GPU.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from moondog import BatchAgent
from moondog.agents import CompiledAgent, Player
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.networks.torch_modules import own_copy
from moondog_agents.training.self_play.envs import SelfPlayEnvs
from moondog_agents.training.torch_tools import (
    Weights,
    autocast,
    load_weights,
    masked_log_softmax,
    packed,
    sample_actions,
    unpacked,
    weights_of,
)


class AgentPlayer:
    """Any agent. It has a copy for each batch, since each batch is of another game."""

    def __init__(self, agents: Sequence[BatchAgent], envs: SelfPlayEnvs) -> None:
        self._agents = agents
        self._envs = envs
        self.renew()

    def renew(self) -> None:
        """It forgets all that a checkpoint would not hold, and takes new seeds from torch's generator."""
        self._players = [Player(agent, agent.game, int(torch.randint(2**62, ()))) for agent in self._agents]

    def act(self, own_rows: Tensor, is_wanted: Tensor) -> Tensor:
        actions = torch.zeros_like(self._envs.players)
        for (batch, rows), player in zip(self._envs.each_batch(), self._players, strict=True):
            if self._envs.is_on_gpu and isinstance(player.agent, CompiledAgent):
                # The player's own keys come from Python, so a CUDA graph would replay the same ones for ever.
                actions[rows] = player.agent.act_with_keys(batch, torch.randint_like(actions[rows], 2**62))
            else:
                wanted = is_wanted[rows]
                actions[rows][wanted] = torch.as_tensor(player.act_batch(batch.positions[wanted]))
        return actions


class ModulePlayer:
    """A network that runs in torch, on the games' device. At a temperature of 0 it takes its likeliest actions."""

    def __init__(self, module: nn.Module, envs: SelfPlayEnvs, precision: torch.dtype, temperature: float = 1) -> None:
        self.module = module.to(envs.players.device)
        self._envs = envs
        self._precision = precision
        self._temperature = temperature

    def act(self, own_rows: Tensor, is_wanted: Tensor) -> Tensor:
        envs = self._envs
        actions = torch.zeros_like(envs.players)
        rows = own_rows if envs.is_on_gpu else is_wanted.nonzero()[:, 0]
        if not len(rows):
            return actions
        with autocast(rows.device, self._precision):
            logits, _ = self.module(envs.as_floats(envs.observations[rows]))
        log_probs = masked_log_softmax(logits.reshape(len(rows), -1) / (self._temperature or 1), envs.masks[rows])
        return actions.index_copy_(0, rows, sample_actions(log_probs) if self._temperature else log_probs.argmax(1))


class PastPlayer:
    """Snapshots of the learner. A game keeps the one that it was dealt with until it ends.

    Two play at a time, so that their games share two forward passes. New deals go to the newer. Once the older has no
    game left, another snapshot is drawn in its place, and becomes the newer.
    """

    def __init__(self, learner: nn.Module, envs: SelfPlayEnvs, precision: torch.dtype, owns: Tensor) -> None:
        self._rivals = [ModulePlayer(own_copy(learner), envs, precision) for _ in range(2)]
        self._weights = [weights_of(learner)] * 2
        self._owns = owns
        self._newer = owns.new_zeros((), dtype=torch.int64)
        self._rival_of_game = torch.zeros_like(owns, dtype=torch.int64)

    def draw(self, snapshots: Sequence[Weights]) -> None:
        if (self._rival_of_game[self._owns] == self._newer).all():
            self._newer.copy_(1 - self._newer)
            self._load(int(self._newer), snapshots[int(torch.randint(len(snapshots), ()))])

    def act(self, own_rows: Tensor, is_wanted: Tensor) -> Tensor:
        is_of_first = self._rival_of_game == 0
        first = self._rivals[0].act(own_rows, is_wanted & is_of_first)
        second = self._rivals[1].act(own_rows, is_wanted & ~is_of_first)
        return torch.where(is_of_first, first, second)

    def reseat(self, dones: Tensor) -> None:
        self._rival_of_game.copy_(torch.where(dones, self._newer, self._rival_of_game))

    def tensors(self) -> Tensors:
        tensors = packed("past", {"newer": self._newer, "rival_of_game": self._rival_of_game})
        for index, weights in enumerate(self._weights):
            tensors |= packed(f"rival.{index}", weights)
        return tensors

    def restore(self, tensors: Tensors, latest: Weights) -> None:
        """Where the checkpoint has no games of this process, both rivals start as the latest network."""
        for index in range(len(self._rivals)):
            self._load(index, unpacked(f"rival.{index}", tensors) or latest)
        if stored := unpacked("past", tensors):
            self._newer.copy_(stored["newer"])
            self._rival_of_game.copy_(stored["rival_of_game"])

    def _load(self, index: int, weights: Weights) -> None:
        self._weights[index] = weights
        load_weights(self._rivals[index].module, weights)
