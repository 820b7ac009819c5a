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

__all__ = [
    "AgentResult",
    "BalanceResult",
    "DatasetResult",
    "Entrant",
    "GameRecord",
    "MatchResult",
    "Network",
    "Player",
    "Settings",
    "TextAgent",
    "TournamentResult",
    "TrainingResult",
    "balance",
    "make",
    "match",
    "record",
    "selfplay",
    "tournament",
    "train",
]
