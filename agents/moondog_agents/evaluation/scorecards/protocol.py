"""What a scorecard is played on. A released protocol never changes: any other is a new version beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moondog import BatchAgent, Game
from moondog.agents import resolve
from moondog.packs import TEST_SEEDS
from moondog.rng import Purpose, mix
from moondog_agents.evaluation.arena.deals import Deal
from moondog_agents.specs import baseline_version, heuristic_of

VERSION = 1
STRENGTH = "strength"
UNSEEN_PACKS = "unseen packs"

_LADDER = ("random-v0", "heuristic-v{}", "ppo-v{}", "mcts-v0", "guided-v{}")


class Size(NamedTuple):
    """How much a scorecard plays. Numbers of games are multiples of 12, which makes whole rotations.

    Attributes:
        games: The games against each rival that does not search. The task on unseen packs has twice as many.
        against_search: The games against each rival that searches.
        test_packs: How many unseen packs are played.
        everywhere: Whether searches and unseen packs are met with every number of players, or only with the smallest.
    """

    games: int
    against_search: int
    test_packs: int
    everywhere: bool


SIZES = {"full": Size(600, 120, 100, True), "quick": Size(120, 24, 20, False)}


@dataclass(frozen=True)
class Task:
    """The agent in one seat, and the rival in all the others.

    Attributes:
        track: "strength" or "unseen packs".
        players: The number of players.
        rival: The rival's name, with its version.
        rival_weights: The SHA-256 of each of its files of weights, by the file's name.
        content_hash: The hash of the pack, or of the mixture of packs.
        games: How many games each run plays.
    """

    track: str
    players: int
    rival: str
    rival_weights: dict[str, str]
    content_hash: str
    games: int

    @property
    def label(self) -> str:
        """Its name in tables and plots."""
        label = f"{self.rival}, {self.players} players"
        return label if self.track == STRENGTH else f"{label}, {self.track}"


class Fixture(NamedTuple):
    """A task, with all that it takes to play it."""

    task: Task
    game: Game
    rival: BatchAgent
    deals: list[Deal]


def fixtures(game: Game, size: Size, seed: int, player_counts: Sequence[int]) -> list[Fixture]:
    return sorted(_fixtures(game, size, seed, player_counts), key=lambda fixture: fixture.task.track)


def _fixtures(game: Game, size: Size, seed: int, player_counts: Sequence[int]) -> Iterator[Fixture]:
    definition = game.definition
    ladder = [spec.format(baseline_version(game)) for spec in _LADDER]
    has_policy = definition.part("policy") is not None
    has_heuristic = heuristic_of(game) is not None
    for players in player_counts:
        sized_game = game.with_options(players=players)
        has_all_tasks = size.everywhere or players == min(player_counts)
        offered = (True, has_heuristic, has_policy, has_all_tasks, has_policy and has_all_tasks)
        for rung, spec in enumerate(ladder):
            if offered[rung]:
                games = size.against_search if spec.startswith(("mcts", "guided")) else size.games
                yield _fixture(STRENGTH, sized_game, spec, games, seed, rung)
        if has_all_tasks and definition.vary_pack is not None:
            content = f"generated:{TEST_SEEDS[0]}-{TEST_SEEDS[size.test_packs - 1]}"
            unseen = Game(definition, sized_game.options | {"content": content})
            rival = ladder[1] if has_heuristic else ladder[0]
            yield _fixture(UNSEEN_PACKS, unseen, rival, 2 * size.games, seed, len(ladder))


def _fixture(track: str, game: Game, spec: str, games: int, seed: int, rung: int) -> Fixture:
    """No two tasks share a deal, and no other command deals these."""
    rival = resolve(spec, game)
    key = mix(mix(mix(seed, Purpose.BENCHMARK), game.players), rung)
    line_up = (0,) + (1,) * (game.players - 1)
    deals = [Deal(mix(key, number), line_up) for number in range(games // game.players)]
    task = Task(track, game.players, rival.name, dict(rival.weight_hashes), game.content_hash, games)
    return Fixture(task, game, rival, deals)
