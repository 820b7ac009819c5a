"""`Learner`: MaskablePPO with its environment and schedules, one update at a time."""

from collections.abc import Sequence

import numpy as np
from stable_baselines3.common.logger import Logger

from moondog import Game, checks, sb3_vec_env
from moondog.agents import resolve
from moondog.rng import mix
from moondog_agents.networks.generators import seed_generators
from moondog_agents.networks.network import Network
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.training.hardware import choose_device, choose_precision
from moondog_agents.training.inputs import Inputs
from moondog_agents.training.sb3.buffer import LeanBuffer
from moondog_agents.training.sb3.environment import TrainingEnv
from moondog_agents.training.sb3.imitation import TeachablePPO
from moondog_agents.training.sb3.model import LeanPolicy, export
from moondog_agents.training.sb3.opponents import OwnOpponents
from moondog_agents.training.sb3.schedule import Schedule
from moondog_agents.training.settings import LATEST, PAST, Settings
from moondog_agents.training.sources import Sources
from moondog_agents.training.torch_tools import pack_learner, packed, restore_learner


class Learner:
    """The `Learner` of `moondog_agents.training.loop` for MaskablePPO.

    Args:
        games: The game at each number of players. They share `settings.envs` evenly.
        settings: The run's settings.
        inputs: How observations are standardised.
        seed: It seeds the weights and the deals.
    """

    def __init__(self, games: Sequence[Game], settings: Settings, inputs: Inputs, seed: int) -> None:
        self.settings = settings
        self.inputs = inputs
        self.own_opponents = OwnOpponents(inputs)
        own = {LATEST: self.own_opponents.latest, PAST: self.own_opponents.past}
        opponents = [own.get(spec, spec) for spec in settings.opponents]
        sizes = [len(share) for share in np.array_split(np.arange(settings.envs), len(games))]
        groups = [
            sb3_vec_env(game, size, opponents, mix(seed, index), on_illegal="raise", on_truncation="terminate")
            for index, (game, size) in enumerate(zip(games, sizes, strict=True))
        ]
        self._named_opponents = {spec: resolve(spec, games[0]) for spec in settings.opponents if spec not in own}
        self.env = TrainingEnv(groups, inputs, settings.teacher)
        self._schedule = Schedule.at(0, settings)
        device = choose_device(settings.device)
        precision = choose_precision(settings.precision, device)
        bytes_per_decision = precision.itemsize * len(inputs.columns) + games[0].num_actions
        rollout_size = settings.envs * settings.rollout
        checks.fits_in_memory("a rollout of envs x rollout decisions", rollout_size * bytes_per_decision)
        seed_generators(seed % 2**32, device)
        self.model = TeachablePPO(
            LeanPolicy,
            self.env,
            learning_rate=lambda _: self._schedule.learning_rate,
            n_steps=settings.rollout,
            batch_size=_minibatch_size(rollout_size, settings.batch),
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            stats_window_size=500,
            policy_kwargs={"layers": settings.layers, "precision": precision},
            rollout_buffer_class=LeanBuffer,
            rollout_buffer_kwargs={"precision": precision},
            device=device,
        )
        self.model.teacher_actions = self.env.teacher_actions
        self.model.set_logger(Logger(None, []))
        assert isinstance(self.model.policy, LeanPolicy)
        self.policy = self.model.policy
        self.own_opponents.follow(self.policy)

    def update(self, progress: float) -> int:
        """Collects one rollout and learns from it, `progress` of the way through the run. Returns the steps taken."""
        self._schedule = Schedule.at(progress, self.settings)
        self.model.ent_coef = self._schedule.entropy_coef
        self.env.margin_coef = self._schedule.margin_coef
        self.env.is_teaching = self._schedule.imitating
        self.model.logger.dump()  # forgets the last update's figures
        self.own_opponents.begin_update()
        self.env.begin_update()
        steps = self.settings.envs * self.settings.rollout
        self.model.learn(steps, reset_num_timesteps=False, log_interval=10**9)
        return steps

    def figures(self) -> dict[str, float]:
        """Returns the losses of the last update, and the means of the latest games against the opponents."""
        figures = {**self.model.logger.name_to_value, "train/margin_coef": self._schedule.margin_coef}
        figures.pop("train/n_updates", None)  # it starts again when a run is resumed
        if self.model.ep_info_buffer:
            figures["games/payoff"] = float(np.mean([game["r"] for game in self.model.ep_info_buffer]))
            figures["games/decisions"] = float(np.mean([game["l"] for game in self.model.ep_info_buffer]))
        return figures

    def sources(self) -> Sources:
        agents = dict(self._named_opponents)
        if self.settings.imitation:
            agents[self.settings.teacher] = self.env.teachers[0]
        return Sources.of([group.game for group in self.env.groups], {}, agents)

    def network(self, game: Game, tensors: Tensors) -> Network:
        return export(game, tensors, len(self.settings.layers), self.env.payoff_unit)

    def trained_model(self) -> None:
        """Its module reads standardised inputs, so it is of no use outside."""

    def take_snapshot(self) -> None:
        self.own_opponents.take_snapshot()

    def tensors(self) -> Tensors:
        tensors = self.inputs.packed() | pack_learner(self.policy, self.policy.optimizer) | self.env.tensors()
        for index, snapshot in enumerate(self.own_opponents.snapshots):
            tensors |= packed(f"snapshot.{index}", snapshot)
        return tensors

    def restore(self, tensors: Tensors) -> None:
        self.own_opponents.snapshots = restore_learner(self.policy, self.policy.optimizer, tensors)
        # Without a last observation, SB3 deals new games. Advantages never read the flags of a rollout's first step.
        self.model._last_obs = self.env.restore(tensors)  # noqa: SLF001
        self.model._last_episode_starts = np.zeros(self.env.num_envs, np.bool_)  # noqa: SLF001


def begin(game: Game, settings: Settings, seed: int, checkpoint: Tensors | None) -> Learner:
    """Returns a learner for a new run, or one that is ready to restore this checkpoint."""
    games = [game.with_options(players=players) for players in settings.player_counts] or [game]
    inputs = Inputs.measure(games, seed) if checkpoint is None else Inputs.of(checkpoint)
    return Learner(games, settings, inputs, seed)


def _minibatch_size(rollout_size: int, batch: int) -> int:
    """Raises the size until no minibatch is a single decision, which has no spread to normalise its advantage by."""
    while batch < rollout_size and rollout_size % batch == 1:
        batch += 1
    return batch
