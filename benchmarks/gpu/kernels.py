"""Each kernel's time on a GPU, for several block sizes.

A kernel is timed through the public call that launches it, from an idle GPU to an idle GPU. So each time includes one
launch from Python, of which `read_players` is little more than a measure.
"""

import copy
import functools
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

import moondog
import moondog_agents
from benchmarks import ours
from benchmarks.gpu.batches import PARTING
from moondog import compiled

ROUNDS = 3
LONGEST_CALL = 1.0  # seconds; a call that the last size shows to be slower is left out, to keep the whole run short

Call = Callable[[], object]


def _calls(batch: moondog.Batch, device: torch.device) -> dict[str, Callable[[], Call]]:
    """For each kernel, a function that makes its inputs and returns the call to time."""
    game = batch.game
    positions = batch.positions
    random, heuristic = (moondog_agents.make(spec, game) for spec in ("random", "heuristic"))
    actions = random.act_batch(positions)
    calls: dict[str, Call] = {
        "deal": functools.partial(game.new_positions, len(batch), 0, device),
        "observe_on_zeros": functools.partial(positions.observe, dtype="uint8"),
        "mark_legal": positions.action_mask,
        "determinize": functools.partial(positions.determinize, seed=0),
        "copy_before_restart": lambda: batch.final_positions,
        "read_players": lambda: positions.player,
        "read_rng_keys": lambda: positions.rng_keys,
        "read_scores": positions.scores,
        "read_returns": positions.returns,
        "read_keys": positions.keys,
        "choose_each, random": functools.partial(random.act_batch, batch),
        "choose_each, heuristic": functools.partial(heuristic.act_batch, batch),
        "rate_each": positions.heuristic_values,
        "play_out, random": positions.playouts,
    }
    return {
        "step": lambda: functools.partial(copy.copy(positions).step, actions),
        "step_and_restart, with observations and masks": lambda: functools.partial(batch.step, random.act_batch(batch)),
        **{name: functools.partial(calls.__getitem__, name) for name in calls},
    }


def _seconds(prepare: Callable[[], Call], device: torch.device) -> float:
    wait = torch.get_device_module(device).synchronize
    times: list[float] = []
    while len(times) < ROUNDS and sum(times) < LONGEST_CALL / ROUNDS:
        call = prepare()
        wait()
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def kernel_times(
    games: moondog.Positions, sizes: Sequence[int], block_sizes: Sequence[int], device: torch.device
) -> Iterator[dict[str, Any]]:
    """Yields a row for each kernel and number of games, with the milliseconds by block size. `sizes` must ascend."""
    seconds_a_game: dict[tuple[str, int], float] = {}
    for size in sizes:
        batch = ours.running(games, size, device=device, dtype="uint8")
        mover = moondog_agents.make("random", games.game)
        for _ in range(PARTING):
            batch.step(mover.act_batch(batch))
        for kernel, prepare in _calls(batch, device).items():
            if size == sizes[0]:
                prepare()()  # loads the kernel
            milliseconds = {}
            for threads in block_sizes:
                if seconds_a_game.get((kernel, threads), 0) * size <= LONGEST_CALL:
                    with compiled.cuda_block_size(threads):
                        seconds = _seconds(prepare, device)
                    seconds_a_game[kernel, threads] = seconds / size
                    milliseconds[threads] = 1000 * seconds
            yield {"game": games.game.id, "kernel": kernel, "size": size, "milliseconds": milliseconds}
        batch.check()
