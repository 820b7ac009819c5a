"""Every setting of a training run."""

import dataclasses
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from moondog import checks
from moondog.kit import MAX_PLAYERS, MIN_PLAYERS
from moondog.storage import parse_toml, read_text
from moondog_agents.training.setting_fields import checked, choice, inherited, integer, number, text

DEFAULT_MINUTES = 3.0
LATEST = "self"
PAST = "past"
SNAPSHOTS_KEPT = 8
ARCHITECTURES = ("entity", "mlp")
PRECISIONS = ("auto", "bfloat16", "float32")
LIMITS = {"minutes", "steps"}
CHANGEABLE = ("minutes", "steps", "device", "precision", "threads", "cuda_graphs")  # when a run is resumed


@dataclass(frozen=True)
class Settings:
    """The settings of `train`. Each is also a flag of `moondog train`, and a key of the file that `--settings` reads.

    Attributes:
        minutes: Stop after this long. If neither limit is given, it is 3.
        steps: Stop after this many of the learner's decisions.
        seed: It seeds the network, the deals and the evaluation.
        opponents: The specs that each opponent is drawn from. "self" is the latest policy, and "past" an earlier
            snapshot.
        player_counts: Train on these numbers of players at once. By default it is the game's own.
        imitation: The share of the run that is spent imitating the teacher before PPO.
        teacher: The spec of the agent to imitate.
        layers: The widths of the hidden layers.
        envs: How many games are played at once.
        rollout: How many decisions are taken in each game between updates.
        batch: How many decisions a minibatch holds.
        epochs: How many passes are made over each rollout.
        learning_rate: PPO's learning rate at its start. It falls linearly to 0.
        gamma: The discount.
        gae_lambda: The decay of generalised advantage estimation.
        clip: PPO's clipping range.
        entropy: The coefficient of the entropy bonus at PPO's start. It fades out.
        shaping: The reward for each point of score margin that is gained. It fades out.
        evaluations: How many points the learning curve has. Each also takes a snapshot for the opponent "past".
        curve_games: How many games are played against each baseline at each of those points.
        final_games: How many games are played against each baseline at the end.
        device: A torch device such as "cpu" or "cuda". "auto" is a GPU if torch has one.
        precision: "bfloat16" or "float32". "auto" is the first on a processor that is made for it.
        threads: How many threads torch uses. By default it chooses.

    Raises:
        ValueError: A setting has the wrong type or is out of its range, or both limits are given.
    """

    command: ClassVar[str] = "train"

    minutes: float | None = number(None, 0.001, 1e6, "stop after this long (3 if neither limit is given)")
    steps: int | None = integer(None, 1, 10**12, "stop after this many of the learner's decisions")
    seed: int = integer(0, 0, 2**63 - 1, "seeds the network, the deals and the evaluation")
    opponents: tuple[str, ...] = text(
        ("heuristic",) * 6 + (LATEST, PAST),
        f"specs to draw each rival from; '{LATEST}' is the latest policy and '{PAST}' an earlier snapshot",
    )
    player_counts: tuple[int, ...] = integer(
        (), MIN_PLAYERS, MAX_PLAYERS, "train on these numbers of players at once, not just the game's own"
    )
    imitation: float = number(0.15, 0, 0.99, "the share of the run spent imitating the teacher before PPO")
    teacher: str = text("heuristic", "the spec of the agent to imitate")
    layers: tuple[int, ...] = integer((384, 256), 1, 4096, "the widths of the hidden layers")
    envs: int = integer(512, 1, 65536, "games played at once")
    rollout: int = integer(64, 2, 4096, "decisions in each game between updates")
    batch: int = integer(2048, 2, 2**20, "decisions in a minibatch")
    epochs: int = integer(1, 1, 100, "passes over each rollout")
    learning_rate: float = number(1e-3, 0, 1, "PPO's, at its start; it falls linearly to 0")
    gamma: float = number(1.0, 0, 1, "the discount")
    gae_lambda: float = number(0.95, 0, 1, "the decay of generalised advantage estimation")
    clip: float = number(0.2, 0.001, 1, "PPO's clipping range")
    entropy: float = number(0.03, 0, 1, "the entropy bonus at PPO's start; it fades out")
    shaping: float = number(0.1, 0, 10, "reward for each point gained on the rivals; it fades out")
    evaluations: int = integer(8, 1, 1000, f"points on the learning curve; each also takes a snapshot for '{PAST}'")
    curve_games: int = integer(100, 1, 10**6, "games against each baseline at each of those points")
    final_games: int = integer(1000, 1, 10**6, "games against each baseline at the end")
    device: str = text("auto", "'auto' is a GPU if torch has one; or 'cpu', 'cuda'")
    precision: str = choice(
        "auto", PRECISIONS, "'auto' is 'bfloat16' on a processor that is made for it, else 'float32'"
    )
    threads: int | None = integer(None, 1, 1024, "torch's threads (as many as torch chooses, if not given)")

    def __post_init__(self) -> None:
        for setting in dataclasses.fields(self):
            object.__setattr__(self, setting.name, checked(setting, getattr(self, setting.name)))
        if self.minutes is not None and self.steps is not None:
            raise ValueError("give minutes or steps, not both")
        if self.envs < len(self.player_counts):
            raise ValueError("envs must be at least the number of player_counts")

    @property
    def seconds(self) -> float:
        """The time that the run is allowed. It is infinite for a run that is limited by `steps`."""
        return math.inf if self.steps is not None else 60 * (self.minutes or DEFAULT_MINUTES)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Returns a copy with other values. A new limit, `minutes` or `steps`, replaces the old one of either kind.

        Args:
            changes: The new values, by the settings' names.

        Raises:
            ValueError: A name is unknown, or a value is wrong.
        """
        for name in changes:
            checks.one_of("setting", name, [setting.name for setting in dataclasses.fields(self)])
        if LIMITS & set(changes):
            changes = {**dict.fromkeys(LIMITS), **changes}
        return dataclasses.replace(self, **changes)


@dataclass(frozen=True)
class SelfPlaySettings(Settings):
    """The keywords of `selfplay`. Each is also a flag of `moondog selfplay`, and a key of its settings file."""

    command: ClassVar[str] = "selfplay"

    steps: int | None = inherited(Settings, "steps", None, "stop after this many decisions, in all seats")
    opponents: tuple[str, ...] = inherited(
        Settings,
        "opponents",
        (LATEST,) * 6 + (PAST, "heuristic"),
        f"the league: each spec gets an equal share of the games; '{LATEST}' is the learner and '{PAST}' a snapshot",
    )
    imitation: float = inherited(
        Settings, "imitation", 0.15, "the share of the run over which imitating the teacher fades out"
    )
    layers: tuple[int, ...] = inherited(
        Settings, "layers", (192, 192), "the network's width, then that of each residual block"
    )
    envs: int = inherited(Settings, "envs", 1024)
    rollout: int = inherited(Settings, "rollout", 32)
    batch: int = inherited(Settings, "batch", 1024)
    learning_rate: float = inherited(Settings, "learning_rate", 1.5e-3, "it falls linearly to 0; imitation raises it")
    gae_lambda: float = inherited(Settings, "gae_lambda", 0.92)
    entropy: float = inherited(Settings, "entropy", 0.03, "the entropy bonus at the start; it fades out")
    shaping: float = inherited(
        Settings,
        "shaping",
        0.05,
        "the worth of a point gained on the rivals (0 for a game with no heuristic); it fades out",
    )
    architecture: str = choice(
        "mlp", ARCHITECTURES, "the built-in network: 'mlp', or 'entity' with shared encoders and pointer heads"
    )
    imitation_coef: float = number(0.0, 0, 10, "the weight of the teacher's actions beside PPO; it fades out")
    heuristic_penalty: float = number(
        0.0, 0, 10, "the weight of a loss on actions that the heuristic rates far below its best; it fades out"
    )
    temperature: float = number(1.0, 0.01, 1, "the stored policy's logits are divided by this")
    share: float = number(0.3, 0.01, 1, "of a rollout to learn from, drawn by the size of each policy gradient")
    variants: tuple[str, ...] = text(
        (), "options for equal shares of the games, such as 'market=true' or 'content=FILE'; '' changes none"
    )
    seats: str = choice("any", ("any", "one"), "the learner's seats against an opponent: 'any' number, or 'one'")
    cuda_graphs: str = choice(
        "never", ("auto", "always", "never"), "replay the work on a GPU as graphs; 'auto' does for a built-in network"
    )
    init: str = text("", "start from this stored network, a file or 'ppo', and keep its layers")


def read_settings(path: str | os.PathLike[str], kind: type[Settings] = Settings) -> dict[str, Any]:
    """Returns the settings that a TOML file gives. Raises ValueError, with the file's name, if one is wrong."""
    toml = read_text(path)
    try:
        given = {name.lower().replace("-", "_"): value for name, value in parse_toml(toml).items()}
        kind().changed(given)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
    return given
