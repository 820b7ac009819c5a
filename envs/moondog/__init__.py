"""Fast reinforcement-learning environments for two space board games."""

from moondog import kit
from moondog.adapters.registry import env, register, sb3_vec_env
from moondog.checks import DeviceError, IllegalAction
from moondog.engine.batch import Batch, BatchStep
from moondog.engine.catalogue import games, load
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import Playouts, State
from moondog.replays.replay import Replay
from moondog.seats.agent import Agent, AgentError, BatchAgent
from moondog.storage.packs import PackError
from moondog.version import __version__ as __version__

__all__ = [
    "Agent",
    "AgentError",
    "Batch",
    "BatchAgent",
    "BatchStep",
    "DeviceError",
    "Event",
    "Game",
    "IllegalAction",
    "PackError",
    "Playouts",
    "Positions",
    "Replay",
    "State",
    "env",
    "games",
    "kit",
    "load",
    "register",
    "sb3_vec_env",
]
