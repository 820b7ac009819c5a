"""Who plays the seats that the learner does not: snapshots of its past, and any agents that the settings name.

Playing only its latest self, a policy can forget how to beat older strategies. So some games are against snapshots
(Bansal and others, 2018), and some against fixed agents such as the heuristic.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from moondog import BatchAgent
from moondog.agents import CompiledAgent, resolve
from moondog_agents.networks.network import NetworkAgent
from moondog_agents.networks.onnx_module import OnnxModule, can_run
from moondog_agents.networks.tensor_files import Tensors
from moondog_agents.training.self_play.envs import SelfPlayEnvs
from moondog_agents.training.self_play.players import AgentPlayer, ModulePlayer, PastPlayer
from moondog_agents.training.settings import LATEST, PAST, SNAPSHOTS_KEPT, SelfPlaySettings
from moondog_agents.training.torch_tools import Weights, packed, weights_of


class _Opponent(NamedTuple):
    player: AgentPlayer | ModulePlayer | PastPlayer
    owns: Tensor  # [games], whether each game is one of its own
    own_rows: Tensor  # the numbers of those games


class League:
    """The opponents and the teacher.

    The games are dealt round `settings.opponents` in turn, so each game belongs to one of them for the whole run. At
    each deal that opponent gets some of the seats, and the learner has the others. In a game of "self" it has them all.

    Args:
        envs: The games.
        settings: They name the opponents and the teacher.
        learner: The network in training, of which snapshots are taken.
        precision: What networks in torch compute in.
        agents: Agents that the settings name in place of a spec.

    Attributes:
        snapshots: The learner's earlier weights, the oldest first.
        agents: Each opponent and teacher by its spec, as the run found it.
        groups: [specs, games], with a 1 for each game that belongs to that spec of the opponents.
    """

    def __init__(
        self,
        envs: SelfPlayEnvs,
        settings: SelfPlaySettings,
        learner: nn.Module,
        precision: torch.dtype,
        agents: Mapping[str, Any] | None = None,
    ) -> None:
        self.snapshots: list[Weights] = []
        self.agents: dict[str, BatchAgent] = {}
        self._envs = envs
        self._learner = learner
        self._precision = precision
        self._given_agents = agents or {}
        self._learner_has_one_seat = settings.seats == "one"
        self._all_rows = torch.arange(len(envs.players), device=envs.players.device)
        self._agent_players: list[AgentPlayer] = []
        self._past: PastPlayer | None = None
        games = {spec: self._games_of(spec, settings.opponents) for spec in settings.opponents}
        self.groups = torch.stack(list(games.values())).float()
        self._opponents = [self._opponent(spec, owns) for spec, owns in games.items() if spec != LATEST]
        self._teacher = self._player(settings.teacher) if settings.imitation or settings.imitation_coef else None
        self._has_opponent = sum((opponent.owns for opponent in self._opponents), torch.zeros_like(self._all_rows))
        self._opponent_seats = self._draw_opponent_seats()

    @property
    def is_compiled(self) -> bool:
        """Whether every agent is `random` or `heuristic`, which decide without Python, as a CUDA graph needs."""
        return all(isinstance(agent, CompiledAgent) for agent in self.agents.values())

    def begin_update(self) -> None:
        if self._past is not None:
            self._past.draw(self.snapshots or [weights_of(self._learner)])
        for player in self._agent_players:
            player.renew()

    def is_learners_turn(self) -> Tensor:
        return (self._opponent_seats >> self._envs.players) & 1 == 0

    def override(self, actions: Tensor) -> Tensor:
        """Replaces the learner's actions wherever an opponent decides."""
        is_opponents_turn = ~self.is_learners_turn()
        for opponent in self._opponents:
            is_wanted = is_opponents_turn & opponent.owns
            actions = torch.where(is_wanted, opponent.player.act(opponent.own_rows, is_wanted), actions)
        return actions

    def teacher_actions(self) -> Tensor:
        """What the teacher would do in every game."""
        assert self._teacher is not None
        return self._teacher.act(self._all_rows, torch.ones_like(self._all_rows, dtype=torch.bool))

    def reseat(self, dones: Tensor) -> None:
        """Draws the opponents' seats anew in the games that have just been dealt."""
        self._opponent_seats.copy_(torch.where(dones, self._draw_opponent_seats(), self._opponent_seats))
        if self._past is not None:
            self._past.reseat(dones)

    def take_snapshot(self) -> None:
        """The outer loop calls it at each point of the learning curve. Until then, "past" is a recent network."""
        self.snapshots = [*self.snapshots, weights_of(self._learner)][-SNAPSHOTS_KEPT:]

    def packed_snapshots(self) -> Tensors:
        """For a checkpoint. Snapshots never change, so they need no copy."""
        numbered = enumerate(self.snapshots)
        return {f"snapshot.{index}/{name}": value.numpy() for index, each in numbered for name, value in each.items()}

    def tensors(self) -> Tensors:
        """Who has which seats, for a checkpoint."""
        return packed("league", {"opponent_seats": self._opponent_seats}) | (self._past.tensors() if self._past else {})

    def restore(self, tensors: Tensors, snapshots: list[Weights]) -> None:
        self.snapshots = snapshots
        if "league/opponent_seats" in tensors:
            self._opponent_seats.copy_(torch.tensor(tensors["league/opponent_seats"]))
        if self._past is not None:
            self._past.restore(tensors, weights_of(self._learner))

    def _games_of(self, spec: str, specs: Sequence[str]) -> Tensor:
        is_this_spec = torch.tensor([other == spec for other in specs], device=self._all_rows.device)
        return is_this_spec[self._all_rows % len(specs)]

    def _opponent(self, spec: str, owns: Tensor) -> _Opponent:
        if spec != PAST:
            return _Opponent(self._player(spec), owns, self._all_rows[owns])
        self._past = PastPlayer(self._learner, self._envs, self._precision, owns)
        return _Opponent(self._past, owns, self._all_rows[owns])

    def _player(self, spec: str) -> AgentPlayer | ModulePlayer:
        given = self._given_agents.get(spec, spec)
        first, *others = self._envs.batches
        agent = resolve(given, first.game)
        self.agents[spec] = agent
        if self._envs.is_on_gpu and isinstance(agent, NetworkAgent) and can_run(agent.network.graph):
            module = OnnxModule(agent.network.graph)
            return ModulePlayer(module, self._envs, self._precision, 0 if agent.greedy else agent.network.temperature)
        player = AgentPlayer([agent, *(resolve(given, batch.game) for batch in others)], self._envs)
        self._agent_players.append(player)
        return player

    def _draw_opponent_seats(self) -> Tensor:
        """A set of seats for each game, with bit `s` for seat `s`. It is empty where the game has no opponent."""
        seat_counts = self._envs.seat_counts
        all_seats = (1 << seat_counts) - 1
        draws = torch.randint_like(seat_counts, 2**30)
        all_but_one = all_seats - (1 << draws % seat_counts)
        some_but_not_all = 1 + draws % (all_seats - 1)
        return (all_but_one if self._learner_has_one_seat else some_but_not_all) * self._has_opponent
