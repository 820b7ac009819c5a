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


def aec_loop(env: Any) -> Iterator[Work]:
    """The usual PettingZoo loop, for any environment with an action mask."""
    generator, seeds = random.Random(0), itertools.count()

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


def _batch(game: moondog.Game, size: int, threads: int) -> Iterator[Work]:
    batch, agent = game.new_batch(size, seed=0, threads=threads), moondog_agents.make("random", game)
    batch.reset()
    _scatter(batch)
    while True:
        actions = agent.act_batch(batch)
        start = time.perf_counter()
        step = batch.step(actions)
        seconds = time.perf_counter() - start
        yield Work(size, int(np.count_nonzero(step.terminated | step.truncated)), seconds)


def _scatter(batch: moondog.Batch) -> None:
    """Takes each game to a different stage. Games in lockstep would flatter the branch predictor."""
    games, agent = batch._games, moondog_agents.make("random", batch.game)._actor
    generator = np.random.default_rng(0)
    length = int(batch.state(0).playouts(20, seed=0).decisions.mean())
    goals = generator.integers(length, size=len(batch))
    for step in range(length):
        rows = games.all[goals > step]
        games.step(rows, agent.choose(games, rows, generator.integers(2**63, size=len(rows))))
        ended = rows[games.over[rows]]
        games.deal(ended, generator.integers(2**63, size=len(ended)))


def _playouts(game: moondog.Game) -> Iterator[Work]:
    seeds = itertools.count()

    def play() -> tuple[int, int]:
        seed = next(seeds)
        decisions = game.new_state(seed).playouts(20, seed).decisions
        return int(decisions.sum()), len(decisions)

    return timed(play)


def subjects(name: str) -> list[Subject]:
    game = moondog.load(name, players=PLAYERS)
    modes = {
        "PettingZoo loop": aec_loop(moondog.env(name, players=PLAYERS)),
        "batch of 1,024": _batch(game, 1024, 1),
        "playouts": _playouts(game),
    }
    return [
        Subject("Moondog", name, mode, game.observation_size, game.num_actions, work) for mode, work in modes.items()
    ]
