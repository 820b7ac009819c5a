"""`benchmark`: plays the protocol with each of a method's runs."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from moondog import BatchAgent, Game, checks, load
from moondog.extras import needs_extra
from moondog.storage import write_atomically
from moondog_agents import folders
from moondog_agents.evaluation.arena import journal
from moondog_agents.evaluation.arena.deals import Played
from moondog_agents.evaluation.arena.intervals import Interval, means_by_deal
from moondog_agents.evaluation.arena.results import provenance
from moondog_agents.evaluation.arena.standings import payoffs_by_deal, seats_of
from moondog_agents.evaluation.arena.workers import Progress, Workers, play_all
from moondog_agents.evaluation.scorecards.protocol import UNSEEN_PACKS, VERSIONS, Fixture, fixtures_of
from moondog_agents.evaluation.scorecards.scorecard import KIND, Run, Scorecard
from moondog_agents.evaluation.scorecards.task_results import TaskResult, track_margins, track_scores
from moondog_agents.payoffs import ranking_of
from moondog_agents.specs import named_agents

MAX_RUNS = 100
MARKDOWN = "scorecard.md"
LATEX = "scorecard.tex"
PLOT = "scorecard.png"
_MARGIN_DIGITS = 3  # that are stored


def benchmark(
    game: Game | str,
    agents: Sequence[Any] | Mapping[str, Any],
    quick: bool = False,
    seed: int | None = 0,
    *,
    protocol: int | None = None,
    name: str | None = None,
    players: int | None = None,
    workers: int = 1,
    ray: str | None = None,
    progress: Progress | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
) -> Scorecard:
    """Plays a method's agents against the fixed rivals of the protocol, and returns its scorecard.

    Args:
        game: A loaded game, or its name.
        agents: One agent of any kind for each training seed of the method, from 1 to 100, as a list or a dict by name.
        quick: Whether to play the small protocol. Its scorecards can be compared only with each other.
        seed: It decides the deals and the agents' random choices. None draws one at random.
        protocol: Its version, 1 or 2. By default it is 2, or that of the run which is resumed.
        name: The method's name. By default it is made from the first agent's.
        players: Play only with this number of players. By default it plays with every number that the game allows.
        workers: How many processes to play in, up to 256. The results do not depend on it.
        ray: The address of a running Ray cluster to play on instead, or "auto".
        progress: It is called with `(done, total)` as games finish.
        out: A folder that keeps each finished game, and gets the scorecard as JSON, Markdown, LaTeX and a plot.
        resume: Whether to go on with the benchmark in `out`.

    Returns:
        The scorecard. It leaves the track on unseen packs out if a network was trained on any of them.

    Raises:
        ValueError: An argument is wrong, or `out` holds another run.
        ImportError: `out` is given, and the `arena` extra is missing.
        IllegalAction: An agent took an illegal action. The message names it and the game's seed.
        AgentError: An agent raised an exception, or a worker process died.
    """
    game = load(game)
    seed = checks.seed(seed)
    parallelism = Workers(workers, ray)
    runs = named_agents(game, agents)
    if not 1 <= len(runs) <= MAX_RUNS:
        raise ValueError(f"a scorecard takes 1 to {MAX_RUNS} agents, not {len(runs)}")
    if out is not None:
        with needs_extra("arena", "a scorecard's plot"):
            import matplotlib  # noqa: F401 (so that its absence shows before the games, not after them)
    size = "quick" if checks.flag("quick", quick) else "full"
    player_counts = sorted(game.definition.players) if players is None else [players]
    if protocol is None and resume and out is not None:
        protocol = folders.stored_plan(Path(out)).get("protocol")
    version = checks.integer("protocol", VERSIONS[-1] if protocol is None else protocol, VERSIONS[0], VERSIONS[-1])
    fixtures = fixtures_of(game, version, size, seed, player_counts)
    header: dict[str, Any] = provenance(KIND, game, seed) | {"protocol": version, "size": size}
    plan = header | {"agents": [[run.name, dict(run.weight_hashes)] for run in runs]}
    plan["tasks"] = [vars(fixture.task) for fixture in fixtures]
    left_out = _unfair_tracks(fixtures, runs)
    fixtures = [fixture for fixture in fixtures if fixture.task.track not in left_out]
    entrants = [named_agents(fixture.game, agents) for fixture in fixtures]
    by_payoff = any(ranking_of(fixture.game) == "payoff" for fixture in fixtures)
    bounds = game.definition.payoff_range if by_payoff else None
    with _claimed(out, resume, plan) as folder:
        played = list(_play(fixtures, entrants, parallelism, progress, folder))
        tasks = [_result(fixture, own, by_payoff, bounds) for fixture, own in zip(fixtures, played, strict=True)]
        played_by_run = zip(*played, strict=True)
        card = Scorecard(
            **header,
            ranked_by="payoff" if by_payoff else "wins",
            payoff_range=bounds,
            name=_method_name(runs) if name is None else str(name),
            runs=[_run(agent, Played.joined(own)) for agent, own in zip(runs, played_by_run, strict=True)],
            tracks=track_scores(tasks, version, bounds),
            margins=track_margins(tasks),
            tasks=tasks,
            rivals_ms_per_decision=_rivals_cost(fixtures, played),
            left_out=left_out,
        )
        if folder is not None:
            card.save(folder / folders.RESULTS)
            write_atomically(folder / MARKDOWN, card.to_markdown().encode())
            write_atomically(folder / LATEX, card.to_latex().encode())
            card.plot(folder / PLOT)
    return card


def _method_name(runs: Sequence[BatchAgent]) -> str:
    if len(runs) == 1:
        return runs[0].name
    return f"{runs[0].name} and {len(runs) - 1} more"


def _unfair_tracks(fixtures: Sequence[Fixture], runs: Sequence[BatchAgent]) -> dict[str, str]:
    """Packs are not unseen to a network that was trained on them, whether it plays alone or guides a search."""
    unseen = [fixture.game for fixture in fixtures if fixture.task.track == UNSEEN_PACKS]
    for run in runs:
        network = getattr(run, "network", None)
        if network is not None and any(network.was_trained_on(packs) for packs in unseen):
            return {UNSEEN_PACKS: f"{run.name} was trained on some of them"}
    return {}


@contextmanager
def _claimed(out: str | os.PathLike[str] | None, resume: bool, plan: dict[str, Any]) -> Iterator[Path | None]:
    if out is None:
        if resume:
            raise ValueError("resume needs out, the folder of the run")
        yield None
        return
    with folders.planned(Path(out), resume, plan, MARKDOWN, LATEX, PLOT):
        yield Path(out)


def _play(
    fixtures: Sequence[Fixture],
    entrants: Sequence[Sequence[BatchAgent]],
    workers: Workers,
    progress: Progress | None,
    folder: Path | None,
) -> Iterator[list[Played]]:
    """Yields, for each task, the games of each run."""
    games_done = 0
    total = len(entrants[0]) * sum(fixture.task.games for fixture in fixtures)

    def advance(done: int, _: int) -> None:
        if progress is not None:
            progress(games_done + done, total)

    for number, (fixture, agents) in enumerate(zip(fixtures, entrants, strict=True), start=1):
        by_run = []
        for run, agent in enumerate(agents, start=1):
            place = None if folder is None else folder / "games" / f"task-{number}-run-{run}"
            begun = place is not None and (place / journal.FILE).exists()
            header = provenance("match", fixture.game, fixture.deals[0].seed)
            with journal.journalled(place, begun, header) as kept:
                by_run.append(play_all(fixture.game, [agent, fixture.rival], fixture.deals, workers, advance, kept))
            for record in by_run[-1].records:  # the journal has them, and all of a scorecard's would fill the memory
                record.actions.clear()
            games_done += fixture.task.games
        yield by_run


def _result(fixture: Fixture, runs: Sequence[Played], by_payoff: bool, bounds: Interval | None) -> TaskResult:
    wins = []
    returns = []
    margins = []
    for played in runs:
        won = Counter(record.seed for record in played.records if record.won_outright(record.seating.index(0)))
        wins.append([won[deal.seed] for deal in fixture.deals])
        seats = seats_of(0, played.records)
        payoffs = payoffs_by_deal(seats)
        returns.append([payoffs[deal.seed] for deal in fixture.deals])
        by_deal = means_by_deal((record.seed, _margin(record.scores, seat)) for record, seat in seats)
        margins.append([round(by_deal[deal.seed], _MARGIN_DIGITS) for deal in fixture.deals])
    truncated = sum(record.truncated for played in runs for record in played.records)
    if by_payoff:  # the other seats may be partners, and their scores need not matter
        return TaskResult.of(fixture.task, truncated, wins, returns, None, bounds)
    return TaskResult.of(fixture.task, truncated, wins, None, margins, bounds)


def _margin(scores: Sequence[int], seat: int) -> float:
    return scores[seat] - (sum(scores) - scores[seat]) / (len(scores) - 1)


def _run(agent: BatchAgent, played: Played) -> Run:
    return Run(agent.name, dict(agent.weight_hashes), played.ms_per_decision(0), played.fallbacks[0])


def _rivals_cost(fixtures: Sequence[Fixture], played: Sequence[Sequence[Played]]) -> dict[str, float]:
    by_rival: dict[str, list[Played]] = {}
    for fixture, runs in zip(fixtures, played, strict=True):
        by_rival.setdefault(fixture.task.rival, []).extend(runs)
    return {rival: Played.joined(parts).ms_per_decision(1) for rival, parts in by_rival.items()}
