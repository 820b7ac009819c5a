"""Turns whatever a user gives as an agent into a `BatchAgent`.

A spec is a name, with an argument after its first colon. Each name has a function `(game, argument)` that returns an
agent of any kind, or another spec. Moondog's own are in one table, and other packages add theirs through the
entry-point group `moondog.agents`.
"""

import copy
import functools
import importlib.metadata
import os
import pkgutil
import re
from collections.abc import Callable
from typing import Any, Self

from moondog import checks
from moondog.agents.per_seat import AgentClass
from moondog.agents.policies import PolicyAgent
from moondog.agents.protocol import Agent, BatchAgent
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.rng import Purpose, mix

GROUP = "moondog.agents"
BASELINES = "moondog_agents.baselines:BASELINES"
POLICY_FILES = ("safetensors", "onnx")
_VERSIONED = re.compile(r"(.+)-v(\d+)")
_SB3_BASES = ("stable_baselines3.common.base_class", "stable_baselines3.common.policies")


def resolve(agent: Any, game: Game) -> BatchAgent:
    """Returns a new `BatchAgent` for anything that is accepted as an agent.

    Args:
        agent: A spec such as "mcts:100", a policy, a stable-baselines3 model, a subclass of `Agent` or `BatchAgent`, an
            instance of `BatchAgent`, or an object whose method `as_agent(game)` returns one of those.
        game: The game that it will play.

    Raises:
        ValueError: It is none of those, or cannot play this game.
    """
    if isinstance(agent, str | os.PathLike):
        return _from_spec(os.fsdecode(agent), game)
    if hasattr(type(agent), "as_agent"):
        return resolve(agent.as_agent(game), game)
    resolved = _copied(agent, game) if isinstance(agent, BatchAgent) else _wrapped(agent, game)
    resolved.name = resolved.name or getattr(agent, "__name__", type(agent).__name__)
    return resolved


def _copied(agent: BatchAgent, game: Game) -> BatchAgent:
    name = agent.name or type(agent).__name__
    if not isinstance(getattr(agent, "game", None), Game):
        raise ValueError(f"the agent {name} has no game; its __init__ must call super().__init__(game)")
    if not agent.game.shares_states_with(game):
        raise ValueError(f"the agent {name} was made for {agent.game!r}, not for {game!r}")
    return agent.fresh()


def _wrapped(agent: Any, game: Game) -> BatchAgent:
    if isinstance(agent, type) and issubclass(agent, Agent):
        return AgentClass(game, agent)
    if isinstance(agent, type) and issubclass(agent, BatchAgent):
        return _BatchAgentClass(game, agent)
    if isinstance(agent, Agent):
        raise ValueError(f"pass the class {type(agent).__name__} itself: one is built for each seat of each game")
    if any(kind.__module__ in _SB3_BASES for kind in type(agent).__mro__):  # asking SB3 itself would import torch
        from moondog.agents.sb3_models import ModelPolicy

        return PolicyAgent(game, ModelPolicy(agent, game, f"this {type(agent).__name__}"))
    if callable(agent) and not isinstance(agent, type):
        return PolicyAgent(game, agent)
    raise ValueError(
        f"{checks.show(agent)} is not an agent: give a spec such as 'random', "
        "a policy (observations, masks) -> actions, or a subclass of moondog.Agent or moondog.BatchAgent"
    )


class _BatchAgentClass(BatchAgent):
    """A user's subclass of `BatchAgent`. It is built at its first decision, with a seed from that decision's key."""

    def __init__(self, game: Game, kind: type[BatchAgent]) -> None:
        super().__init__(game)
        self.name = kind.name if isinstance(kind.name, str) else ""
        self.weight_hashes = kind.weight_hashes
        self.games_at_once = kind.games_at_once
        self.isolates_games = kind.isolates_games
        self.cpu_only = kind.cpu_only
        self._kind = kind
        self._built: BatchAgent | None = None

    def act(self, positions: Positions) -> Any:
        if self._built is None:
            self._built = self._kind(self.game, mix(int(positions.rng_keys[0]), Purpose.AGENT))
        actions = self._built.act(positions)
        self.fallbacks = self._built.fallbacks
        return actions

    def action_probs(self, positions: Positions) -> Any:
        if self._kind.action_probs is BatchAgent.action_probs:  # building it would be in vain
            return None
        self._built = self._built or self._kind(self.game, 0)
        return self._built.action_probs(positions)

    def fresh(self) -> Self:
        twin = copy.copy(self)
        twin._built = None
        twin.fallbacks = 0
        return twin


@functools.cache
def _installed() -> dict[str, importlib.metadata.EntryPoint]:
    """By name. A bare name that has no entry of its own stands for its newest `name-vN`."""
    entries = {entry.name: entry for entry in importlib.metadata.entry_points(group=GROUP)}
    versioned = sorted(filter(None, map(_VERSIONED.fullmatch, entries)), key=lambda found: int(found[2]))
    return {found[1]: entries[found[0]] for found in versioned} | entries


def _from_spec(spec: str, game: Game) -> BatchAgent:
    baselines: dict[str, Callable[[Game, str], Any]] = pkgutil.resolve_name(BASELINES)
    names = baselines.keys() | _installed().keys()
    name, _, argument = spec.partition(":")
    path = spec.removesuffix(":greedy")
    _, dot, suffix = path.lower().rpartition(".")
    # An agent's argument may be a file too.
    is_file = dot and suffix in POLICY_FILES and (name not in names or os.path.isfile(path))
    if is_file:
        made = baselines[suffix](game, spec)
    elif name in baselines:
        made = baselines[name](game, argument)
    elif name in names:
        entry = _installed()[name]
        name = entry.name
        made = entry.load()(game, argument)
    else:
        bare = sorted(each for each in names if not _VERSIONED.fullmatch(each) and each not in POLICY_FILES)
        raise ValueError(checks.not_one_of("agent", spec, [*bare, *(f"FILE.{each}" for each in POLICY_FILES)]))
    agent = resolve(made, game)
    if is_file:
        agent.name = spec
    elif not isinstance(made, str):  # where another spec stands in, results must give its name
        agent.name = f"{name}:{argument}" if argument else name
    return agent
