"""A training run's folder, and its checkpoint."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from moondog import Game
from moondog_agents import folders, migrations
from moondog_agents.networks import tensor_files
from moondog_agents.networks.network import Network
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.payoffs import Ranking
from moondog_agents.training import finished
from moondog_agents.training.report import CurvePoint, Standing, TrainingResult
from moondog_agents.training.settings import CHANGEABLE, Settings
from moondog_agents.training.sources import Sources

CHECKPOINT = "checkpoint.safetensors"
POLICY = "policy.safetensors"
BEST = "best.safetensors"
EARLIER = "earlier.safetensors"
CURVE = "curve.png"
DASHBOARD = "tensorboard"


class Restart(NamedTuple):
    """Where a run stood when its limit was last changed. From there its progress runs evenly on to 1.

    Attributes:
        share_used: How much of the new limit was already used up.
        progress: The point of the schedule from which it went on.
        earlier_points: How many points its curve had beyond those that were due at that progress.
    """

    share_used: float = 0.0
    progress: float = 0.0
    earlier_points: int = 0


@dataclass
class Run:
    """How far a run has come. A checkpoint holds this and the learner's tensors.

    Attributes:
        settings: What it trains with.
        steps: How many decisions it has trained on.
        seconds: How long it has trained, over all the times that it was resumed.
        curve: The points of the learning curve so far.
        sources: The packs and agents that it learns from. While they are unknown it is None, and the next learner sets
            them.
        restart: Where it stood when its limit was last changed.
    """

    settings: Settings
    steps: int = 0
    seconds: float = 0.0
    curve: list[CurvePoint] = field(default_factory=list)
    sources: Sources | None = None
    restart: Restart = field(default_factory=Restart)

    @property
    def progress(self) -> float:
        """The point of the schedule, from 0 to 1. Until the limit is changed, it is the share that is used up."""
        used = self._share_used
        if used == 1:
            return 1.0
        restart = self.restart
        return restart.progress + (1 - restart.progress) * (used - restart.share_used) / (1 - restart.share_used)

    @property
    def is_curve_point_due(self) -> bool:
        """Whether the policy should be evaluated, and a snapshot of it taken, before the next update."""
        points_due = self.restart.earlier_points + int(self.progress * self.settings.evaluations)
        return self.steps > 0 and points_due > len(self.curve)

    @property
    def _share_used(self) -> float:
        if self.settings.steps is None:
            return min(1.0, self.seconds / self.settings.seconds)
        return min(1.0, self.steps / self.settings.steps)

    def save(self, folder: Path, game: Game, tensors: Tensors) -> None:
        """Writes the checkpoint."""
        details = dataclasses.asdict(self) | {"command": self.settings.command}
        tensor_files.save(folder / CHECKPOINT, "checkpoint", game, tensors, details)

    def save_policy(self, path: Path, network: Network, **more_details: Any) -> None:
        """Writes a policy. Nothing in its file depends on the clock, so the same training gives the same bytes."""
        assert self.sources is not None
        details = {"settings": dataclasses.asdict(self.settings), "steps": self.steps, **more_details}
        details |= dataclasses.asdict(self.sources)
        network.with_training_packs(self.sources.training_packs).save(path, details)

    def keep_if_best(self, folder: Path, network: Network, standing: Standing, ranked_by: Ranking) -> None:
        """Writes the best policy, unless the one in the folder fared better on the same deals.

        Wins or the payoff come first, and the margin breaks ties. The file holds its own rating, since it may be newer
        than the checkpoint from which a killed run goes on.
        """
        rating = [standing.win_rate if ranked_by == "wins" else standing.mean_return, standing.mean_margin]
        path = folder / BEST
        if not path.exists() or rating >= json.loads(tensor_files.load(path, "policy", None)[1].get("rating", "[]")):
            self.save_policy(path, network, rating=rating)

    @classmethod
    def load(cls, folder: Path, game: Game, kind: type[Settings] = Settings) -> tuple[Self, Tensors]:
        """Reads the checkpoint. Raises ValueError if there is none, or if it is of another trainer, pack or options."""
        tensors, metadata = tensor_files.load(_checkpoint(folder), "checkpoint", game)
        tensors, metadata = migrations.checkpoint(tensors, metadata, game, lambda spec: Network.load(spec, game))
        options = json.loads(metadata["options"])
        command = json.loads(metadata["command"])
        if command != kind.command:
            raise ValueError(f"the run in {folder} is one of `moondog {command}`, so resume it with that")
        if metadata["content_hash"] != game.content_hash:
            raise ValueError(f"the run in {folder} used another content pack: {options['content']}")
        for name, value in options.items():
            if name != "content" and value != game.options[name]:
                raise ValueError(f"the run in {folder} has {name}={value!r}; resume it with the same game options")
        curve = [CurvePoint.from_dict(point) for point in json.loads(metadata["curve"])]
        stored_sources = json.loads(metadata["sources"])
        sources = None if stored_sources is None else Sources(**stored_sources)
        settings = kind(**json.loads(metadata["settings"]))
        restart = Restart(*json.loads(metadata["restart"]))
        return cls(settings, int(metadata["steps"]), float(metadata["seconds"]), curve, sources, restart), tensors

    def go_on_with(self, settings: Settings) -> None:
        """Takes new settings. Raises ValueError if they change more than the limit and the hardware.

        A higher limit winds the schedule back, so that the learning rate rises again. It never goes back into
        imitation that is over, since the teacher would undo what the policy has learned since.
        """
        for name, value in dataclasses.asdict(self.settings).items():
            if name not in CHANGEABLE and getattr(settings, name) != value:
                raise ValueError(f"the run has {name}={value!r}, which cannot change when it is resumed")
        progress_before = self.progress
        limit_before = self.settings.steps, self.settings.seconds
        self.settings = settings
        if (settings.steps, settings.seconds) != limit_before:
            progress = max(self._share_used, min(progress_before, settings.imitation))
            earlier_points = max(0, len(self.curve) - int(progress * settings.evaluations))
            self.restart = Restart(self._share_used, progress, earlier_points)

    def settings_with_versions(self) -> Settings:
        """Returns its settings, in which each baseline has the version that the run began with."""
        if self.sources is None:
            return self.settings
        pinned = self.sources.pinned
        opponents = tuple(map(pinned, self.settings.opponents))
        return dataclasses.replace(self.settings, opponents=opponents, teacher=pinned(self.settings.teacher))

    def learn_from(self, sources: Sources) -> None:
        """Records what the run learns from. Raises ValueError if it has been learning from other packs or agents."""
        if self.sources is not None:
            self.sources.check_same(sources)
            known = set(map(self.sources.pinned, self.sources.agents))
            new_agents = {spec: agent for spec, agent in sources.agents.items() if spec not in known}
            sources = dataclasses.replace(self.sources, agents=new_agents | self.sources.agents)
        self.sources = sources

    def finished_result(self, folder: Path) -> TrainingResult | None:
        """Returns the results in the folder, if they are this run's and its limit asks for no more training."""
        result = finished.stored_result(folder, "training", TrainingResult.from_dict)
        if result is None or result.steps != self.steps or (result.weights != {} and not (folder / POLICY).exists()):
            return None
        if self.progress == 1:
            return result
        if result.stopped:
            return None
        # A run by the clock ends a little before its limit.
        ended_with = type(self.settings)(**migrations.settings(result.settings))
        by_the_clock = self.settings.steps is None and ended_with.steps is None
        return result if by_the_clock and self.settings.seconds <= ended_with.seconds else None


def stored_options(folder: Path) -> dict[str, Any]:
    """Returns the game options of the run in a folder."""
    _, metadata = tensor_files.load(_checkpoint(folder), "checkpoint", None)
    options: dict[str, Any] = json.loads(metadata["options"])
    return options


def _checkpoint(folder: Path) -> Path:
    folders.check_resumable(folder, CHECKPOINT)
    return folder / CHECKPOINT
