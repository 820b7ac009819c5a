"""`tournament`: every line-up from a pool, on shared deals, with ratings."""

import dataclasses
import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from moondog.catalogue import resolve as resolve_game
from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.native import mix
from moondog.extras import needs_extra
from moondog.seats.specs import resolve
from moondog_agents import folders, plots, tables
from moondog_agents.arena.deals import Deal, GameRecord, deal_seed
from moondog_agents.arena.journal import Journal
from moondog_agents.arena.results import Result, provenance
from moondog_agents.arena.standings import AgentResult, summarise
from moondog_agents.arena.workers import MAX_GAMES, Progress, Workers, play_all
from moondog_agents.heuristic import Heuristic
from moondog_agents.heuristic.ratings import DEFAULT_STYLE
from moondog_agents.specs import named_actors

MAX_POOL = 32
PLOT = "ratings.png"


@dataclass(frozen=True)
class Entrant(AgentResult):
    rating: float
    rating_interval: tuple[float, float]
    """95%, of the difference from the anchor."""
    games: int
    truncated: int


@dataclass(frozen=True)
class TournamentResult(Result):
    games: int
    truncated: int
    agents: list[Entrant]
    head_to_head: list[list[float | None]]
    """Of the wins that went to agent `a` or `b` where they met, `[a][b]` is the share of `a`."""
    records: list[GameRecord] = field(repr=False)

    def __str__(self) -> str:
        ranked = self._ranked()
        rows = [
            (
                f"{place}. {agent.name}",
                f"{agent.rating:z.0f}",
                "{:z.0f} to {:z.0f}".format(*agent.rating_interval),
                f"{agent.win_rate:.1%}",
                f"{agent.ms_per_decision:.4f}",
                f"{agent.truncated:,}",
                *("-" if (share := self.head_to_head[index][other]) is None else f"{share:.0%}" for other, _ in ranked),
            )
            for place, (index, agent) in enumerate(ranked, start=1)
        ]
        header = ("agent", "rating", "95% interval", "wins", "ms/decision", "truncated")
        versus = [f"v {place + 1}" for place in range(len(ranked))]
        return f"{self._title()}\n{tables.table((*header, *versus), rows)}"

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the ratings as PNG, SVG or PDF."""
        width = 6.5 + plots.label_inches(agent.name for agent in self.agents)
        figure = plots.new_figure(width, 1.4 + 0.35 * len(self.agents))
        rows = [(agent.name, agent.rating, agent.rating_interval) for _, agent in self._ranked()]
        plots.intervals(figure.subplots(), rows, "rating with its 95% interval (heuristic = 1000)")
        figure.suptitle(self._title())
        plots.save(figure, path)

    def _ranked(self) -> list[tuple[int, Entrant]]:
        return sorted(enumerate(self.agents), key=lambda entry: -entry[1].rating)

    def _title(self) -> str:
        return f"{self.game}, {self.options['players']} players, {self.games:,} games, seed {self.seed}"


def round_robin(agents: int, players: int, games: int, seed: int) -> list[Deal]:
    """Every line-up plays every deal. A pool smaller than the table fills it with copies, as evenly as it can."""
    whole, rest = divmod(players, agents)
    line_ups = [(*range(agents),) * whole + more for more in itertools.combinations(range(agents), rest)]
    count = -(-checks.integer("games", games, 1, MAX_GAMES) // (len(line_ups) * players))
    deals = []
    for number in range(count):
        dealt = deal_seed(seed, number)
        # Rotations alone would always seat the same neighbours together.
        order = sorted(range(players), key=lambda place: mix(dealt, -1 - place))
        for line_up in line_ups:
            seating = tuple(line_up[place] for place in order)
            # Two agents in alternate seats would play the very same game again two rotations on.
            deals.append(Deal(dealt, tuple(sorted(seating)) if seating[:2] == seating[2:] else seating))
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
    """Plays about `games` games in all. `heuristic`, the anchor of the ratings, joins the pool if it is missing.

    With `out`, that folder keeps each finished game for `resume`, and gets the results and their plot.
    The folder `record` gets a replay of each game.
    """
    with needs_extra("arena", "a tournament"):
        import matplotlib  # noqa: F401 (so that its absence shows before the games, not after them)

        from moondog_agents.arena import ratings

    game, seed = resolve_game(game, {}), checks.seed(seed)
    actors = named_actors(game, agents)
    anchors = [isinstance(actor, Heuristic) and actor.style == DEFAULT_STYLE for actor in actors]
    if not any(anchors):
        actors, anchors = [*actors, resolve("heuristic", game)], [*anchors, True]
    if not 2 <= len(actors) <= MAX_POOL:
        raise ValueError(f"a tournament needs 2 to {MAX_POOL} agents, heuristic included, not {len(actors)}")
    if resume and out is None:
        raise ValueError("resume needs out, the folder of the run")
    deals, about = round_robin(len(actors), game.players, games, seed), provenance("tournament", game, seed)
    run = about | {"agents": [actor.name for actor in actors], "games": len(deals) * game.players}
    journal = None if out is None else Journal(Path(out), run, resume)
    played = play_all(game, actors, deals, Workers(workers, ray), progress, journal, record)

    wins = ratings.wins_by_deal(played.records, len(actors))
    fitted, intervals = ratings.rate(wins, anchors.index(True))
    entrants, totals = [], wins.sum(axis=0).tolist()
    for index, actor in enumerate(actors):
        own = [each for each in played.records if index in each.seating]
        entrants.append(
            Entrant(
                **dataclasses.asdict(summarise(index, actor.name, played)),
                rating=float(fitted[index]),
                rating_interval=(float(intervals[index, 0]), float(intervals[index, 1])),
                games=len(own),
                truncated=sum(each.truncated for each in own),
            )
        )
    result = TournamentResult(
        **about,
        games=len(played.records),
        truncated=sum(each.truncated for each in played.records),
        agents=entrants,
        head_to_head=[
            [won / (won + totals[b][a]) if won + totals[b][a] else None for b, won in enumerate(row)]
            for a, row in enumerate(totals)
        ],
        records=played.records,
    )
    if out is not None:
        result.save(Path(out) / folders.RESULTS)
        result.plot(Path(out) / PLOT)
    return result
