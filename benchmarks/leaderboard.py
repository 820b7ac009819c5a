"""Plays the baselines against each other: python -m benchmarks.leaderboard GAME"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import moondog
import moondog_agents
from benchmarks.records import OUR_GAMES, RESULTS, keep

SEED = 1000  # used for nothing else: not to train, to tune or to choose a checkpoint
POOL = ("guided", "mcts", "ppo", "heuristic", "random")
STYLES = {
    "space_dogsbody": ("miner", "courier", "fighter", "host"),
    "shackleton_base": ("builder", "funder", "corporate"),
}


class Contest(NamedTuple):
    play: Callable[..., Any]
    players: int
    agents: tuple[str, ...]
    games: int


def contests(name: str) -> dict[str, Contest]:
    def against(agent: str, rival: str, games: int, players: int = 2) -> Contest:
        return Contest(moondog_agents.match, players, (agent, *[rival] * (players - 1)), games)

    return {
        **{f"ppo-v-heuristic-{players}p": against("ppo", "heuristic", 2000, players) for players in (2, 3, 4)},
        **{f"ppo-v-{style}": against("ppo", f"heuristic:{style}", 400) for style in STYLES[name]},
        "guided-v-mcts": against("guided", "mcts", 300),
        "guided-v-ppo": against("guided", "ppo", 300),
        "mcts-v-heuristic": against("mcts", "heuristic", 400),
        "mcts-v-mcts-50": against("mcts", "mcts:50", 300),
        **{
            f"leaderboard-{players}p": Contest(moondog_agents.tournament, players, POOL, games)
            for players, games in ((2, 300), (3, 240), (4, 320))
        },
        # Short, so that they can have the machine to themselves.
        **{
            f"timing-{players}p": Contest(moondog_agents.tournament, players, POOL, games)
            for players, games in ((2, 40), (3, 30), (4, 20))
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=OUR_GAMES)
    parser.add_argument("--only", default="", metavar="PREFIX", help="of the contests' names, such as leaderboard")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder")
    arguments = parser.parse_args()
    chosen = {label: each for label, each in contests(arguments.game).items() if label.startswith(arguments.only)}
    if not chosen:
        parser.error(f"no contest's name starts with {arguments.only!r}: {', '.join(contests(arguments.game))}")
    for label, contest in chosen.items():
        game = moondog.load(arguments.game, players=contest.players)
        result = contest.play(game, contest.agents, contest.games, SEED, workers=arguments.workers)
        keep(arguments.out / game.name / f"{label}.json", result.to_dict())
        print(f"{result}\n", flush=True)


if __name__ == "__main__":
    main()
