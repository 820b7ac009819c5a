"""The games that self-play runs in: a batch for each player count and variant, stepped as one."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from moondog import Batch, BatchStep, Game, rng
from moondog.kit import MAX_PLAYERS
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.specs import make

# Games that were dealt together would all be at one stage of play, so they start in groups, some random steps apart.
_START_GROUPS = 16
_STEPS_APART = 12


class Outcome(NamedTuple):
    """What one step paid. Seats are absolute, and those that a game does not have get 0."""

    rewards: Tensor  # [games, seats]
    margin_gains: Tensor  # [games, seats], the change in each seat's score less the mean of its opponents'
    dones: Tensor  # [games], whether the game ended and was dealt again


class SelfPlayEnvs:
    """A vector environment in which the caller plays every seat. A game that ends is dealt again in the same step.

    Attributes:
        observations: Of whoever decides, [games, size]. They are bytes if the game has those, and `as_floats` reads
            them. Each step overwrites this, `masks` and `players`.
        masks: The legal actions, [games, actions].
        players: The seat that decides, [games].
        seat_counts: How many seats each game has, [games].
        is_seated: Which of the four seats each game has, [games, seats].
        is_on_gpu: Whether reading a tensor's value would wait for a GPU.
    """

    def __init__(self, counts: dict[Game, int], seed: int, device: torch.device) -> None:
        """`counts` says how many games of each kind are played."""
        first = next(iter(counts))
        scale = first.observation_scale
        self._scale = None if scale is None else torch.tensor(scale, device=device)
        dtype = "float32" if scale is None else "uint8"
        self.batches = [
            game.new_batch(count, rng.mix(seed, index), device=device, dtype=dtype)
            for index, (game, count) in enumerate(counts.items())
        ]
        ends = itertools.accumulate(counts.values(), initial=0)
        self._spans = [slice(*span) for span in itertools.pairwise(ends)]
        # A step takes a GPU as long for few games as for many, so there the batches run side by side.
        is_parallel = device.type == "cuda" and len(counts) > 1
        self._streams = [torch.cuda.Stream(device) for _ in counts] if is_parallel else []

        total = sum(counts.values())
        self.is_on_gpu = self.batches[0].device != "cpu"
        self.observations = torch.zeros(total, first.observation_size, dtype=getattr(torch, dtype), device=device)
        self.masks = torch.zeros(total, first.num_actions, dtype=torch.bool, device=device)
        self.players = torch.zeros(total, dtype=torch.int64, device=device)
        seat_counts = [game.players for game, count in counts.items() for _ in range(count)]
        self.seat_counts = torch.tensor(seat_counts, device=device)
        self.is_seated = torch.arange(MAX_PLAYERS, device=device) < self.seat_counts[:, None]
        self._scores = torch.zeros(total, MAX_PLAYERS, device=device)
        for batch, rows in self.each_batch():
            self._record(batch, rows, _staggered_start(batch, seed))

    def as_floats(self, observations: Tensor) -> Tensor:
        """Returns a new tensor of what a network takes, so a network may change it."""
        floats = observations.to(torch.float32, copy=True)
        return floats if self._scale is None else floats.mul_(self._scale)

    def heuristic_values(self) -> Tensor:
        """The heuristic's rating of each action, in points of score: [games, actions]. An illegal one has -inf."""
        ratings = torch.empty_like(self.masks, dtype=torch.float32)
        for batch, rows in self.each_batch():
            ratings[rows] = torch.as_tensor(batch.positions.heuristic_values())
        return ratings

    def each_batch(self) -> Iterator[tuple[Batch, slice]]:
        """Yields each batch with its rows of the tensors. On a GPU, the loop's body runs on the batch's own stream."""
        if not self._streams:
            yield from zip(self.batches, self._spans, strict=True)
            return
        main = torch.cuda.current_stream(self.players.device)
        for batch, rows, stream in zip(self.batches, self._spans, self._streams, strict=True):
            stream.wait_stream(main)
            with torch.cuda.stream(stream):
                yield batch, rows
        for stream in self._streams:
            main.wait_stream(stream)

    def step(self, actions: Tensor) -> Outcome:
        """Takes one action in each game."""
        scores_before = self._scores.clone()
        scores_after = torch.zeros_like(scores_before)
        rewards = torch.zeros_like(scores_before)
        dones = torch.zeros_like(self.is_seated[:, 0])
        for batch, rows in self.each_batch():
            seats = slice(batch.game.players)
            step = batch.step(actions[rows])
            rewards[rows, seats] = torch.as_tensor(step.rewards)
            dones[rows] = torch.as_tensor(step.terminated | step.truncated)
            scores_after[rows, seats] = torch.as_tensor(batch.final_positions.scores())  # before any new deal
            self._record(batch, rows, step)
        gains = scores_after - scores_before
        seat_counts = self.seat_counts[:, None]
        # A seat's gain less the mean of the others' is this, written with the sum over all seats.
        margin_gains = (seat_counts * gains - gains.sum(1, keepdim=True)) / (seat_counts - 1)
        return Outcome(rewards, margin_gains * self.is_seated, dones)

    def check(self) -> None:
        """Raises any error that a GPU has met since the last check."""
        for batch in self.batches:
            batch.check()

    def tensors(self) -> Tensors:
        """A copy of the games in progress, for a checkpoint."""
        return {
            f"games.{index}/positions": np.frombuffer(batch.positions.to_bytes(), np.uint8)
            for index, batch in enumerate(self.batches)
        }

    def restore(self, tensors: Tensors) -> None:
        """Goes on with a checkpoint's games. If it has none, or those of another release, the new deals stay."""
        for index, (batch, rows) in enumerate(self.each_batch()):
            with suppress(KeyError, ValueError):
                stored = batch.game.positions_from_bytes(tensors[f"games.{index}/positions"].tobytes(), batch.device)
                self._record(batch, rows, batch.resume(stored))

    def _record(self, batch: Batch, rows: slice, step: BatchStep) -> None:
        self.observations[rows] = torch.as_tensor(step.observation)
        self.masks[rows] = torch.as_tensor(step.action_mask)
        self.players[rows] = torch.as_tensor(step.player)
        self._scores[rows, : batch.game.players] = torch.as_tensor(batch.positions.scores())


def _staggered_start(batch: Batch, seed: int) -> BatchStep:
    mover = make("random", batch.game, seed)
    step = batch.reset()
    for group in range(_START_GROUPS):
        for _ in range(_STEPS_APART):
            batch.step(mover.act_batch(batch))
        step = batch.reset(rows=slice(group, None, _START_GROUPS))
    return step
