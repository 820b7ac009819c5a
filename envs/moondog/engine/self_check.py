"""Before a GPU plays for a user, it plays some games beside the CPU, and every byte must be the same.

A driver compiles the kernels for the card at hand, so no test made elsewhere can vouch for them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog.checks import DeviceError
from moondog.compiler import Unit
from moondog.compiler.records import Record
from moondog.engine import choosers, position_kernels as kernels
from moondog.engine.choosers import Chooser
from moondog.engine.devices import POSITIONS, Device, Host
from moondog.engine.header import MAX_ACTIONS

GAMES = 200  # not a whole number of blocks, so the last block has idle threads
STEPS = 300
CHOOSER_STEPS = 30
STEPS_APART = 12  # so that the games are at all stages of play, and some end during the check
PLAYOUTS = 8

_KEY = 1
_ALL_ROWS = _DECIDERS = _NO_SEEDS = np.empty(0, np.int64)


class _Comparison:
    """Games on the CPU. Each kernel runs on them, and on the GPU's copy of them."""

    def __init__(self, gpu: Device) -> None:
        self._gpu = gpu
        self._cpu = Host(gpu.game)
        self.states = self.zeros(np.uint8, gpu.game._rules.state_bytes)
        self.refusals = self.zeros(np.int64, 2)
        self.finals = np.zeros_like(self.states)
        self.ended = self.zeros(np.bool_)
        self._cpu.run(kernels.deal, GAMES, self.states, ~self.ended, _KEY)
        for step in range(GAMES * STEPS_APART):
            moving = GAMES - step // STEPS_APART
            self._cpu.run(kernels.step_and_restart, moving, *self.step_arguments(self.random_actions(step)))

    @staticmethod
    def zeros(dtype: type, *columns: int) -> NDArray[Any]:
        return np.zeros((GAMES, *columns), dtype)

    def random_actions(self, key: int) -> NDArray[np.int64]:
        actions = self.zeros(np.int64)
        arguments = self.states, _ALL_ROWS, Record(), _NO_SEEDS, key, actions
        self._cpu.run(choosers.choose_each, GAMES, *arguments, units=choosers.RANDOM.choosing_units)
        return actions

    def step_arguments(self, actions: NDArray[np.int64]) -> tuple[Any, ...]:
        players = self.zeros(np.int64)
        rewards = self.zeros(np.float32, self._cpu.game.players)
        return self.states, self.finals, actions, self.refusals, players, rewards, self.ended, self.zeros(np.bool_)

    def run(self, kernel: Callable[..., Any], *given: Any, units: tuple[Unit, ...] = POSITIONS) -> None:
        """Runs a kernel on both devices from the same bytes, and leaves the CPU's results in the arrays."""
        copies = list(map(self._copy_to_gpu, given))
        self._cpu.run(kernel, len(given[0]), *given, units=units)
        self._gpu.run(kernel, len(given[0]), *copies, units=units)
        for expected, found in zip(given, copies, strict=True):
            if isinstance(expected, np.ndarray) and expected.tobytes() != self._gpu.fetch(found).tobytes():
                raise DeviceError(
                    f"{self._gpu.name} does not play {self._cpu.game.id} as the CPU does: its kernel "
                    f"{kernel.__name__} gives other bytes; use device='cpu', or another driver"
                )

    def _copy_to_gpu(self, argument: Any) -> Any:
        if isinstance(argument, Record):
            return self._gpu.constant(argument)
        return self._gpu.put(argument.copy()) if isinstance(argument, np.ndarray) else argument


def compare_rules(gpu: Device) -> None:
    """Raises DeviceError unless every kernel of positions and batches gives the CPU's bytes."""
    game = gpu.game
    both = _Comparison(gpu)
    states = both.states
    both.run(kernels.deal, np.zeros_like(states), np.ones(GAMES, np.bool_), _KEY)
    for step in range(STEPS):
        actions = both.random_actions(_KEY + step)
        observations = both.zeros(np.uint8, game._rules.observation_bytes)
        both.run(kernels.observe_on_zeros, states, _ALL_ROWS, _DECIDERS, observations)
        both.run(kernels.mark_legal, states, _ALL_ROWS, both.zeros(np.bool_, game.num_actions))
        children = np.zeros_like(states)
        both.run(kernels.determinize, states, _ALL_ROWS, _DECIDERS, _NO_SEEDS, step, children)
        both.run(kernels.step, children, _ALL_ROWS, actions, both.refusals)
        both.run(kernels.read_returns, children, both.zeros(np.float64, game.players))
        both.run(kernels.step_and_restart, *both.step_arguments(actions))
    both.run(kernels.copy_before_restart, states, both.finals, np.arange(GAMES) % 2 == 0, np.zeros_like(states))
    both.run(kernels.read_scores, states, both.zeros(np.int64, game.players))
    for kernel in (kernels.read_rng_keys, kernels.read_players, kernels.read_keys):
        both.run(kernel, states, both.zeros(np.int64))


def compare_chooser(gpu: Device, chooser: Chooser) -> None:
    """Raises DeviceError unless the chooser's ratings, choices and playouts are those of the CPU."""
    both = _Comparison(gpu)
    states = both.states
    units = chooser.choosing_units
    for step in range(CHOOSER_STEPS):
        if chooser.rating_units:
            ratings = both.zeros(np.float32, MAX_ACTIONS)
            both.run(choosers.rate_each, states, chooser.settings, ratings, units=chooser.rating_units)
        actions = both.zeros(np.int64)
        both.run(choosers.choose_each, states, _ALL_ROWS, chooser.settings, _NO_SEEDS, step, actions, units=units)
        both.run(kernels.step_and_restart, *both.step_arguments(actions))
    returns = both.zeros(np.float32, gpu.game.players)
    both.run(choosers.play_out, states[:PLAYOUTS], chooser.settings, _KEY, returns, units=units)
