"""A test that asks for `device` runs on the CPU, on the stand-in for a GPU, and on a real one if there is any."""

import pytest

from tests.support import games
from tests.support.devices import NEEDS_A_GPU, StandIn

CUDA = pytest.param("cuda", marks=NEEDS_A_GPU)


@pytest.fixture(params=[name for name in games.VERSIONS if name.endswith("-v1")])
def game(request):
    return games.short(request.param, players=3)


@pytest.fixture(params=["cpu", "stand-in", CUDA])
def device(request, game):
    return StandIn(game) if request.param == "stand-in" else request.param


@pytest.fixture(params=["stand-in", CUDA])
def gpu_for(request):
    return StandIn if request.param == "stand-in" else lambda game: "cuda"


@pytest.fixture
def gpu(gpu_for, game):
    return gpu_for(game)


@pytest.fixture
def states(game):
    """From all stages of play. The last two are over."""
    running = [games.after(game, decisions, seed) for seed, decisions in enumerate(range(0, 40, 3))]
    return running + [games.finished(game, seed)[0] for seed in range(2)]


@pytest.fixture
def positions(game, states, device):
    return game.stack(states, device)
