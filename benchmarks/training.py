"""`moondog train` beside stock MaskablePPO over a DummyVecEnv: python -m benchmarks.training

Both get the same layer sizes, rollouts, minibatches, epochs, precision, schedules, shaped reward and opponent.
"""

import argparse
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import moondog
import moondog_agents
from benchmarks.records import OUR_GAMES, RESULTS, keep, rounded
from moondog_agents.training.inputs import Inputs
from moondog_agents.training.sb3.learner import Learner
from moondog_agents.training.sb3.schedule import Schedule

SETTINGS = moondog_agents.Settings(
    opponents=("heuristic",),
    imitation=0,
    layers=(256, 128),
    envs=256,
    rollout=32,
    batch=1024,
    epochs=2,
    device="cpu",
    precision="float32",
)
EVALUATION_GAMES = 400


@dataclass(frozen=True)
class Training:
    steps: int
    steps_per_second: float
    stock_steps_per_second: float
    share_in_env: float
    """Of our trainer's time: stepping the games, the opponents, and scaling the observations."""
    mean_score: float
    """Afterwards, against `heuristic`."""
    stock_mean_score: float


class _Shaped(gymnasium.Wrapper[Any, Any, Any, Any]):
    env: Any
    shaping = 0.0

    def _margin(self) -> float:
        scores = self.env.game_state.scores()
        return float(scores[self.env.seat] - scores[1 - self.env.seat])

    def reset(self, **keywords: Any) -> Any:
        first = self.env.reset(**keywords)
        self._last_margin = self._margin()
        return first

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = self.env.step(action)
        before = self._last_margin
        self._last_margin = self._margin()
        return observation, reward + self.shaping * (self._last_margin - before), terminated or truncated, False, info


def _single_env(game: moondog.Game) -> gymnasium.Env[Any, Any]:
    """Without the checking wrappers that `gymnasium.make` adds, which would slow the stock trainer."""
    name = game.name.title().replace("_", "")
    return gymnasium.make(f"moondog/{name}-v{game.version}", opponents="heuristic").unwrapped


class _Stock:
    def __init__(self, game: moondog.Game) -> None:
        self._schedule = Schedule.at(0, SETTINGS)
        self.model = MaskablePPO(
            "MlpPolicy",
            DummyVecEnv([lambda: _Shaped(_single_env(game))] * SETTINGS.envs),
            learning_rate=lambda _: self._schedule.learning_rate,
            n_steps=SETTINGS.rollout,
            batch_size=SETTINGS.batch,
            n_epochs=SETTINGS.epochs,
            gamma=SETTINGS.gamma,
            gae_lambda=SETTINGS.gae_lambda,
            clip_range=SETTINGS.clip,
            policy_kwargs={"net_arch": list(SETTINGS.layers)},
            seed=0,
            device="cpu",
        )

    def update(self, progress: float) -> None:
        self._schedule = Schedule.at(progress, SETTINGS)
        self.model.ent_coef = self._schedule.entropy_coef
        _Shaped.shaping = self._schedule.margin_coef
        self.model.learn(SETTINGS.envs * SETTINGS.rollout, reset_num_timesteps=False)

    def logits(self, observations: Any, masks: Any) -> Any:
        with torch.no_grad():
            distribution: Any = self.model.policy.get_distribution(torch.from_numpy(observations), masks)
            return distribution.distribution.logits


def _clock(owner: Any, method: str) -> list[float]:
    """Notes how long each call of a method takes."""
    original = getattr(owner, method)
    durations = []

    def clocked(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = original(*arguments)
        durations.append(time.perf_counter() - start)
        return result

    setattr(owner, method, clocked)
    return durations


def measure(name: str, updates: int) -> Training:
    """The two take turns, an update each."""
    game = moondog.load(name)
    learner = Learner([game], SETTINGS, Inputs.measure([game], 0), 0)
    stock = _Stock(game)
    own = _clock(learner, "update")
    theirs = _clock(stock, "update")
    in_env = _clock(learner.env, "step"), _clock(learner.env, "env_method")
    for update in range(updates):
        learner.update(update / updates)
        stock.update(update / updates)
    scores = [
        moondog_agents.match(game, [policy, "heuristic"], EVALUATION_GAMES).agents[0].mean_score
        for policy in (learner.network(game, learner.tensors()), stock.logits)
    ]
    each = SETTINGS.envs * SETTINGS.rollout
    rates = each / float(np.median(own)), each / float(np.median(theirs))
    return Training(updates * each, *rates, sum(map(sum, in_env)) / sum(own), *scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=24, help="of each trainer")
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder")
    arguments = parser.parse_args()
    games = {name: asdict(measure(name, arguments.updates)) for name in OUR_GAMES}
    for name, figures in games.items():
        print(name, rounded(figures))
    keep(arguments.out / "training.json", {"torch": torch.__version__, "settings": asdict(SETTINGS), **games})


if __name__ == "__main__":
    main()
