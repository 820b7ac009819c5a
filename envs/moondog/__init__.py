"""Fast reinforcement-learning environments for two space board games."""

from moondog import agents, kit, rng
from moondog.adapters.registry import env, register, sb3_vec_env
from moondog.agents.protocol import Agent, AgentError, BatchAgent
from moondog.checks import DeviceError, IllegalAction
from moondog.engine.batch import Batch, BatchStep
from moondog.engine.catalogue import definition, game_ids, games, load
from moondog.engine.entities import Entities
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import Playouts, State
from moondog.replays.replay import Replay
from moondog.storage.packs import PackError
from moondog.version import __version__

__all__ = [
    "Agent",
    "AgentError",
    "Batch",
    "BatchAgent",
    "BatchStep",
    "DeviceError",
    "Entities",
    "Event",
    "Game",
    "IllegalAction",
    "PackError",
    "Playouts",
    "Positions",
    "Replay",
    "State",
    "__version__",
    "agents",
    "definition",
    "env",
    "game_ids",
    "games",
    "kit",
    "load",
    "register",
    "rng",
    "sb3_vec_env",
]
