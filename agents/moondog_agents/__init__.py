"""Baseline agents for Moondog's games, and the means to train and compare agents."""

from moondog_agents.arena.deals import GameRecord
from moondog_agents.arena.match import AgentResult, MatchResult, match
from moondog_agents.player import Player, make

__all__ = ["AgentResult", "GameRecord", "MatchResult", "Player", "make", "match"]
