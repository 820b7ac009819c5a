"""Steps a second of batches on a GPU, beside Pgx on the same card."""

import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

import moondog
import moondog_agents
from benchmarks import ours

ROUNDS = 5
STEPS = 10
PARTING = 30  # steps, in which copies of one game drift apart


def _median_rate(steps: Callable[[], int], wait: Callable[[], object]) -> float:
    """By the clock, from an idle GPU to an idle GPU."""
    rates = []
    for _ in range(ROUNDS):
        wait()
        start = time.perf_counter()
        taken = steps()
        wait()
        rates.append(taken / (time.perf_counter() - start))
    return statistics.median(rates)


def our_rate(games: moondog.Positions, size: int, device: torch.device, dtype: str, spec: str) -> dict[str, Any]:
    """The agent's choices count in the time, as they do for Pgx."""
    batch = ours.running(games, size, device=device, dtype=dtype)
    agent = moondog_agents.make(spec, games.game)

    def play(count: int = STEPS) -> int:
        for _ in range(count):
            _held = batch.step(agent.act_batch(batch))  # as a caller holds one step while the next is written
        return size * count

    play(PARTING)
    rate = _median_rate(play, torch.get_device_module(device).synchronize)
    batch.check()
    mode = f"{dtype}, {spec}"
    return {"library": "Moondog", "game": games.game.id, "mode": mode, "size": size, "steps_per_second": rate}


def pgx_rate(name: str, size: int) -> dict[str, Any]:
    """The whole loop is one compiled call, which is how Pgx is fastest. Its steps include those with one choice."""
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)

    def step(state: Any, key: Any) -> tuple[Any, None]:
        choosing, dealing = jax.random.split(key)
        actions = jax.random.categorical(choosing, jax.numpy.log(state.legal_action_mask))
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, jax.random.split(dealing, size)), None

    steps = jax.jit(lambda state, key: jax.lax.scan(step, state, jax.random.split(key, STEPS))[0])
    keys = iter(jax.random.split(jax.random.PRNGKey(0), 100))
    state = jax.jit(jax.vmap(env.init))(jax.random.split(next(keys), size))

    def play() -> int:
        nonlocal state
        state = steps(state, next(keys))
        return size * STEPS

    for _ in range(PARTING // STEPS):
        play()
    rate = _median_rate(play, lambda: jax.block_until_ready(state))
    return {"library": "Pgx", "game": name, "mode": "random", "size": size, "steps_per_second": rate}
