"""`tournament`: every line-up from a pool, on shared deals, with ratings."""

import dataclasses
import itertools
import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moondog import BatchAgent, Game, checks, load
from moondog.agents import resolve
from moondog.extras import needs_extra
from moondog.kit import DEFAULT_STYLE
from moondog.rng import mix
from moondog_agents import folders, formatting, plots
from moondog_agents.evaluation.arena.deals import Deal, GameRecord, Played, deal_seed
from moondog_agents.evaluation.arena.intervals import Interval
from moondog_agents.evaluation.arena.journal import entered, journalled
from moondog_agents.evaluation.arena.results import Result, provenance
from moondog_agents.evaluation.arena.standings import COLUMNS, AgentResult, cells, fallback_notes, summarise
from moondog_agents.evaluation.arena.workers import MAX_GAMES, Progress, Workers, play_all
from moondog_agents.payoffs import Ranking, ranking_of, sides_of
from moondog_agents.specs import named_agents

MAX_POOL = 32
PLOT = "ratings.png"


@dataclass(frozen=True)
class Entrant(AgentResult):
    """How one agent fared in a tournament. It also has the attributes of an `AgentResult`.

    Attributes:
        rating: On the Elo scale, where 400 points are odds of 10 to 1. The anchor, `heuristic`, has 1000. Where they
            are ranked by payoff, it is the agent's mean payoff less the anchor's.
        rating_interval: The 95% interval of the rating, with the anchor's held fixed. It is None where a
            `mean_return_interval` would be.
        games: How many games it played in.
        truncated: How many of those were cut short.
    """

    rating: float
    rating_interval: Interval | None
    games: int
    truncated: int


