"""`balance`: plays a pack with like agents, and with the heuristic's styles against each other."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from moondog import Event, Game, checks, load
from moondog.agents import resolve
from moondog.kit import DEFAULT_STYLE, Balance, Facts, PlainBalance
from moondog_agents.evaluation.arena.deals import Deal, GameRecord, deal_seed
from moondog_agents.evaluation.arena.intervals import Measure, Rate, mean_interval
from moondog_agents.evaluation.arena.results import provenance
from moondog_agents.evaluation.arena.standings import Seats, mean_payoff, outright_wins, seats_of, split_wins
from moondog_agents.evaluation.arena.tournament import round_robin
from moondog_agents.evaluation.arena.workers import MAX_GAMES, Progress, Workers, play_all
from moondog_agents.evaluation.balancing.report import BalanceResult, Component, Source
from moondog_agents.payoffs import ranking_of, sides_of
from moondog_agents.specs import heuristic_of

NEARLY_ALWAYS = 0.8  # the whole interval of its users' wins lies above this
_STAGES = 3

Studied = Sequence[tuple[GameRecord, Facts]]


def balance(
    game: Game | str,
    agent: Any = "heuristic",
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int = 1,
    ray: str | None = None,
    progress: Progress | None = None,
) -> BalanceResult:
    """Measures what a content pack does to its game: the seats, the strategies, the scores and the components.

    Args:
        game: A game that was loaded with the pack, or a game's name for its standard pack.
        agent: The agent that plays every seat, of any kind.
        games: How many different deals it plays, up to 1,000,000. The heuristic's styles then play as many games.
        seed: It decides the deals and the agents' random choices. None draws one at random.
        workers: How many processes to play in, up to 256. The results do not depend on it.
        ray: The address of a running Ray cluster to play on instead, or "auto".
        progress: It is called with `(done, total)` as games finish.

    Returns:
        The rates and means, each with its 95% interval.

    Raises:
        ValueError: An argument is wrong.
        IllegalAction: An agent took an illegal action. The message names it and the game's seed.
        AgentError: An agent raised an exception, or a worker process died.
    """
    game = load(game)
    seed = checks.seed(seed)
    reader = game.definition.part("balance") or PlainBalance()
    player = resolve(agent, game)
    count = checks.integer("games", games, 1, MAX_GAMES)
    deals = [Deal(deal_seed(seed, number), (0,) * game.players) for number in range(count)]
    playing, studying, comparing = (_stage(progress, stage, count) for stage in range(_STAGES))
    parallelism = Workers(workers, ray)
    played = play_all(game, [player], deals, parallelism, playing)
    records = played.records
    studied = list(_study(game, reader, records, studying))
    components = list(_components(game, _catalogue(game, reader), studied))
    outcomes = sorted({name for _, facts in studied for name in facts.outcomes})
    seats = [[(record, seat) for record in records] for seat in range(game.players)]
    strategies = _strategies(game, count, seed, parallelism, comparing)
    return BalanceResult(
        **provenance("balance", game, seed),
        agent=player.name,
        games=count,
        truncated=sum(record.truncated for record in records),
        rounds=np.percentile([facts.rounds for _, facts in studied], [25, 50, 75]).tolist(),
        mean_decisions=statistics.fmean(len(record.actions) for record in records),
        mean_score=statistics.fmean(score for record in records for score in record.scores),
        seats=list(map(split_wins, seats)),
        outright_seats=list(map(outright_wins, seats)),
        strategies={style: split_wins(own) for style, own in strategies.items()},
        outright_strategies={style: outright_wins(own) for style, own in strategies.items()},
        outcomes={
            name: Rate.of((record.seed, facts.outcomes[name]) for record, facts in studied if name in facts.outcomes)
            for name in outcomes
        },
        fallbacks=played.fallbacks[0],
        measures=_measures(studied),
        sources=sorted(_sources(studied), key=lambda source: -source.mean),
        components=components,
        never_used=[component.label for component in components if component.wins.count == 0],
        nearly_always_win=[component.label for component in components if component.wins.interval[0] > NEARLY_ALWAYS],
        ranked_by=ranking_of(game),
        seat_returns=[mean_payoff(game, own) for own in seats],
        strategy_returns={style: mean_payoff(game, own) for style, own in strategies.items()},
    )


def _stage(progress: Progress | None, stage: int, games: int) -> Progress:
    """Reports one stage as its part of the whole, so that progress never goes back."""

    def advance(done: int, total: int) -> None:
        if progress is not None:
            progress(stage * games + done * games // total, _STAGES * games)

    return advance


def _study(
    game: Game, reader: Balance, records: Sequence[GameRecord], progress: Progress
) -> Iterator[tuple[GameRecord, Facts]]:
    """Replays each game, and yields it with the facts that the game reads from its events."""
    for done, record in enumerate(records, start=1):
        events: list[Event] = []
        state = game.new_state(record.seed, events)
        for action in record.actions:
            state.step(action, events)
        yield record, reader.study(state, events, state.game.packs[state.pack].content)
        progress(done, len(records))


def _strategies(game: Game, games: int, seed: int, workers: Workers, progress: Progress) -> dict[str, Seats]:
    """Plays the heuristic's styles against each other, and returns the games and seats of each."""
    heuristic = heuristic_of(game)
    if heuristic is None:
        return {}
    styles = [style for style in heuristic.styles if style != DEFAULT_STYLE]
    if len(styles) < 2:
        return {}
    agents = [resolve(f"heuristic:{style}", game) for style in styles]
    deals = round_robin(len(agents), sides_of(game), games, seed)
    records = play_all(game, agents, deals, workers, progress).records
    return {style: seats_of(index, records) for index, style in enumerate(styles)}


