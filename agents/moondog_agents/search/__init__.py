"""The `mcts` agent: information-set Monte Carlo tree search on top of a game's heuristic."""

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.records import Record, address_of, storage
from moondog.seats.actors import CompiledActor
from moondog_agents.heuristic import Heuristic, knowledge_of
from moondog_agents.search import root, tree

DEFAULT_SIMULATIONS = 200
MAX_SIMULATIONS = 1_000_000


class Search(CompiledActor):
    games_at_once = 4
    trust = 1.0  # the share of their usual weight that the heuristic's ratings have at the root

    def __init__(self, game: Game, simulations: str = "") -> None:
        super().__init__(game)
        text = simulations or str(DEFAULT_SIMULATIONS)
        given = int(text) if text.isdecimal() and len(text) < 20 else text
        self.simulations = checks.integer("the number of simulations of a search", given, 1, MAX_SIMULATIONS)

    @property
    def plan(self) -> Record:
        return self._compiled[1]

    def compile(self) -> tuple[int, Record]:
        plan = tree.Plan()
        plan.rater = Heuristic(self.game).rater()
        plan.temper = knowledge_of(self.game).temper
        plan.simulations = self.simulations
        plan.root_rating_weight = self.trust * plan.temper.rating_weight
        # The plan keeps its working memory alive. A search holds the GIL, so copies of the agent can share it.
        nodes = storage(tree.Node) * (root.MAX_CANDIDATES + self.simulations)
        memory = nodes(), self.game._definition.state(), self.game._definition.state()
        plan.nodes, plan.world, plan.scratch = map(address_of, memory)
        vars(plan)["memory"] = memory
        return root.unit.address(root.choose), plan
