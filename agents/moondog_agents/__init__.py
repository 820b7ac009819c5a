"""Baseline agents for Moondog's games, and the means to train and compare agents."""

from moondog_agents.arena.deals import GameRecord
from moondog_agents.arena.match import MatchResult, match
from moondog_agents.arena.standings import AgentResult
from moondog_agents.arena.tournament import Entrant, TournamentResult, tournament
from moondog_agents.balancing.report import BalanceResult
from moondog_agents.balancing.survey import balance
from moondog_agents.datasets.record import DatasetResult, record
from moondog_agents.player import Player, make
from moondog_agents.ppo import Settings, train
from moondog_agents.ppo.report import TrainingResult

__all__ = [
    "AgentResult",
    "BalanceResult",
    "DatasetResult",
    "Entrant",
    "GameRecord",
    "MatchResult",
    "Player",
    "Settings",
    "TournamentResult",
    "TrainingResult",
    "balance",
    "make",
    "match",
    "record",
    "tournament",
    "train",
]
