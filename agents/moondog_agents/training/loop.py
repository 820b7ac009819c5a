"""The outer loop of both trainers: checkpoints, the learning curve, the callback and the results.

`train` calls a `Learner`'s `update` until the run reaches its limit. At even intervals it plays the policy against the
baselines for a point of the learning curve. It knows nothing of the learning algorithm.
"""

import dataclasses
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import matplotlib  # noqa: F401 (so that a missing extra shows before the training, not after it)
import numpy as np
from tqdm import tqdm

from moondog import Game, checks
from moondog.agents import Policy
from moondog.rng import Purpose, mix
from moondog.storage import discard_drafts, hashes
from moondog_agents import folders
from moondog_agents.evaluation.arena.results import provenance
from moondog_agents.evaluation.arena.standings import cells
from moondog_agents.networks.generators import own_random_generators, seed_generators
from moondog_agents.networks.network import Network
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.payoffs import ranking_of
from moondog_agents.specs import heuristic_of
from moondog_agents.training import finished, launch, report, runs
from moondog_agents.training.dashboard import Dashboard
from moondog_agents.training.hardware import choose_device, torch_threads
from moondog_agents.training.report import Callback, CurvePoint, Standing, TrainingResult
from moondog_agents.training.runs import Run
from moondog_agents.training.settings import Settings
from moondog_agents.training.sources import Sources

CHECKPOINT_SECONDS = 20
_TIME_MARGIN = 1.5  # an update begins only if there is time for this many of the slowest recent one
_SLOWEST_DECAY = 0.9  # so that a slow first update is soon forgotten
_BAR = "training {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Learner(Protocol):
    """A learning algorithm, as the outer loop sees it."""

    def update(self, progress: float) -> int:
        """Collects one rollout and learns from it, `progress` of the way through the run. Returns the steps taken.

        It may depend only on what `tensors` holds and on the global random generators, which are seeded before it.
        """

    def figures(self) -> dict[str, float]:
        """Returns the metrics of the last update."""

    def sources(self) -> Sources:
        """Returns the packs and agents that it learns from."""

    def take_snapshot(self) -> None:
        """Keeps a copy of the current weights, to play against later."""

    def tensors(self) -> Tensors:
        """Returns a copy of all that `restore` needs."""

    def restore(self, tensors: Tensors) -> None:
        """Goes on from what `tensors` returned."""

    def network(self, game: Game, tensors: Tensors) -> Network | Policy:
        """Returns the policy in what `tensors` returned. It is a `Network`, unless it cannot be stored."""

    def trained_model(self) -> Any:
        """Returns what the results give as their `model`."""


def train(
    game: Game,
    out: str | os.PathLike[str],
    settings_class: type[Settings],
    settings: Settings | None,
    make_learner: Callable[[Game, Any, int, Tensors | None], Learner],
    callback: Callback | None,
    resume: bool,
    progress: bool,
) -> TrainingResult:
    """Runs a learner to the limit in its settings, and returns the results that it leaves in `out`.

    Args:
        game: The game to learn.
        out: The run's folder.
        settings_class: The trainer's class of settings.
        settings: None means the defaults, or those of the run that is resumed.
        make_learner: It takes the game, the settings, a seed, and any checkpoint that will then be restored.
        callback: It gets the metrics of each update, and may return False to stop.
        resume: Whether to go on with the run in `out`.
        progress: Whether to show a progress bar on a terminal.
    """
    if callback is not None and not callable(callback):
        raise ValueError(f"callback must be a function of the metrics, not {checks.show(callback)}")
    folder = Path(out)
    with folders.claimed(folder, resume, runs.CHECKPOINT, runs.POLICY, runs.BEST, runs.CURVE):
        tensors = None
        if resume:
            run, tensors = Run.load(folder, game, settings_class)
        else:
            run = Run(_adapted_to_game(game, settings or settings_class()))
        run.go_on_with(_adapted_to_game(game, settings or run.settings))
        with own_random_generators(choose_device(run.settings.device)), torch_threads(run.settings.threads):
            learner = make_learner(game, run.settings_with_versions(), _seed(run.settings, run.steps), tensors)
            run.learn_from(learner.sources())
            if tensors is not None:
                learner.restore(tensors)
            result = run.finished_result(folder) or _Training(game, folder, run, learner, callback).go_on(progress)
    return result.with_model(learner.trained_model())


class _Checkpoint(NamedTuple):
    """A copy of a run as it stood between two updates."""

    run: Run
    tensors: Tensors


