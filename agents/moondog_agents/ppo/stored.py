"""The specs that name a trained network: `ppo`, `FILE.safetensors` and `sb3:FILE`."""

from moondog import checks
from moondog.engine.game import Game
from moondog.extras import needs_extra
from moondog.seats.actors import PolicyActor
from moondog_agents.ppo.network import Network
from moondog_agents.specs import split_greedy


def shipped_network(game: Game) -> Network:
    if (path := game._definition.part("policy")) is None:
        raise ValueError(f"no trained policy comes with {game._definition.id}; `moondog train` makes one")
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
        from moondog.seats.sb3_models import ModelPolicy
        from moondog_agents.ppo import sb3_files

    files, greedy = split_greedy(argument)
    path, statistics_path = sb3_files.split(files)
    statistics = sb3_files.load_statistics(statistics_path) if statistics_path else None
    advice = f"save them with env.save('stats.pkl'), and use the spec sb3:{path}:stats.pkl"
    return PolicyActor(game, ModelPolicy(sb3_files.load_model(path), game, f"sb3:{path}", statistics, advice), greedy)
