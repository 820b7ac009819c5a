"""Reading specs, and lists of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from moondog import BatchAgent, Game, checks, kit
from moondog.agents import Player, resolve


def make(spec: Any, game: Game, seed: int | None = 0) -> Player:
    """Returns an agent to ask about your own states, batches and positions.

    Args:
        spec: A name such as "heuristic", a policy, a network, or any other kind of agent.
        game: The game that it plays.
        seed: It decides the agent's random choices. None draws one at random.

    Raises:
        ValueError: It is not an agent, or cannot play this game.
    """
    return Player(spec, game, seed)


def named_agents(game: Game, agents: Sequence[Any] | Mapping[str, Any]) -> list[BatchAgent]:
    """Those of a dict are named by its keys."""
    if isinstance(agents, str) or not isinstance(agents, Sequence | Mapping):
        raise ValueError(f"agents must be a list, or a dict by name, not {checks.show(agents)}")
    if not isinstance(agents, Mapping):
        return [resolve(agent, game) for agent in agents]
    resolved = [resolve(agent, game) for agent in agents.values()]
    for agent, name in zip(resolved, agents, strict=True):
        agent.name = str(name)
    return resolved


def heuristic_of(game: Game) -> kit.Heuristic | None:
    found: kit.Heuristic | None = game.definition.part("heuristic")
    return found


def baseline_version(game: Game) -> int:
    """The first version of `heuristic`, `ppo` and `guided` for a game: 0 for its version 0, and 1 for a later one."""
    return min(game.version, 1)


def shipped_policies(game: Game) -> dict[int, Path]:
    """The files of the networks that come with a game, by their versions of `ppo`. The newest is last."""
    found = game.definition.part("policy")
    if found is None:
        return {}
    return dict(sorted(found.items())) if isinstance(found, Mapping) else {baseline_version(game): found}


def split_greedy(argument: str) -> tuple[str, bool]:
    """Takes the suffix `greedy` off what follows a spec's name."""
    rest, _, suffix = argument.rpartition(":")
    return (rest, True) if suffix == "greedy" else (argument, False)


def runs_code(spec: str) -> bool:
    """Whether it runs code or calls a server. Such a spec is taken only from the user, and never from a file."""
    return spec.partition(":")[0] in ("py", "sb3", "llm")
