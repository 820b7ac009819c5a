"""The specs that name a trained network: `ppo`, `FILE.safetensors` and `sb3:FILE`."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.extras import needs_extra
from moondog.seats.actors import PolicyActor
from moondog_agents.ppo.network import Floats, Network
from moondog_agents.specs import split_greedy

_SHIPPED = Path(__file__).parent / "shipped"


def shipped_network(game: Game) -> Network:
    path = _SHIPPED / f"{game.name}-ppo-v0.safetensors"
    if not path.is_file():
        raise ValueError(f"no trained policy comes with {game.name}; `moondog train` makes one")
    return Network.load(path, game)


def shipped(game: Game, argument: str) -> PolicyActor:
    rest, greedy = split_greedy(argument)
    if rest:
        raise ValueError(f"the agent ppo takes no argument but 'greedy', unlike {checks.show(argument)}")
    return PolicyActor(game, shipped_network(game), greedy)


def stored(game: Game, argument: str) -> PolicyActor:
    path, greedy = split_greedy(argument)
    return PolicyActor(game, Network.load(path, game), greedy)


def sb3_model(game: Game, argument: str) -> PolicyActor:
    """SB3 unpickles its files, which can run code: hence the explicit prefix."""
    with needs_extra("train", "an sb3: agent"):
        import torch
        from sb3_contrib import MaskablePPO
    from moondog_agents.ppo.isolation import own_random_generators

    path, greedy = split_greedy(argument)
    if not (Path(path).is_file() or Path(f"{path}.zip").is_file()):
        raise ValueError(f"sb3:{path}: no such file")
    try:
        with own_random_generators():
            policy = MaskablePPO.load(path, device="cpu").policy
    except (AssertionError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"sb3:{path} is not a saved MaskablePPO model: {error}") from None
    spaces = (policy.observation_space.shape, getattr(policy.action_space, "n", None))
    if spaces != ((game.observation_size,), game.num_actions):
        raise ValueError(f"sb3:{path} was not trained on {game.name}: its spaces differ")
    policy.set_training_mode(False)

    def logits(observations: Floats, masks: NDArray[np.bool_]) -> Any:
        with torch.no_grad():
            distribution: Any = policy.get_distribution(torch.from_numpy(observations), masks)
            return distribution.distribution.logits

    return PolicyActor(game, logits, greedy)
