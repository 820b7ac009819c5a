"""Start-up time and memory, each measured in a new process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

import moondog
from moondog import compiled

_FIRST_STEP = """
import sys, moondog
state = moondog.load(sys.argv[1]).new_state(0)
state.step(state.legal_actions()[0])
"""
_MANY_PACKS = """
import sys, time, moondog
start = time.perf_counter()
moondog.load(sys.argv[1], players=4, content="generated:0-499")
print(time.perf_counter() - start)
"""
_TEN_MILLION_STEPS = """
import resource, sys, moondog, moondog_agents
game = moondog.load(sys.argv[1], players=4)
batch, agent = game.new_batch(1000, seed=0), moondog_agents.make("random", game)
batch.reset()
for steps in 100, 10_000:
    for _ in range(steps):
        step = batch.step(agent.act_batch(batch))
    with open("/proc/self/statm") as usage:
        print(int(usage.read().split()[1]) * resource.getpagesize() / 1e6)
"""


@dataclass(frozen=True)
class Footprint:
    state_bytes: int
    cold_seconds: float
    """From starting Python to the end of the first step, with an empty cache."""
    warm_seconds: float
    """The median of five."""
    seconds_for_500_packs: float
    """To load a mixture of generated packs, as the first thing that a process does."""
    megabytes: list[float]
    """Resident, before and after ten million steps of a batch. Measured only on Linux."""


def _run(script: str, name: str, cache: str | None = None) -> tuple[float, str]:
    environment = os.environ | ({"MOONDOG_CACHE_DIR": cache} if cache else {})
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", script, name], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout.decode()


def measure(name: str) -> Footprint:
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (_run(_FIRST_STEP, name, cache)[0] for _ in range(6))
    megabytes = _run(_TEN_MILLION_STEPS, name)[1].split() if sys.platform == "linux" else []
    size = compiled.size_of(moondog.definition(name).state)
    loading = float(_run(_MANY_PACKS, name)[1])
    return Footprint(size, cold, statistics.median(warm), loading, [round(float(each), 1) for each in megabytes])
