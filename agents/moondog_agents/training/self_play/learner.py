"""Sets self-play up, and gives the outer loop what it asks of a learner."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from moondog import Game, checks
from moondog.agents import Policy
from moondog.rng import mix
from moondog_agents.networks.generators import seed_generators
from moondog_agents.networks.network import Network
from moondog_agents.networks.onnx_module import OnnxModule
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.networks.torch_modules import EverySeat, outputs_on_samples, own_copy
from moondog_agents.specs import heuristic_of
from moondog_agents.training import launch
from moondog_agents.training.hardware import choose_precision
from moondog_agents.training.inputs import Inputs
from moondog_agents.training.self_play import architectures, distributed
from moondog_agents.training.self_play.cuda_graphs import GraphedPPO
from moondog_agents.training.self_play.envs import SelfPlayEnvs
from moondog_agents.training.self_play.league import League
from moondog_agents.training.self_play.policies import PolicyMaker
from moondog_agents.training.self_play.ppo import SelfPlayPPO
from moondog_agents.training.self_play.schedule import Schedule
from moondog_agents.training.self_play.variants import env_counts, variant_hashes
from moondog_agents.training.settings import SelfPlaySettings
from moondog_agents.training.sources import Sources
from moondog_agents.training.torch_tools import pack_learner, restore_learner

# A checkpoint keeps these of the network that the run began from, whose file may change or go.
_GRAPH = "origin/onnx"
_PACKS = "packs/json"


class SelfPlayLearner:
    """The `Learner` of `moondog_agents.training.loop` for self-play. The algorithm itself is in `ppo`.

    Args:
        model: The user's own module to start from. Without one, it is the network `settings.init`, or a new one.
        agents: Names for agents that have no spec.
        game: The game to learn. The settings may vary its options.
        settings: The run's settings.
        seed: It seeds the weights and the deals.
        checkpoint: The tensors that will be restored, if the run is resumed. They say how to build the model.
    """

    def __init__(
        self,
        model: nn.Module | None,
        agents: Mapping[str, Any] | None,
        game: Game,
        settings: SelfPlaySettings,
        seed: int,
        checkpoint: Tensors | None,
    ) -> None:
        device = distributed.own_device(settings.device)
        precision = choose_precision(settings.precision, device)
        games = env_counts(game, settings)
        if settings.heuristic_penalty and not heuristic_of(game):
            raise ValueError(f"heuristic_penalty needs a heuristic, and {game.id} has none")
        _check_rollout_fits(game, settings, device)
        seed_generators(seed % 2**32, device)
        largest_game = max(games, key=lambda variant: variant.players)
        self._origin: Tensors = {}  # what a checkpoint needs to build the model again
        is_built_in = model is None and not settings.init
        model = self._initial_model(model, list(games), settings, seed, checkpoint)
        design = None
        if is_built_in:
            design = game.definition, settings.architecture, settings.layers, model.takes_roots, model.payoff_unit
        model = _ready_to_train(model, largest_game)
        self._policies = PolicyMaker(model, largest_game, settings.temperature, design)
        model = model.to(device)
        synchronised = distributed.synchronised(model, device)
        envs = SelfPlayEnvs(games, mix(seed, launch.rank()), device)
        league = League(envs, settings, model, precision, agents)
        algorithm = GraphedPPO if _uses_graphs(settings, device, league, is_built_in) else SelfPlayPPO
        self.ppo = algorithm(model, synchronised, envs, league, settings, precision)
        inherited_packs = json.loads(self._origin[_PACKS].tobytes()) if _PACKS in self._origin else []
        self._sources = Sources.of(games, variant_hashes(game, settings, games), league.agents, inherited_packs)

    def _initial_model(
        self,
        given: nn.Module | None,
        games: list[Game],
        settings: SelfPlaySettings,
        seed: int,
        checkpoint: Tensors | None,
    ) -> nn.Module:
        if given is not None:
            if settings.init:
                raise ValueError("give model or init, not both: a stored network brings its own layers")
            return own_copy(given)
        if settings.init:
            origin = checkpoint or _packed_origin(Network.load(settings.init, games[0]))
            self._origin = {name: origin[name] for name in (_GRAPH, _PACKS)}
            return OnnxModule(origin[_GRAPH].tobytes())
        if checkpoint is None:
            inputs = Inputs.measure_all(games, seed)
        elif "inputs/columns" in checkpoint:
            inputs = Inputs.of(checkpoint)
        else:
            raise ValueError("the run began with a model of your own, so give that again to resume it")
        self._origin = inputs.packed()
        return architectures.build(settings.architecture, games[0], inputs, settings.layers)

    def update(self, progress: float) -> int:
        settings = self.ppo.settings
        losses = distributed.mean_over_processes(self.ppo.update(progress))
        if not np.isfinite(list(losses.values())).all():
            raise ValueError("the loss is no longer a number; a lower learning_rate may help")
        figures = losses | Schedule.at(progress, settings)._asdict()
        self._figures = {f"train/{name}": value for name, value in figures.items()}
        return settings.envs * settings.rollout

    def figures(self) -> dict[str, float]:
        return self._figures

    def sources(self) -> Sources:
        return self._sources

    def take_snapshot(self) -> None:
        self.ppo.league.take_snapshot()

    def network(self, game: Game, tensors: Tensors) -> Network | Policy:
        return self._policies.policy(game, tensors)

    def trained_model(self) -> nn.Module:
        model = self.ppo.model
        model.zero_grad()
        return model.inner if isinstance(model, EverySeat) else model

    def tensors(self) -> Tensors:
        ppo = self.ppo
        return self._origin | pack_learner(ppo.model, ppo.optimizer) | ppo.league.packed_snapshots() | self.games()

    def games(self) -> Tensors:
        """Returns the part of `tensors` that differs between processes: the games in progress, and who plays them."""
        return self.ppo.envs.tensors() | self.ppo.league.tensors()

    def restore(self, tensors: Tensors, games: Tensors | None = None) -> None:
        """`games` takes the place of that part of `tensors`."""
        games = tensors if games is None else games
        snapshots = restore_learner(self.ppo.model, self.ppo.optimizer, tensors)
        self.ppo.league.restore(games, snapshots)
        self.ppo.envs.restore(games)


def _uses_graphs(settings: SelfPlaySettings, device: torch.device, league: League, is_built_in: bool) -> bool:
    """A user's module is recorded only on request, since a replay would silently skip any Python in its `forward`."""
    if settings.cuda_graphs == "never" or device.type != "cuda":
        return False
    is_possible = league.is_compiled and launch.processes() == 1
    if settings.cuda_graphs == "auto":
        return is_possible and is_built_in
    if not is_possible:
        raise ValueError("cuda_graphs='always' needs one process, and no agents but 'random' and 'heuristic'")
    return True


