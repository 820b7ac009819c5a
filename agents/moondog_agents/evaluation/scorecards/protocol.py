"""What a scorecard is played on. A released protocol never changes: any other is a new version beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moondog import BatchAgent, Game
from moondog.agents import resolve
from moondog.packs import TEST_SEEDS
from moondog.rng import Purpose, mix
from moondog_agents.evaluation.arena.deals import Deal
from moondog_agents.specs import baseline_version, heuristic_of, shipped_policies

VERSIONS = (1, 2)
STRENGTH = "strength"
UNSEEN_PACKS = "unseen packs"


class Size(NamedTuple):
    """How many deals protocol 2 plays in a task. A margin needs at least ten for its interval.

    Attributes:
        weak: Against `random` and `noisy`.
        strong: Against `heuristic` and `ppo`.
        search: Against a search, at the smallest table of the track "strength".
        search_elsewhere: Against a search in any other task, where 0 leaves the task out.
        test_packs: How many unseen packs are played.
    """

    weak: int
    strong: int
    search: int
    search_elsewhere: int
    test_packs: int


class _SizeOf1(NamedTuple):
    """How many games protocol 1 plays in a task. The task on unseen packs has twice `games`."""

    games: int
    against_search: int
    test_packs: int
    everywhere: bool  # whether searches and unseen packs are met at every table, or only at the smallest


SIZES = {"full": Size(15, 50, 32, 12, 100), "quick": Size(10, 25, 16, 0, 20)}
_SIZES_OF_1 = {"full": _SizeOf1(600, 120, 100, True), "quick": _SizeOf1(120, 24, 20, False)}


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


class _Rung(NamedTuple):
    """One rival at one table. `number` decides its deals, so no two rungs of any protocols have the same."""

    number: int
    track: str
    game: Game
    spec: str
    deals: int


def fixtures_of(game: Game, version: int, size: str, seed: int, player_counts: Sequence[int]) -> list[Fixture]:
    """Returns the tasks of a protocol, by track and then by table. No other command deals their games."""
    rungs_of = _rungs_of_1 if version == 1 else _rungs_of_2
    smallest = min(player_counts)
    rungs = [rung for count in player_counts for rung in rungs_of(game.with_options(players=count), size, smallest)]
    return [_fixture(rung, seed) for rung in sorted(rungs, key=lambda rung: rung.track) if rung.deals]


def _rungs_of_2(game: Game, size_name: str, smallest_table: int) -> Iterator[_Rung]:
    size = SIZES[size_name]
    has_heuristic = heuristic_of(game) is not None
    heuristic = [f"heuristic-v{baseline_version(game)}"] if has_heuristic else []
    networks = [f"ppo-v{version}" for version in shipped_policies(game) if version <= 2]
    weak = ["random-v0", "noisy-v0:75", "noisy-v0:50", "noisy-v0:25"] if has_heuristic else ["random-v0"]
    searches = ["mcts-v0", "guided-v2" if game.version else "guided-v0"] if networks else ["mcts-v0"]

    if not has_heuristic:  # the few rivals that are left need more deals, or the score would be mostly luck
        size = size._replace(weak=6 * size.strong, search=2 * size.search)
    ladder = dict.fromkeys(weak, size.weak)
    ladder |= dict.fromkeys(heuristic + networks, size.strong)
    ladder |= dict.fromkeys(searches, size.search if game.players == smallest_table else size.search_elsewhere)
    for number, (spec, deals) in enumerate(ladder.items(), start=100):
        yield _Rung(number, STRENGTH, game, spec, deals)

    if game.definition.vary_pack is not None:
        unseen = _with_test_packs(game, size.test_packs)
        rivals = ["noisy-v0:50" if has_heuristic else "random-v0", *heuristic, *networks[-1:]]
        shorter_ladder = {spec: ladder[spec] for spec in rivals} | {"mcts-v0": size.search_elsewhere}
        for number, (spec, deals) in enumerate(shorter_ladder.items(), start=200):
            yield _Rung(number, UNSEEN_PACKS, unseen, spec, deals)


def _rungs_of_1(game: Game, size_name: str, smallest_table: int) -> Iterator[_Rung]:
    size = _SIZES_OF_1[size_name]
    version = baseline_version(game)
    has_heuristic = heuristic_of(game) is not None
    has_policy = version in shipped_policies(game)
    has_all_tasks = size.everywhere or game.players == smallest_table
    ladder = {
        "random-v0": size.games,
        f"heuristic-v{version}": size.games * has_heuristic,
        f"ppo-v{version}": size.games * has_policy,
        "mcts-v0": size.against_search * has_all_tasks,
        f"guided-v{version}": size.against_search * (has_policy and has_all_tasks),
    }
    for number, (spec, games) in enumerate(ladder.items()):
        yield _Rung(number, STRENGTH, game, spec, games // game.players)
    if has_all_tasks and game.definition.vary_pack is not None:
        rival = f"heuristic-v{version}" if has_heuristic else "random-v0"
        unseen = _with_test_packs(game, size.test_packs)
        yield _Rung(len(ladder), UNSEEN_PACKS, unseen, rival, 2 * size.games // game.players)


def _with_test_packs(game: Game, count: int) -> Game:
    return Game(game.definition, game.options | {"content": f"generated:{TEST_SEEDS[0]}-{TEST_SEEDS[count - 1]}"})


def _fixture(rung: _Rung, seed: int) -> Fixture:
    game = rung.game
    rival = resolve(rung.spec, game)
    key = mix(mix(mix(seed, Purpose.BENCHMARK), game.players), rung.number)
    line_up = (0,) + (1,) * (game.players - 1)
    deals = [Deal(mix(key, number), line_up) for number in range(rung.deals)]
    games = rung.deals * game.players
    task = Task(rung.track, game.players, rival.name, dict(rival.weight_hashes), game.content_hash, games)
    return Fixture(task, game, rival, deals)