def _measures(studied: Studied) -> dict[str, Measure]:
    values = defaultdict(list)
    for _, facts in studied:
        for name, value in facts.measures.items():
            values[name].append(value)
    return {name: Measure.of(sample) for name, sample in values.items()}


def _sources(studied: Studied) -> Iterator[Source]:
    for name in sorted({name for _, facts in studied for name in facts.sources[0]}):
        games = [
            (record, [by_source[name] for by_source in facts.sources])
            for record, facts in studied
            if name in facts.sources[0]
        ]
        means = [statistics.fmean(amounts) for _, amounts in games]
        shares = (_winners_share(games, weigh) for weigh in (GameRecord.win_share, GameRecord.won_outright))
        yield Source(name, statistics.fmean(means), mean_interval(means), *shares)


def _winners_share(games: Sequence[tuple[GameRecord, list[int]]], weigh: Callable[[GameRecord, int], float]) -> float:
    seats = [(record, seat, amount) for record, amounts in games for seat, amount in enumerate(amounts)]
    in_all = sum(weigh(record, seat) * record.scores[seat] for record, seat, _ in seats)
    return sum(weigh(record, seat) * amount for record, seat, amount in seats) / in_all if in_all else 0.0


def _catalogue(game: Game, reader: Balance) -> dict[str, list[str]]:
    """Returns the names of the components of all the game's packs, by category."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for pack in game.packs:
        for category, names in reader.components(pack, pack.content).items():
            found[category] |= dict.fromkeys(names)
    return {category: list(names) for category, names in found.items()}


def _components(game: Game, catalogue: Mapping[str, Sequence[str]], studied: Studied) -> Iterator[Component]:
    users = defaultdict(list)
    for record, facts in studied:
        for seat, used in enumerate(facts.used):
            for component in used:
                users[component].append((record, seat))
    for category, names in catalogue.items():
        for name in names:
            seats = users[category, name]
            deals = {record.seed for record, _ in seats}
            use = Rate.of((record.seed, record.seed in deals) for record, _ in studied)
            returns = mean_payoff(game, seats) if seats else None
            yield Component(category, name, use, split_wins(seats), outright_wins(seats), returns)