def _packed_origin(network: Network) -> Tensors:
    """The network's temperature is left behind, so it explores as it did in training."""
    packs = json.dumps(sorted(network.training_packs)).encode()
    return {_GRAPH: np.frombuffer(network.graph, np.uint8), _PACKS: np.frombuffer(packs, np.uint8)}


def _ready_to_train(model: nn.Module, game: Game) -> nn.Module:
    """Checks a module, and gives it a value for each seat if it has fewer."""
    _, values = outputs_on_samples(model.eval(), game)
    if not any(weight.requires_grad for weight in model.parameters()):
        raise ValueError(f"this {type(model).__name__} has no weights to train")
    for part in model.modules():
        if isinstance(part, nn.Embedding | nn.EmbeddingBag):
            part.sparse = False  # the optimizer takes dense gradients
        if isinstance(part, nn.RNNBase):  # cuDNN gives it gradients only in training mode
            part.dropout = 0
            part.train()
    columns = values[0].numel()
    return model if columns >= game.players else EverySeat(model, columns)


def _check_rollout_fits(game: Game, settings: SelfPlaySettings, device: torch.device) -> None:
    what = "a rollout of envs x rollout decisions"
    small_fields = 200
    feature_bytes = 4 if game.observation_scale is None else 1
    action_bytes = 9 if settings.heuristic_penalty else 1  # the mask, and two copies of the approvals
    bytes_per_decision = feature_bytes * game.observation_size + action_bytes * game.num_actions + small_fields
    size = settings.envs * settings.rollout * bytes_per_decision
    if device.type == "cuda":
        checks.fits(what, size, str(device), torch.cuda.get_device_properties(device).total_memory)
    else:
        checks.fits_in_memory(what, size)