@dataclass(frozen=True)
class TournamentResult(Result):
    """What `tournament` returns. It also has the attributes of every `Result`.

    In the matrices, `a` and `b` are indices into `agents`.

    Attributes:
        ranked_by: What agents are rated by in this game: "wins", or the mean "payoff".
        games: How many games were played.
        truncated: How many of them were cut short.
        agents: How each agent fared, in the order in which they were given. An anchor that was added comes last.
        head_to_head: `[a][b]` is the share of `a` in the wins that went to `a` or `b` where they met, with ties split.
            It is None if there were none. Where they are ranked by payoff, it is the mean payoff of `a` there.
        records: Every game, with the rotations of a deal together.
        outright_head_to_head: `[a][b]` is the share of their games together that `a` won outright, or None.
        difference_intervals: `[a][b]` is the 95% interval of the rating of `a` less that of `b`.
    """

    ranked_by: Ranking
    games: int
    truncated: int
    agents: list[Entrant]
    head_to_head: list[list[float | None]]
    records: list[GameRecord] = field(repr=False)
    outright_head_to_head: list[list[float | None]]
    difference_intervals: list[list[Interval | None]]

    def __str__(self) -> str:
        ranked = self._ranked()
        rows = []
        by_wins = self.ranked_by == "wins"
        shown = "{:z.0f}".format if by_wins else formatting.payoff
        for place, (index, agent) in enumerate(ranked, start=1):
            interval = "-" if agent.rating_interval is None else " to ".join(map(shown, agent.rating_interval))
            figure, _interval, *others = cells(agent, self.ranked_by)
            row = [f"{place}. {agent.name}", shown(agent.rating), interval, figure, *others]
            row += [f"{agent.ms_per_decision:.4f}", f"{agent.truncated:,}"]
            for other, _ in ranked:
                met = (self.outright_head_to_head if by_wins else self.head_to_head)[index][other]
                row.append("-" if met is None else f"{met:.0%}" if by_wins else shown(met))
            rows.append(row)
        figure, _interval, *others = COLUMNS[self.ranked_by]
        header = ("agent", "rating", "95% interval", figure, *others, "ms/decision", "truncated")
        versus = [f"v {place + 1}" for place in range(len(ranked))]
        notes = fallback_notes((agent.name, agent.fallbacks) for agent in self.agents)
        return f"{self._title()}; {self._setting}\n{formatting.table((*header, *versus), rows)}{notes}"

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the ratings with their intervals.

        Args:
            path: The picture's file. Its suffix chooses PNG, SVG or PDF.

        Raises:
            ValueError: It has another suffix.
            ImportError: The `arena` extra is missing.
        """
        width = 6.5 + plots.label_inches(agent.name for agent in self.agents)
        figure = plots.new_figure(width, 1.7 + 0.35 * len(self.agents))
        rows = [(agent.name, agent.rating, agent.rating_interval) for _, agent in self._ranked()]
        at_anchor = 1000 if self.ranked_by == "wins" else 0
        anchor = next(agent for agent in self.agents if agent.rating_interval == (at_anchor, at_anchor))
        label = f"rating with its 95% interval ({plots.shortened(anchor.name)} = {at_anchor})"
        plots.intervals(figure.subplots(), rows, label)
        notes = fallback_notes((plots.shortened(agent.name), agent.fallbacks) for agent in self.agents)
        figure.suptitle(f"{self._title()}\n{self._setting}{notes}", parse_math=False)
        plots.save(figure, path)

    def _ranked(self) -> list[tuple[int, Entrant]]:
        return sorted(enumerate(self.agents), key=lambda entry: -entry[1].rating)

    def _title(self) -> str:
        games = f"{self.games:,} games ({self.truncated:,} truncated)"
        return f"{self._name}, {self.options['players']} players, {games}, seed {self.seed}"


def round_robin(agents: int, sides: tuple[int, ...], games: int, seed: int) -> list[Deal]:
    """Every line-up plays every deal. A pool smaller than the table fills it with copies, as evenly as it can.

    `sides` has the side of each seat, and an agent has all the seats of a side.
    """
    games = checks.integer("games", games, 1, MAX_GAMES)
    players = len(set(sides))
    copies, spare_seats = divmod(players, agents)
    everyone = tuple(range(agents)) * copies
    line_ups = [everyone + others for others in itertools.combinations(range(agents), spare_seats)]
    count = math.ceil(games / (len(line_ups) * players))
    deals = []
    for number in range(count):
        dealt = deal_seed(seed, number)
        # Rotations alone would always seat the same neighbours together.
        order = sorted(range(players), key=lambda place: mix(dealt, -1 - place))
        for line_up in line_ups:
            seating = tuple(line_up[place] for place in order)
            # Two agents in alternate seats would play the very same game again two rotations on.
            if seating[:2] == seating[2:]:
                seating = tuple(sorted(seating))
            deals.append(Deal(dealt, seating, sides=sides))
    return deals


def tournament(
    game: Game | str,
    agents: Sequence[Any] | Mapping[str, Any],
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int = 1,
    ray: str | None = None,
    progress: Progress | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    record: str | os.PathLike[str] | None = None,
) -> TournamentResult:
    """Rates a pool of agents. Every line-up plays the same deals, in every rotation of the seats.

    In a game with fixed partners, an agent has all the seats of a side.

    Args:
        game: A loaded game, or its name.
        agents: Agents of any kind, as a list or as a dict by name. `heuristic` anchors the ratings, and joins them if
            it is missing. With it they must number 2 to 32. A pool smaller than the table fills it with copies.
        games: How many games to play in all, up to 1,000,000. It is rounded up until every line-up has whole deals.
        seed: It decides the deals and the agents' random choices. None draws one at random.
        workers: How many processes to play in, up to 256. The results do not depend on it.
        ray: The address of a running Ray cluster to play on instead, or "auto".
        progress: It is called with `(done, total)` as games finish.
        out: A folder that keeps each finished game, any transcripts, `results.json` and `ratings.png`.
        resume: Whether to go on with the tournament in `out`.
        record: A folder that gets a replay of each game.

    Returns:
        The ratings, the head-to-head results, and a record of each game.

    Raises:
        ValueError: An argument is wrong, or `out` holds another run.
        ImportError: The `arena` extra is missing.
        IllegalAction: An agent took an illegal action. The message names it and the game's seed.
        AgentError: An agent raised an exception, or a worker process died.
    """
    with needs_extra("arena", "a tournament"):
        import choix  # noqa: F401 (so that their absence shows before the games, not after them)
        import matplotlib  # noqa: F401

    game = load(game)
    seed = checks.seed(seed)
    pool = named_agents(game, agents)
    anchor = resolve("heuristic", game)
    is_anchor = [
        type(agent) is type(anchor) and getattr(agent, "style", DEFAULT_STYLE) == DEFAULT_STYLE for agent in pool
    ]
    if not any(is_anchor):
        pool = [*pool, anchor]
        is_anchor = [*is_anchor, True]
    if not 2 <= len(pool) <= MAX_POOL:
        raise ValueError(f"a tournament needs 2 to {MAX_POOL} agents, {anchor.name} included, not {len(pool)}")
    deals = round_robin(len(pool), sides_of(game), games, seed)
    header = provenance("tournament", game, seed)
    run = header | entered(pool) | {"games": len(deals) * len(deals[0].seatings)}
    parallelism = Workers(workers, ray)
    with journalled(out, resume, run, PLOT) as journal:
        played = play_all(game, pool, deals, parallelism, progress, journal, record)
        result = _rated(game, header, pool, is_anchor.index(True), played)
        if journal is not None:
            result.save(journal.folder / folders.RESULTS)
            result.plot(journal.folder / PLOT)
    return result


def _rated(
    game: Game, header: dict[str, Any], pool: Sequence[BatchAgent], anchor: int, played: Played
) -> TournamentResult:
    from moondog_agents.evaluation.arena import ratings

    ranked_by = ranking_of(game)
    if ranked_by == "wins":
        rated = ratings.by_wins(played.records, len(pool), anchor)
    else:
        rated = ratings.by_payoff(played.records, len(pool), anchor, game.definition.payoff_range)
    entrants = []
    for index, agent in enumerate(pool):
        own = [record for record in played.records if index in record.seating]
        entrants.append(
            Entrant(
                **dataclasses.asdict(summarise(index, agent, played)),
                rating=rated.ratings[index],
                rating_interval=rated.intervals[index],
                games=len(own),
                truncated=sum(record.truncated for record in own),
            )
        )
    return TournamentResult(
        **header,
        ranked_by=ranked_by,
        games=len(played.records),
        truncated=sum(record.truncated for record in played.records),
        agents=entrants,
        head_to_head=rated.head_to_head,
        records=played.records,
        outright_head_to_head=_outright_head_to_head(played.records, len(pool)),
        difference_intervals=rated.difference_intervals,
    )


def _outright_head_to_head(records: Sequence[GameRecord], agents: int) -> list[list[float | None]]:
    met = Counter[tuple[int, int]]()
    won = Counter[tuple[int, int]]()
    for record in records:
        pairs = list(itertools.permutations(set(record.seating), 2))
        winners = [agent for seat, agent in enumerate(record.seating) if record.won_outright(seat)]
        met.update(pairs)
        won.update(pair for pair in pairs if pair[0] in winners)
    return [[won[a, b] / met[a, b] if met[a, b] else None for b in range(agents)] for a in range(agents)]
