"""The `mcts` agent: information-set Monte Carlo tree search on top of a game's heuristic."""

import math
from collections.abc import Sequence

from moondog import checks
from moondog.compiler import Unit, mix
from moondog.compiler.records import Record, extended, storage
from moondog.engine.chance import fraction
from moondog.engine.game import Game
from moondog.engine.header import Header, nth_legal
from moondog.engine.heuristics import DEFAULT_STYLE, Heuristic, Ratings, Temper
from moondog.seats.actors import CompiledActor
from moondog_agents.heuristic import heuristic_of
from moondog_agents.search import root, tree

DEFAULT_SIMULATIONS = 200
MAX_SIMULATIONS = 1_000_000


def read_simulations(text: str, default: int) -> int:
    given = int(text) if text.isdecimal() and len(text) < 20 else text or default
    return checks.integer("the number of simulations of a search", given, 1, MAX_SIMULATIONS)


def _rate_at_random(state: Header, pack: Record, style: Record, ratings: Ratings) -> None:
    luck = mix(mix(state.chance.key, -1), state.decisions)
    for nth in range(state.legal_count):
        ratings.of[nth_legal(state, nth)] = fraction(mix(luck, nth))


# For a game without a heuristic, whose score may mean anything.
_RANDOM_PLAYOUTS = Heuristic(_rate_at_random, temper=Temper(rating_weight=1e-3, luck_per_lap=1.5, weight_of_winning=1))


class Search(CompiledActor):
    games_at_once = 4
    trust = 1.0  # the share of their usual weight that the heuristic's ratings have at the root

    def __init__(self, game: Game, simulations: str = "") -> None:
        super().__init__(game)
        self.simulations = read_simulations(simulations, DEFAULT_SIMULATIONS)

    def compile(self) -> tuple[Sequence[Unit], Record]:
        guide, state = heuristic_of(self.game) or _RANDOM_PLAYOUTS, self.game._definition.state
        style, nodes = guide.styles[DEFAULT_STYLE], storage(tree.Node) * (root.MAX_CANDIDATES + self.simulations)
        # Its working memory follows the plan. A search holds the GIL, so copies of the agent can share it.
        kind = extended(tree.Plan, _style=type(style), _world=state, _scratch=state, _nodes=nodes)
        plan = kind(temper=guide.temper, simulations=self.simulations, _style=style)
        for part in ("style", "world", "scratch", "nodes"):
            setattr(plan, part, getattr(kind, f"_{part}").offset)
        plan.root_rating_weight = self.trust * plan.temper.rating_weight
        # Without ratings to go by, more of the actions must be tried.
        most = self.simulations // 8 if guide is _RANDOM_PLAYOUTS else min(16, int(0.4 * math.sqrt(self.simulations)))
        plan.candidates = min(root.MAX_CANDIDATES, max(2, most))
        return (root.unit, guide.unit), plan
