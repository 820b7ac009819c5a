"""The `mcts` agent: open-loop Monte Carlo tree search on top of a game's heuristic.

Every simulation runs in a determinization: a copy of the position whose hidden facts and future dice are redrawn. All
determinizations share one tree, as in information-set MCTS (Cowling, Powley and Whitehouse, 2012), but selection uses
neither its availability counts nor UCB.

`root` decides which actions get the simulations, and `tree` runs one. Both are compiled, once for all games, and the
docstring of `moondog.compiled` explains their few special words. This file sets their memory up, and calls them.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog import BatchAgent, Game, Positions, compiled, kit
from moondog_agents.payoffs import payoff_unit
from moondog_agents.searches import root, tree
from moondog_agents.specs import heuristic_of


def _rate_at_random(state: kit.Header, pack: kit.Record, style: kit.Record, ratings: kit.Ratings) -> None:
    """Playing the best of these ratings is uniformly random play."""
    key = compiled.mix(compiled.mix(state.chance.key, -1), state.decisions)
    for nth in range(state.legal_count):
        ratings.of[kit.nth_legal(state, nth)] = compiled.fraction(compiled.mix(key, nth))


# This stands in where a game has no heuristic. Its score may mean anything, so only the payoff counts.
_RANDOM_PLAY = kit.Heuristic(
    _rate_at_random, temper=kit.Temper(rating_weight=1e-3, elimination_margin=1.5, win_weight=1)
)


class TreeSearch(BatchAgent):
    """Searches each position on its own, with the game's heuristic as both its prior and its rollout policy.

    Args:
        game: The game that it plays.
        simulations: The most games that it plays out for one decision.
        root_trust: The share of their usual weight that the heuristic's ratings have at the root.
    """

    games_at_once = 4
    isolates_games = True
    cpu_only = True

    def __init__(self, game: Game, simulations: int, root_trust: float = 1.0) -> None:
        super().__init__(game)
        self.simulations = simulations
        self.root_trust = root_trust

    def act(self, positions: Positions) -> NDArray[np.int64]:
        """Returns the best action of each row, [n]."""
        return self.search(positions, np.zeros((len(positions), self.game.num_actions), np.float32))

    def search(self, positions: Positions, prior_bonus: NDArray[Any]) -> NDArray[np.int64]:
        """Returns the best action of each row, [n], or -1 for a finished game.

        Args:
            positions: Their `rng_keys` decide the determinizations.
            prior_bonus: What is added to each action's standing before the first simulation, [n, actions]. A standing
                is a sum of utilities, so a bonus of 1 is worth as much as one more win.
        """
        heuristic = heuristic_of(self.game) or _RANDOM_PLAY
        padded_bonus = np.zeros((len(positions), compiled.MAX_ACTIONS), np.float32)
        padded_bonus[:, : self.game.num_actions] = prior_bonus
        actions = np.empty(len(positions), np.int64)
        workspace = self._workspace(heuristic)
        positions.run(root.search_each, workspace, padded_bonus, actions, units=(root.unit, heuristic.unit))
        return actions

    def warm_up(self) -> None:
        """Compiles the search, or loads it from the cache."""
        self.act(self.game.new_positions(0))

    def _workspace(self, heuristic: kit.Heuristic) -> Any:
        """The settings, followed in the same block of memory by the parts whose size depends on the game."""
        style = heuristic.styles[kit.DEFAULT_STYLE]
        state_type = self.game.definition.state
        parts = {
            "style": type(style),
            "world": state_type,
            "scratch": state_type,
            "nodes": compiled.storage(tree.Node) * (root.MAX_CANDIDATES + self.simulations),
        }
        layout = compiled.extended(tree.Workspace, **parts)
        workspace = layout(temper=heuristic.temper, simulations=self.simulations, style=style)
        for name in parts:
            setattr(workspace, f"{name}_offset", getattr(layout, name).offset)
        workspace.score_unit = payoff_unit(self.game) if self.game.definition.payoff == "score" else 0
        workspace.root_rating_weight = self.root_trust * heuristic.temper.rating_weight
        workspace.candidates = self._candidates(has_ratings=heuristic is not _RANDOM_PLAY)
        return workspace

    def _candidates(self, has_ratings: bool) -> int:
        """How many actions are simulated at all. Without ratings to go by, more of them must be tried."""
        wanted = min(16, int(0.4 * math.sqrt(self.simulations))) if has_ratings else self.simulations // 8
        return min(root.MAX_CANDIDATES, max(2, wanted))