class _Training:
    """A run from the moment that it starts or is resumed. Making one clears away what an earlier one has left."""

    def __init__(self, game: Game, folder: Path, run: Run, learner: Learner, callback: Callback | None) -> None:
        self.game = game
        self.folder = folder
        self.run = run
        self.learner = learner
        self.callback = callback or (lambda metrics: None)
        self.ranked_by = ranking_of(game)
        self.is_stopped = False
        self.slowest_update = 0.0
        finished.set_aside(folder, runs.POLICY, runs.BEST, runs.CURVE)
        (folder / runs.CURVE).unlink(missing_ok=True)
        for name in (runs.CHECKPOINT, runs.POLICY, runs.BEST):
            discard_drafts(folder / name)
        self.checkpoint = self._new_checkpoint()
        self._save()
        self.dashboard = Dashboard(folder / runs.DASHBOARD, run.steps)

    def go_on(self, progress: bool) -> TrainingResult:
        """However this ends, the stored checkpoint and policy are those of the last whole update."""
        try:
            with tqdm(total=1.0, initial=self.run.progress, bar_format=_BAR, disable=None if progress else True) as bar:
                last_metrics = self._learn(bar)
        finally:
            policy = self._save()
        result = self._finish(policy)
        if last_metrics is not None:
            self.callback(last_metrics | result.curve[-1].metrics())
        return result

    def _learn(self, bar: Any) -> dict[str, float] | None:
        """Returns the metrics of the update that reached the limit. They wait for the final evaluation."""
        run = self.run
        began = time.monotonic() - run.seconds
        saved_at = run.seconds
        while self._has_time():
            metrics = self._update()
            run.seconds = time.monotonic() - began
            if self._has_time() and run.is_curve_point_due:
                metrics |= self._add_curve_point()
                run.seconds = time.monotonic() - began
                figures = {each.opponent: cells(each, self.ranked_by)[0] for each in run.curve[-1].standings}
                bar.set_postfix(figures, refresh=False)
            self.checkpoint = self._new_checkpoint()
            self.dashboard.show(run.steps, metrics)
            bar.update(run.progress - bar.n)
            metrics |= {"steps": run.steps, "seconds": run.seconds, "progress": run.progress}
            if not self._has_time():
                return metrics
            if run.seconds - saved_at > CHECKPOINT_SECONDS:
                self._save()
                saved_at = run.seconds
            answer = self.callback(metrics)
            if isinstance(answer, bool | np.bool_) and not answer:
                self.is_stopped = True
                break
        return None

    def _has_time(self) -> bool:
        run = self.run
        return run.progress < 1 and run.seconds + _TIME_MARGIN * self.slowest_update < run.settings.seconds

    def _update(self) -> dict[str, float]:
        run = self.run
        began = time.perf_counter()
        # With a seed for each update, a resumed run draws the same numbers without any generator being stored.
        seed_generators(mix(_seed(run.settings, run.steps), -1) % 2**32, choose_device(run.settings.device))
        steps = self.learner.update(run.progress)
        seconds = time.perf_counter() - began
        run.steps += steps
        self.slowest_update = max(_SLOWEST_DECAY * self.slowest_update, seconds)
        figures = {name: float(value) for name, value in self.learner.figures().items()}
        return figures | {"train/steps_per_second": steps / seconds}

    def _add_curve_point(self) -> dict[str, float]:
        run = self.run
        standings = self._evaluate_on_curve_deals(self.learner.network(self.game, self.learner.tensors()))
        run.curve.append(CurvePoint(run.steps, run.seconds, standings))
        self.learner.take_snapshot()
        return run.curve[-1].metrics()

    def _evaluate_on_curve_deals(self, policy: Network | Policy) -> list[Standing]:
        """Every point is played on the same deals, so the best policy is chosen on those."""
        settings = self.run.settings
        standings = report.evaluate(self.game, policy, settings.curve_games, _seed(settings, steps=0))
        if isinstance(policy, Network):
            self.run.keep_if_best(self.folder, policy, standings[-1], self.ranked_by)
        return standings

    def _new_checkpoint(self) -> _Checkpoint:
        return _Checkpoint(dataclasses.replace(self.run, curve=list(self.run.curve)), self.learner.tensors())

    def _save(self) -> Network | Policy:
        """Writes the checkpoint and its policy, and returns that policy."""
        run, tensors = self.checkpoint
        run.save(self.folder, self.game, tensors)
        policy = self.learner.network(self.game, tensors)
        if isinstance(policy, Network):
            run.save_policy(self.folder / runs.POLICY, policy)
        elif (self.folder / runs.POLICY).exists():  # it has earlier weights, and would be taken for the run's
            (self.folder / runs.POLICY).replace(self.folder / runs.EARLIER)
        return policy

    def _finish(self, policy: Network | Policy) -> TrainingResult:
        """Evaluates the final policy. The results are written last, since they mark the run as finished."""
        game = self.game
        run = self.run
        assert run.sources is not None
        self._evaluate_on_curve_deals(policy)
        standings = report.evaluate(game, policy, run.settings.final_games, run.settings.seed)
        curve = [point for point in run.curve if point.steps < run.steps]
        curve.append(CurvePoint(run.steps, run.seconds, standings))
        title = f"PPO on {game.definition.title}, {game.players} players"
        report.plot_curve(self.folder / runs.CURVE, title, curve, self.ranked_by)
        result = TrainingResult(
            **provenance("training", game, run.settings.seed),
            settings=dataclasses.asdict(run.settings),
            steps=run.steps,
            seconds=run.seconds,
            curve=curve,
            standings=standings,
            weights=hashes(self.folder / runs.POLICY) if isinstance(policy, Network) else {},
            **dataclasses.asdict(run.sources),
            stopped=self.is_stopped,
            processes=launch.processes(),
            ranked_by=self.ranked_by,
        )
        result.save(self.folder / folders.RESULTS)
        self.dashboard.show(run.steps, curve[-1].metrics())
        return result


def _adapted_to_game(game: Game, settings: Settings) -> Settings:
    """Turns off the aids that would mislead in this game.

    Without a heuristic, `random` would be the teacher. And where the payoff is the score, a reward for the margin would
    set partners against each other.
    """
    if game.definition.payoff == "score":
        if settings.shaping not in (0, type(settings)().shaping):
            raise ValueError(f"{game.id} pays the score itself, so shaping has no use in it; leave that out")
        settings = settings.changed({"shaping": 0})
    if settings.teacher == "heuristic" and not heuristic_of(game):
        return settings.changed({"imitation": 0})
    return settings


def _seed(settings: Settings, steps: int) -> int:
    """Returns the seed of a run after so many steps. No match that a user seeds has the same."""
    return mix(mix(settings.seed, Purpose.TRAINING), steps)
