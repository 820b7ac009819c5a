"""Rewrites the recorded play of the versioned agents: `python -m tests.playthroughs.agents`.

The benchmark calls these agents frozen, so do that only when a rule was implemented wrongly.
"""

import textwrap
from pathlib import Path

import numpy as np

import moondog
import moondog_agents
from tests.support.games import VERSIONS

FOLDER = Path(__file__).parent
# Version 1 of `guided` has one search for two players in Space Dogsbody, and another for every other table.
TABLES = [(name, players) for name in VERSIONS for players in (2, 3)]
SMALL_BUDGETS = ("mcts:12", "guided-v{}:16", "ppo-v{}")
LATER_AGENTS = ("ppo-v2", "guided-v2")  # of version 1
POSITIONS = 10


def path_of(name, players):
    return FOLDER / name / f"searches-{players}.log"


def from_all_stages(game):
    """Positions of one game between heuristics."""
    state, heuristic, states = game.new_state(0), moondog_agents.make("heuristic", game), []
    while not state.is_over:
        states.append(state.clone())
        state.step(heuristic.act(state))
    return game.stack(states)[np.linspace(0, len(states) - 1, POSITIONS, dtype=int)]


def transcript(name, players):
    """A deal between small searches, and then single decisions at the default budgets."""
    options = {"max_rounds": 10} if name.startswith("space_dogsbody") else {}
    game = moondog.load(name, players=players, **options)
    line_up = [spec.format(game.version) for spec in SMALL_BUDGETS[:players]]
    result = moondog_agents.match(game, line_up, games=1, seed=1)
    lines = []
    for record in result.records:
        seats = ", ".join(result.agents[agent].name for agent in record.seating)
        lines += [f"{seats}: scores {record.scores}", *textwrap.wrap(" ".join(map(str, record.actions)), 120), ""]
    positions = from_all_stages(moondog.load(name, players=players))
    for spec in ("mcts", f"guided-v{game.version}", *(LATER_AGENTS if game.version else ())):
        agent = moondog_agents.make(spec, positions.game, seed=2)
        lines += [f"{agent.name}: {game.action_names[action]}" for action in agent.act_batch(positions)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for table in TABLES:
        path_of(*table).write_text(transcript(*table), encoding="utf-8", newline="\n")
