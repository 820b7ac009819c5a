"""Plays the baselines against each other: python -m benchmarks.leaderboard GAME

A contest that is interrupted goes on from its folder in runs/.
"""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import moondog
import moondog_agents
from benchmarks.records import OUR_GAMES, RESULTS, SEED, keep
from moondog.packs import TEST_SEEDS

POOL = ("guided", "mcts", "ppo", "heuristic", "random")
# `random` never wins, so no games would place it.
POOL_OF_VERSION_1 = ("guided-v2", "guided-v1", "mcts", "ppo-v2", "heuristic")
UNSEEN_PACKS = f"generated:{TEST_SEEDS[0]}-{TEST_SEEDS[99]}"
STYLES = {
    "space_dogsbody": ("miner", "courier", "fighter", "host"),
    "shackleton_base": ("builder", "funder", "corporate"),
}


class Contest(NamedTuple):
    play: Callable[..., Any]
    agents: tuple[str, ...]
    games: int
    options: dict[str, Any]


def contests(game: moondog.Game) -> dict[str, Contest]:
    def against(agent: str, rival: str, games: int, players: int = 2, **options: Any) -> Contest:
        return Contest(moondog_agents.match, (agent, *[rival] * (players - 1)), games, {"players": players, **options})

    def tables(label: str, *games: int, pool: tuple[str, ...] = POOL) -> dict[str, Contest]:
        return {
            f"{label}-{players}p": Contest(moondog_agents.tournament, pool, count, {"players": players})
            for players, count in enumerate(games, start=2)
        }

    def network(spec: str) -> dict[str, Contest]:
        chosen = {}
        for players in (2, 3, 4):
            chosen[f"{spec}-v-heuristic-{players}p"] = against(spec, "heuristic", 2000, players)
            chosen[f"{spec}-on-unseen-packs-{players}p"] = against(
                spec, "heuristic", 2000, players, content=UNSEEN_PACKS
            )
        if "market" in game.options:
            chosen[f"{spec}-in-the-market"] = against(spec, "heuristic", 2000, market=True)
        return chosen

    if game.version == 0:
        return {
            **{f"ppo-v-heuristic-{players}p": against("ppo", "heuristic", 2000, players) for players in (2, 3, 4)},
            **{f"ppo-v-{style}": against("ppo", f"heuristic:{style}", 400) for style in STYLES[game.name]},
            "guided-v-mcts": against("guided", "mcts", 300),
            "guided-v-ppo": against("guided", "ppo", 300),
            "mcts-v-heuristic": against("mcts", "heuristic", 400),
            "mcts-v-mcts-50": against("mcts", "mcts:50", 300),
            **tables("leaderboard", 300, 240, 320),
            **tables("timing", 40, 30, 20),  # short, so that they can have the machine to themselves
        }
    return {
        **network("ppo-v1"),
        **network("ppo-v2"),
        "ppo-v2-v-ppo-v1": against("ppo-v2", "ppo-v1", 2000),
        "mcts-v-ppo-v2": against("mcts", "ppo-v2", 120),
        "mcts-v-ppo-v2-on-unseen-packs": against("mcts", "ppo-v2", 120, content=UNSEEN_PACKS),
        "guided-v2-v-guided-v1": against("guided-v2", "guided-v1", 384),
        "guided-v2-v-mcts": against("guided-v2", "mcts", 192),
        "guided-v2-v-mcts-on-unseen-packs": against("guided-v2", "mcts", 192, content=UNSEEN_PACKS),
        "guided-v2-v-heuristic-on-unseen-packs": against("guided-v2", "heuristic", 400, content=UNSEEN_PACKS),
        "mcts-v-heuristic-on-unseen-packs": against("mcts", "heuristic", 400, content=UNSEEN_PACKS),
        "searches-on-unseen-packs-4p": Contest(
            moondog_agents.tournament, ("guided-v2", "mcts", "heuristic"), 72, {"players": 4, "content": UNSEEN_PACKS}
        ),
        # Four-player Space Dogsbody has the closest contest, so it gets more deals.
        **tables("leaderboard", 200, 300, 400 if game.name == "space_dogsbody" else 200, pool=POOL_OF_VERSION_1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=[name + version for name in OUR_GAMES for version in ("-v1", "-v0")])
    parser.add_argument("--only", default="", metavar="PREFIX", help="of the contests' names, such as leaderboard")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder")
    arguments = parser.parse_args()
    every = contests(moondog.load(arguments.game))
    if not (chosen := {label: each for label, each in every.items() if label.startswith(arguments.only)}):
        parser.error(f"no contest's name starts with {arguments.only!r}: {', '.join(every)}")
    for label, contest in chosen.items():
        game = moondog.load(arguments.game, **contest.options)
        unfinished = Path("runs", f"{arguments.game}-{label}")
        resuming = {"out": unfinished, "resume": unfinished.exists()}
        result = contest.play(game, contest.agents, contest.games, SEED, workers=arguments.workers, **resuming)
        keep(arguments.out / arguments.game / f"{label}.json", result.to_dict())
        shutil.rmtree(unfinished)
        print(f"{result}\n", flush=True)


if __name__ == "__main__":
    main()
