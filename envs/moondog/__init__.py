"""Fast reinforcement-learning environments for two space board games."""

from moondog.adapters.aec import env
from moondog.adapters.registry import register as _register
from moondog.adapters.registry import sb3_vec_env
from moondog.catalogue import games, load
from moondog.engine.batch import Batch, BatchStep
from moondog.engine.checks import IllegalAction
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.packs import PackError
from moondog.engine.state import Playouts, State
from moondog.replays.replay import Replay
from moondog.seats.agent import Agent, AgentError
from moondog.version import __version__ as __version__

__all__ = [
    "Agent",
    "AgentError",
    "Batch",
    "BatchStep",
    "Event",
    "Game",
    "IllegalAction",
    "PackError",
    "Playouts",
    "Replay",
    "State",
    "env",
    "games",
    "load",
    "sb3_vec_env",
]

_register()
