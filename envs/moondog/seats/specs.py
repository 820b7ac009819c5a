"""Turns whatever a user gives as an agent into an `Actor`.

Names are found through the entry-point group `moondog.agents`. Each entry is a function
`(game, argument)` that returns a policy, an `Agent` subclass or another spec; `argument` is what follows the first
colon of the spec, or "".
"""

import functools
import importlib.metadata
import os
import re
from typing import Any

from moondog import checks
from moondog.engine.game import Game
from moondog.seats.actors import Actor, BatchActor, ClassActor, PolicyActor
from moondog.seats.agent import Agent, BatchAgent

GROUP = "moondog.agents"
POLICY_FILE = "safetensors"
_SB3_BASES = ("stable_baselines3.common.base_class", "stable_baselines3.common.policies")


class OtherVersion(ValueError):
    """This version of an agent does not play this version of the game. A bare name then tries the one before."""


@functools.cache
def _registered() -> dict[str, list[importlib.metadata.EntryPoint]]:
    """By name. A bare name also stands for each of its `name-vN`, the newest first."""
    entries = {entry.name: [entry] for entry in importlib.metadata.entry_points(group=GROUP)}
    versioned = [found for name in entries if (found := re.fullmatch(r"(.+)-v(\d+)", name))]
    bare: dict[str, list[importlib.metadata.EntryPoint]] = {}
    for found in sorted(versioned, key=lambda found: -int(found[2])):
        bare.setdefault(found[1], []).extend(entries[found[0]])
    return bare | entries


def resolve(agent: Any, game: Game) -> Actor:
    """Takes a spec, a policy, an agent's class, an SB3 model, or what `moondog_agents.make` returned."""
    if isinstance(agent, str | os.PathLike):
        return _from_spec(os.fsdecode(agent), game)
    if hasattr(type(agent), "_for"):  # an agent that can play any game
        agent = agent._for(game)
    agent = getattr(agent, "_actor", agent)
    if isinstance(agent, Actor):
        if agent.game._identity != game._identity:
            raise ValueError(f"the agent {agent.name} was made for {agent.game!r}, not for {game!r}")
        return agent.fresh()
    actor: Actor
    if isinstance(agent, type) and issubclass(agent, Agent):
        actor = ClassActor(game, agent)
    elif isinstance(agent, type) and issubclass(agent, BatchAgent):
        actor = BatchActor(game, agent)
    elif isinstance(agent, Agent | BatchAgent):
        built = "for each seat of each game" if isinstance(agent, Agent) else "with the game and a seed"
        raise ValueError(f"pass the class {type(agent).__name__} itself: one is built {built}")
    elif any(kind.__module__ in _SB3_BASES for kind in type(agent).__mro__):
        from moondog.seats.sb3_models import ModelPolicy

        actor = PolicyActor(game, ModelPolicy(agent, game, f"this {type(agent).__name__}"))
    elif callable(agent) and not isinstance(agent, type):
        actor = PolicyActor(game, agent)
    else:
        raise ValueError(
            f"{checks.show(agent)} is not an agent: give a spec such as 'random', "
            "a policy (observations, masks) -> actions, or a subclass of moondog.Agent or moondog.BatchAgent"
        )
    actor.name = getattr(agent, "__name__", type(agent).__name__)
    return actor


def _from_spec(spec: str, game: Game) -> Actor:
    entries = _registered()
    kind, _, argument = spec.partition(":")
    path = spec.removesuffix(":greedy")
    # An agent's argument may be a file too.
    is_file = path.lower().endswith(f".{POLICY_FILE}") and (kind not in entries or os.path.isfile(path))
    if is_file:
        kind, argument = POLICY_FILE, spec
    if kind not in entries:
        bare = sorted(name for name in entries if not re.search(r"-v\d+$", name) and name != POLICY_FILE)
        raise ValueError(checks.not_one_of("agent", spec, [*bare, f"FILE.{POLICY_FILE}"]))
    for entry in entries[kind]:
        try:
            actor = resolve(made := entry.load()(game, argument), game)
            break
        except OtherVersion:
            if entry is entries[kind][-1]:
                raise
    if isinstance(made, str):  # another agent stands in, and results must say so
        return actor
    actor.name = spec if is_file else entry.name + (f":{argument}" if argument else "")
    return actor
