"""The baselines' scorecards under the newest protocol: python -m benchmarks.scorecards GAME

A scorecard that is interrupted goes on from its folder in runs/.
"""

import argparse
import shutil
from pathlib import Path

import moondog_agents
from benchmarks.records import OUR_GAMES, RESULTS
from moondog_agents import Scorecard

# The first five must come out in this order, since each plays at random less often than the one before.
AGENTS = (
    "random",
    "noisy:75",
    "noisy:50",
    "noisy:25",
    "heuristic",
    "ppo-v1",
    "ppo-v2",
    "mcts",
    "guided-v1",
    "guided-v2",
)


def play(game: str, agent: str, size: str, workers: int, folder: Path) -> Scorecard:
    label = f"{size}-{agent.replace(':', '-')}"
    unfinished = Path("runs", f"{game}-scorecard-{label}")
    is_quick = size == "quick"
    card = moondog_agents.benchmark(
        game, [agent], is_quick, workers=workers, out=unfinished, resume=unfinished.exists()
    )
    card.save(folder / f"{label}.json")
    shutil.rmtree(unfinished)
    return card


def table_row(card: Scorecard) -> str:
    """Returns its row of the table in docs/benchmark.md."""
    cells = [f"`{card.name}`"]
    for track, score in card.tracks.items():
        low, high = score.interval
        cells += [f"{score.value:.1%} ({100 * low:.0f} to {100 * high:.0f})", f"{card.margins[track].value:+.1f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=[f"{name}-v1" for name in OUR_GAMES])
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=AGENTS)
    parser.add_argument("--size", choices=["full", "quick"], default="full")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder")
    arguments = parser.parse_args()
    folder = arguments.out / arguments.game / "scorecards"
    folder.mkdir(parents=True, exist_ok=True)
    for agent in arguments.agents:
        card = play(arguments.game, agent, arguments.size, arguments.workers, folder)
        print(table_row(card), flush=True)


if __name__ == "__main__":
    main()
