"""Random legal play in each of the ways that Moondog offers, with four players."""

import itertools
import random
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import moondog
import moondog_agents
from benchmarks.sampling import Subject, Work, timed

PLAYERS = 4
SCATTERED = 1024
MIDGAME = 50  # decisions

AEC = "PettingZoo loop"
BATCH = "batch of 1,024"
BYTES = "batch of 1,024, bytes"
EXPANSION = "gather, determinize, step and observe 1,024"
CHILDREN = "every legal child of 1,024"
CHILDREN_BYTES = "every legal child of 1,024, bytes"
ONE_THREAD = "batch of 4,096"
TWO_THREADS = "batch of 4,096, two threads"
HUGE_BATCH = "batch of 65,536"
PLAYOUTS = "playouts"
CLONE = "clone"
ZEROING = "only zeroing a batch of 1,024"


def aec_loop(env: Any) -> Iterator[Work]:
    """The usual PettingZoo loop, for any environment with an action mask."""
    generator = random.Random(0)
    seeds = itertools.count()

    def play() -> tuple[int, int]:
        env.reset(seed=next(seeds))
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                steps += len(legal) > 1
                env.step(legal[int(generator.random() * len(legal))])
        return steps, 1

    return timed(play)


def _batch(games: moondog.Positions, size: int, **settings: Any) -> Iterator[Work]:
    batch = running(games, size, **settings)
    agent = moondog_agents.make("random", games.game)
    while True:
        actions = agent.act_batch(batch)
        start = time.perf_counter()
        step = batch.step(actions)
        seconds = time.perf_counter() - start
        # A larger batch takes too few steps here for its endings to give the length of a game.
        yield Work(size, int(np.count_nonzero(step.terminated | step.truncated)) * (size == SCATTERED), seconds)


def scattered(game: moondog.Game) -> moondog.Positions:
    """Games at all stages of play. Games in lockstep would flatter the branch predictor, and a GPU even more."""
    games = game.new_positions(SCATTERED, seed=0)
    agent = moondog_agents.make("random", game)
    generator = np.random.default_rng(0)
    lengths = games.state(0).playouts(SCATTERED, seed=0).decisions
    goals = generator.integers(generator.choice(lengths, SCATTERED, p=lengths / lengths.sum()))
    for step in range(goals.max()):
        games.step(np.where(goals > step, agent.act_batch(games), -1))
        games[games.is_over] = game.new_positions(games.is_over.sum(), seed=1 + step)
    return games


def running(games: moondog.Positions, size: int, **settings: Any) -> moondog.Batch:
    """A batch of copies of these games, which soon part ways."""
    batch = games.game.new_batch(size, seed=0, **settings)
    batch.resume(games.game.stack([games], settings.get("device", "cpu"))[np.arange(size) % len(games)])
    return batch


def _expansion(games: moondog.Positions) -> Iterator[Work]:
    """What a search does for each layer of its leaves."""
    batch = running(games, len(games))
    agent = moondog_agents.make("random", games.game)
    generator = np.random.default_rng(0)
    for seed in itertools.count():
        parents = batch.positions
        actions = agent.act_batch(batch)
        rows = generator.permutation(len(games))
        start = time.perf_counter()
        children = parents[rows].determinize(seed=seed)
        children.step(actions[rows])
        children.observe()
        yield Work(len(rows), 0, time.perf_counter() - start)
        batch.step(actions)


def _children(games: moondog.Positions, dtype: str) -> Iterator[Work]:
    """What a search does at its roots. Here a step is one child, made, stepped and observed by the seat that moved."""
    batch = running(games, len(games))
    agent = moondog_agents.make("random", games.game)
    while True:
        parents = batch.positions
        rows, actions = parents.action_mask().nonzero()  # off the clock, as choosing a batch's actions is
        start = time.perf_counter()
        children = parents[rows]
        children.step(actions)
        children.observe(parents.player[rows], dtype)
        yield Work(len(rows), 0, time.perf_counter() - start)
        batch.step(agent.act_batch(batch))


def _playouts(game: moondog.Game) -> Iterator[Work]:
    seeds = itertools.count()

    def play() -> tuple[int, int]:
        seed = next(seeds)
        decisions = game.new_state(seed).playouts(20, seed).decisions
        return int(decisions.sum()), len(decisions)

    return timed(play)


def cloning(state: Any) -> Iterator[Work]:
    """Here a step is one copy."""

    def copy() -> tuple[int, int]:
        for _ in range(1000):
            state.clone()
        return 1000, 0

    return timed(copy)


def _midgame(game: moondog.Game) -> moondog.State:
    state = game.new_state(0)
    agent = moondog_agents.make("random", game)
    for _ in range(MIDGAME):
        state.step(agent.act(state))
    return state


def _zeroing(game: moondog.Game) -> Iterator[Work]:
    """The ceiling for a batch: writing its observations and masks with no game behind them."""
    observations = np.empty((1024, game.observation_size), np.float32)
    masks = np.empty((1024, game.num_actions), np.bool_)

    def write() -> tuple[int, int]:
        observations.fill(0)
        masks.fill(False)
        return len(masks), 0

    return timed(write)


def subjects(name: str) -> list[Subject]:
    game = moondog.load(name, players=PLAYERS)
    games = scattered(game)
    modes = {
        AEC: aec_loop(moondog.env(name, players=PLAYERS)),
        BATCH: _batch(games, 1024),
        PLAYOUTS: _playouts(game),
    }
    if game.version > 0:
        modes |= {
            BYTES: _batch(games, 1024, dtype="uint8"),
            ONE_THREAD: _batch(games, 4096),
            TWO_THREADS: _batch(games, 4096, threads=2),
            HUGE_BATCH: _batch(games, 65536),
            EXPANSION: _expansion(games),
            CHILDREN: _children(games, "float32"),
            CHILDREN_BYTES: _children(games, "uint8"),
            CLONE: cloning(_midgame(game)),
            ZEROING: _zeroing(game),
        }
    return [
        Subject("Moondog", name, mode, game.observation_size, game.num_actions, work) for mode, work in modes.items()
    ]
