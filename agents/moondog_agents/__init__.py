"""Baseline agents for Moondog's games, and the means to train and compare agents."""

from moondog_agents.arena.deals import GameRecord
from moondog_agents.arena.match import MatchResult, match
from moondog_agents.arena.standings import AgentResult
from moondog_agents.arena.tournament import Entrant, TournamentResult, tournament
from moondog_agents.balancing.report import BalanceResult
from moondog_agents.balancing.survey import balance
from moondog_agents.datasets.record import DatasetResult, record
from moondog_agents.language.agent import TextAgent
from moondog_agents.learning.entry import selfplay
from moondog_agents.learning.report import TrainingResult
from moondog_agents.networks.network import Network
from moondog_agents.player import Player, make
from moondog_agents.ppo import Settings, train
from moondog_agents.scorecards.benchmark import benchmark
from moondog_agents.scorecards.comparison import Comparison, compare
from moondog_agents.scorecards.exploiting import ExploitResult, exploit
from moondog_agents.scorecards.scorecard import Scorecard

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
    "selfplay",
    "tournament",
    "train",
]
