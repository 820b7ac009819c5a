"""Baseline agents for Moondog's games, and the means to train and compare agents."""

from moondog.agents import Player
from moondog_agents.datasets.record import DatasetResult, record
from moondog_agents.evaluation.arena.deals import GameRecord
from moondog_agents.evaluation.arena.match import MatchResult, match
from moondog_agents.evaluation.arena.standings import AgentResult
from moondog_agents.evaluation.arena.tournament import Entrant, TournamentResult, tournament
from moondog_agents.evaluation.balancing.report import BalanceResult
from moondog_agents.evaluation.balancing.survey import balance
from moondog_agents.evaluation.scorecards.benchmark import benchmark
from moondog_agents.evaluation.scorecards.comparison import Comparison, compare
from moondog_agents.evaluation.scorecards.scorecard import Scorecard
from moondog_agents.language.agent import TextAgent
from moondog_agents.networks.network import Network
from moondog_agents.searches.improvement import SearchResult, search
from moondog_agents.specs import make
from moondog_agents.training.exploit import ExploitResult, exploit
from moondog_agents.training.report import TrainingResult
from moondog_agents.training.sb3 import Settings, train
from moondog_agents.training.self_play import selfplay

__all__ = [
    "AgentResult",
    "BalanceResult",
    "Comparison",
    "DatasetResult",
    "Entrant",
    "ExploitResult",
    "GameRecord",
    "MatchResult",
    "Network",
    "Player",
    "Scorecard",
    "SearchResult",
    "Settings",
    "TextAgent",
    "TournamentResult",
    "TrainingResult",
    "balance",
    "benchmark",
    "compare",
    "exploit",
    "make",
    "match",
    "record",
    "search",
    "selfplay",
    "tournament",
    "train",
]
