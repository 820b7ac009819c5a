"""The specs that name a trained network: `ppo`, `FILE.safetensors` and `sb3:FILE`."""

from pathlib import Path

from moondog import checks
from moondog.engine.game import Game
from moondog.extras import needs_extra
from moondog.seats.actors import PolicyActor
from moondog.storage.files import hashes
from moondog_agents.networks.network import Network, NetworkActor
from moondog_agents.specs import check_version, split_greedy


def first(game: Game, argument: str) -> NetworkActor:
    check_version("ppo", 0, game)
    return _shipped(game, argument)


def later(game: Game, argument: str) -> NetworkActor:
    check_version("ppo", 1, game)
    return _shipped(game, argument)


def _shipped(game: Game, argument: str) -> NetworkActor:
    rest, greedy = split_greedy(argument)
    if rest:
        raise ValueError(f"the agent ppo takes no argument but 'greedy', unlike {checks.show(argument)}")
    return NetworkActor(Network.load("ppo", game), greedy)


def stored(game: Game, argument: str) -> NetworkActor:
    path, greedy = split_greedy(argument)
    return NetworkActor(Network.load(Path(path), game), greedy)


def sb3_model(game: Game, argument: str) -> PolicyActor:
    """SB3 unpickles its files, which can run code: hence the explicit prefix."""
    with needs_extra("train", "an sb3: agent"):
        from moondog.seats.sb3_models import ModelPolicy
        from moondog_agents.networks import sb3_files

    files, greedy = split_greedy(argument)
    path, statistics_path = sb3_files.split(files)
    statistics = sb3_files.load_statistics(statistics_path) if statistics_path else None
    advice = f"save them with env.save('stats.pkl'), and use the spec sb3:{path}:stats.pkl"
    actor = PolicyActor(game, ModelPolicy(sb3_files.load_model(path), game, f"sb3:{path}", statistics, advice), greedy)
    actor.weight_hashes = hashes(
        *(each for each in (path, f"{path}.zip", statistics_path) if each and Path(each).is_file())
    )
    return actor
