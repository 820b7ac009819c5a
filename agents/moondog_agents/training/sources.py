"""What a run learns from, beyond its game and settings. The settings hold only names, and a file may change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from moondog import BatchAgent, Game, checks


@dataclass(frozen=True)
class Sources:
    """The packs and agents of a run, known by their hashes.

    Attributes:
        training_packs: The content hash of each pack, with those of the network that the run began from.
        variant_hashes: The content hash of each variant's game.
        agents: The `name` and the hashes of the `weights` of each opponent and teacher, by its spec.
    """

    training_packs: list[str]
    variant_hashes: dict[str, str]
    agents: dict[str, dict[str, Any]]

    @classmethod
    def of(
        cls,
        games: Iterable[Game],
        variant_hashes: Mapping[str, str],
        resolved: Mapping[str, BatchAgent],
        inherited_packs: Iterable[str] = (),
    ) -> Self:
        packs = {pack.content_hash for game in games for pack in game.packs}
        agents = {spec: {"name": agent.name, "weights": dict(agent.weight_hashes)} for spec, agent in resolved.items()}
        return cls(sorted(packs.union(inherited_packs)), dict(variant_hashes), agents)

    def pinned(self, spec: str) -> str:
        """Returns the version that a bare `ppo` or `guided` meant when the run began. Any other spec stays as it is."""
        kind = spec.partition(":")[0]
        name: str = self.agents[spec]["name"] if spec in self.agents else ""
        return name if kind in ("ppo", "guided") and name.startswith(f"{kind}-v") else spec

    def check_same(self, now: "Sources") -> None:
        """Raises ValueError, naming the first variant or agent that is no longer as it was."""
        advice = "put that back to resume it, or start a new run from its policy"
        for variant, before in self.variant_hashes.items():
            if now.variant_hashes.get(variant) != before:
                changed = f"the pack of the variant {checks.show(variant)} has changed"
                raise ValueError(f"{changed}: the run used one with the content hash {before}; {advice}")
        for spec, agent in self.agents.items():
            identity = _identity(agent)
            found = now.agents.get(self.pinned(spec))
            if found is None or _identity(found) != identity:
                changed = f"the agent {checks.printable(spec)} has changed"
                raise ValueError(f"{changed}: the run used {checks.printable(identity)}; {advice}")


def _identity(agent: Mapping[str, Any]) -> str:
    """Weights are known by their hashes alone, so that a file which `agents` gives a name to may move."""
    if agent["weights"]:
        return "weights with the SHA-256 " + " and ".join(sorted(agent["weights"].values()))
    return str(agent["name"])
