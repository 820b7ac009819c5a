"""Which numbers of the observation a network reads, and on what scale."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moondog import Game
from moondog_agents.networks.network import Floats
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.specs import make

_SAMPLE_GAMES = 128
_SAMPLE_STEPS = 400
_MAX_RANDOM_SHARE = 0.5  # the games of the sample range from no random moves to this share
_TARGET_STD = 0.3  # of a scaled input; at 1, each update to a thousand weights a unit overshoots
_MIN_STD = 0.2  # a lower one counts as this, so that a rare flag is not blown up
_MIN_STD_OF_ROOTS = 0.3  # the same for the square root of a count
_CONSTANT_STD = 2e-3  # a column with no more than this counts as constant


@dataclass(frozen=True)
class Inputs:
    """Standardises observations.

    Attributes:
        columns: The indices of the columns that are read, [inputs].
        centre: The mean of each, which is subtracted, [inputs].
        gain: What each is then multiplied by, [inputs].
        takes_roots: Whether the square root of each column is taken first.
    """

    columns: NDArray[np.int32]
    centre: Floats
    gain: Floats
    takes_roots: bool = False

    @classmethod
    def measure(cls, games: Sequence[Game], seed: int) -> Self:
        """Returns the inputs of `train`. They leave out the columns that never vary, such as those of empty seats.

        Args:
            games: The options and packs that will be trained on.
            seed: It decides the sample of play that the columns are measured in.
        """
        mean, std = _mean_and_std(_sample(games, seed))
        columns = np.flatnonzero(std > _CONSTANT_STD).astype(np.int32)
        gain = _TARGET_STD / np.maximum(std[columns], _MIN_STD)
        return cls(columns, mean[columns], gain.astype(np.float32))

    @classmethod
    def measure_all(cls, games: Sequence[Game], seed: int) -> Self:
        """Returns the inputs of `selfplay`, which has every column. The arguments are those of `measure`.

        Where the observation is bytes, each is a count, and most are far below the number that reads as 1. So the scale
        goes by the count itself, and its square root is taken, since one Credit more matters most to the poor.
        """
        scale = games[0].observation_scale
        if scale is None:
            mean, std = _mean_and_std(_sample(games, seed))
            min_std: Any = _MIN_STD
        else:
            mean, std = _mean_and_std(map(np.sqrt, _sample(games, seed)))
            # A constant column learns no weights, so it stays small for the options in which it does vary.
            min_std = _MIN_STD_OF_ROOTS * np.where(std > _CONSTANT_STD, np.sqrt(scale), 1)
        columns = np.arange(len(mean), dtype=np.int32)
        return cls(columns, mean, _TARGET_STD / np.maximum(std, min_std), takes_roots=scale is not None)

    @classmethod
    def of(cls, checkpoint: Tensors) -> Self:
        """Reads what `packed` put in a checkpoint."""
        columns, centre, gain, takes_roots = (checkpoint[f"inputs/{field.name}"] for field in fields(cls))
        return cls(columns, centre, gain, bool(takes_roots))

    def packed(self) -> Tensors:
        """Returns its tensors, named for a checkpoint."""
        return {f"inputs/{name}": np.asarray(value) for name, value in asdict(self).items()}

    def __call__(self, observations: Floats) -> Floats:
        """Turns observations [n, size] into a network's inputs [n, inputs]."""
        inputs = observations.take(self.columns, axis=1)
        if self.takes_roots:
            np.sqrt(inputs, out=inputs)
        inputs -= self.centre
        inputs *= self.gain
        return inputs


def _sample(games: Sequence[Game], seed: int) -> Iterator[Floats]:
    """Yields batches of observations. The heuristic plays with some random moves, which reach rare decisions too."""
    generator = np.random.default_rng(seed)
    random_shares = np.linspace(0, _MAX_RANDOM_SHARE, _SAMPLE_GAMES)
    for game in games:
        batch = game.new_batch(_SAMPLE_GAMES, seed)
        heuristic = make("heuristic", game, seed)
        random_agent = make("random", game, seed)
        observations = batch.reset().observation
        for _ in range(_SAMPLE_STEPS):
            yield observations
            is_random = generator.random(_SAMPLE_GAMES) < random_shares
            actions = np.where(is_random, random_agent.act_batch(batch), heuristic.act_batch(batch))
            observations = batch.step(actions).observation


def _mean_and_std(batches: Iterator[Floats]) -> tuple[Floats, Floats]:
    """Of each column. All the batches have the same length."""
    moments = [(batch.mean(axis=0), np.square(batch).mean(axis=0)) for batch in batches]
    mean, mean_square = np.array(moments, np.float64).mean(axis=0)
    std = np.sqrt(np.maximum(mean_square - mean**2, 0))
    return mean.astype(np.float32), std.astype(np.float32)
