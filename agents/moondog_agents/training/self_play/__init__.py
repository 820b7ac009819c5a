"""`selfplay`: PPO in which one network learns from its decisions in every seat. torch is imported at its first call.

To read the trainer, begin with `ppo`, which has the algorithm. `envs` has the games, `league` the opponents, `schedule`
the coefficients and `architectures` the networks. `learner` sets those up for `training.loop`, which evaluates and
saves. `distributed` spreads a run over processes.
"""

import functools
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from moondog import Game, load
from moondog.extras import needs_extra
from moondog_agents.specs import heuristic_of
from moondog_agents.training import launch
from moondog_agents.training.report import Callback, TrainingResult
from moondog_agents.training.runs import Run
from moondog_agents.training.settings import SelfPlaySettings, Settings


def selfplay(
    game: Game | str,
    out: str | os.PathLike[str],
    *,
    model: Any = None,
    agents: Mapping[str, Any] | None = None,
    callback: Callback | None = None,
    resume: bool = False,
    progress: bool = False,
    **settings: Any,
) -> TrainingResult:
    """Trains a policy in every seat, and leaves it in the folder `out` with its learning curve and results.

    Under `torchrun`, every process must call it, and they train one policy together.

    Args:
        game: A loaded game, or its name.
        out: The run's folder. It gets `policy.safetensors`, a checkpoint, `results.json` and the learning curve.
        model: Any torch module to start from, which is left as it is. It takes observations [n, size], and returns
            logits [n, actions] and values. By default it is the built-in network that `architecture` names.
        agents: Names for agents that have no spec, for use in the settings `opponents` and `teacher`.
        callback: It is called after each update with a dict of all that TensorBoard gets, and with `steps`, `seconds`
            and `progress`. If it returns False, the run is evaluated and ends there, and can be resumed.
        resume: Whether to go on with the run in `out`. A finished run whose limit is not raised gives its results.
        progress: Whether to show a progress bar on a terminal.
        settings: Those of `moondog selfplay --help`, such as `minutes`, `steps` and `seed`. A game may have
            defaults of its own, in `game.definition.training`.

    Returns:
        The learning curve, the final policy's results against the baselines, and the trained module as `model`.

    Raises:
        ValueError: A setting is wrong, `out` holds another run, or a resumed run's settings, packs or agents differ.
        ImportError: The `train` extra is missing.
    """
    with needs_extra("train", "self-play"):
        from moondog_agents.training import loop
        from moondog_agents.training.self_play import distributed
        from moondog_agents.training.self_play.learner import SelfPlayLearner

    def run(make_learner: Callable[..., Any]) -> TrainingResult:
        loaded = load(game)
        chosen = _settings(loaded, Path(out), resume, settings)
        return loop.train(loaded, out, SelfPlaySettings, chosen, make_learner, callback, resume, progress)

    make_learner = functools.partial(SelfPlayLearner, model, agents)
    if launch.processes() == 1:
        return run(make_learner)
    return distributed.Leader(make_learner).lead(run) if launch.rank() == 0 else distributed.follow(make_learner)


def _settings(game: Game, folder: Path, resume: bool, given: Mapping[str, Any]) -> Settings:
    changes = {name: value for name, value in given.items() if value is not None}
    if resume:
        return Run.load(folder, game, SelfPlaySettings)[0].settings.changed(changes)
    if changes.get("init"):  # a teacher would undo what the stored weights know
        changes.setdefault("imitation", 0)
    if not heuristic_of(game):  # its score may be a poor guide, as Pig's is
        changes.setdefault("shaping", 0)
    if changes.get("imitation") == 0:  # a run without a teacher must get no advice unasked
        changes.setdefault("heuristic_penalty", 0)
    return SelfPlaySettings().changed(game.definition.part("training") or {}).changed(changes)
