"""The table of Moondog's own agents: what each name in a spec stands for.

Each entry takes the game, and whatever follows the spec's first colon. It returns an agent, or another spec that stands
in. A versioned name never changes its play, and a bare name is the newest version that plays the game.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from moondog import BatchAgent, Game, checks, kit, storage
from moondog.agents import HeuristicAgent, PolicyAgent, RandomAgent
from moondog.extras import needs_extra
from moondog_agents.imported import imported
from moondog_agents.language.chat import llm
from moondog_agents.networks.network import Network, NetworkAgent
from moondog_agents.noisy import NoisyHeuristic
from moondog_agents.searches.guided import guided_v0, guided_v1, guided_v2
from moondog_agents.searches.mcts import TreeSearch
from moondog_agents.searches.network_search import MAX_SIMULATIONS
from moondog_agents.specs import baseline_version, shipped_policies, split_greedy

TREE_SIMULATIONS = 200
NOISY_PERCENT = 50
# Each version of `guided`, with its default number of simulations.
GUIDED = {0: (guided_v0, TREE_SIMULATIONS), 1: (guided_v1, 300), 2: (guided_v2, 160)}


def _random(game: Game, argument: str) -> BatchAgent:
    if argument:
        raise ValueError(f"the agent 'random' takes no setting, so not {argument!r}")
    return RandomAgent(game)


def _heuristic(version: int, game: Game, style: str) -> BatchAgent | str:
    """In a game without a heuristic, `random` stands in."""
    _check_version("heuristic", version, game, newest=1)
    if not style and game.definition.heuristic is None:
        return "random"
    return HeuristicAgent(game, style or kit.DEFAULT_STYLE)


def _mcts(game: Game, simulations: str) -> BatchAgent:
    return TreeSearch(game, _simulations(simulations, TREE_SIMULATIONS))


def _noisy(game: Game, percent: str) -> BatchAgent:
    return NoisyHeuristic(game, _number("the percentage of random decisions", percent, NOISY_PERCENT, 0, 100))


def _ppo(version: int, game: Game, argument: str) -> BatchAgent:
    rest, greedy = split_greedy(argument)
    if rest:
        raise ValueError(f"the agent ppo takes no argument but 'greedy', unlike {checks.show(argument)}")
    return NetworkAgent(Network.load(f"ppo-v{version}", game), greedy)


def _newest_ppo(game: Game, argument: str) -> str:
    return f"ppo-v{max(shipped_policies(game), default=0)}:{argument}"


def _guided(version: int, game: Game, argument: str) -> BatchAgent:
    """With a network of the user's, any version of the search plays any version of the game.

    Otherwise it has the newest `ppo` that is no later than itself, so that a new network never changes its play.
    """
    simulations, _, path = argument.partition(":")
    if path:
        network = Network.load(Path(path), game)
    else:
        _check_version("guided", version, game, newest=max(GUIDED))
        its_ppo = max((each for each in shipped_policies(game) if each <= version), default=version)
        network = Network.load(f"ppo-v{its_ppo}", game)
    search, default = GUIDED[version]
    return search(network, _simulations(simulations, default))


def _newest_guided(game: Game, argument: str) -> str:
    _, _, path = argument.partition(":")
    needs_version_0 = Network.load(Path(path), game).seats == 1 if path else game.version == 0
    return f"guided-v{0 if needs_version_0 else max(GUIDED)}:{argument}"


def _stored_network(game: Game, argument: str) -> BatchAgent:
    path, greedy = split_greedy(argument)
    return NetworkAgent(Network.load(Path(path), game), greedy)


def _sb3_model(game: Game, argument: str) -> BatchAgent:
    """SB3 unpickles its files, which can run code. That is why its spec needs a prefix."""
    with needs_extra("train", "an sb3: agent"):
        from moondog_agents.networks import sb3_files  # noqa: I001 (first, so that a missing extra is named for this)
        from moondog.sb3 import ModelPolicy

    files, greedy = split_greedy(argument)
    path, statistics_path = sb3_files.split(files)
    statistics = sb3_files.load_statistics(statistics_path) if statistics_path else None
    advice = f"save them with env.save('stats.pkl'), and use the spec sb3:{path}:stats.pkl"
    agent = PolicyAgent(game, ModelPolicy(sb3_files.load_model(path), game, f"sb3:{path}", statistics, advice), greedy)
    possible_files = (path, f"{path}.zip", statistics_path)
    agent.weight_hashes = storage.hashes(*(file for file in possible_files if file and Path(file).is_file()))
    return agent


def _check_version(kind: str, version: int, game: Game, newest: int) -> None:
    if bool(version) != bool(game.version):
        plays = "a game's later versions" if version else "version 0 of a game"
        raise ValueError(f"{kind}-v{version} plays {plays}; {game.id} has {kind}-v{newest if game.version else 0}")


def _simulations(text: str, default: int) -> int:
    return _number("the number of simulations of a search", text, default, 1, MAX_SIMULATIONS)


def _number(what: str, text: str, default: int, least: int, most: int) -> int:
    given = int(text) if text.isdecimal() and len(text) < 20 else text or default
    return checks.integer(what, given, least, most)


BASELINES: dict[str, Callable[[Game, str], Any]] = {
    "random": lambda game, argument: f"random-v0:{argument}",
    "random-v0": _random,
    "heuristic": lambda game, argument: f"heuristic-v{baseline_version(game)}:{argument}",
    "heuristic-v0": partial(_heuristic, 0),
    "heuristic-v1": partial(_heuristic, 1),
    "mcts": lambda game, argument: f"mcts-v0:{argument}",
    "mcts-v0": _mcts,
    "noisy": lambda game, argument: f"noisy-v0:{argument}",
    "noisy-v0": _noisy,
    "ppo": _newest_ppo,
    "ppo-v0": partial(_ppo, 0),
    "ppo-v1": partial(_ppo, 1),
    "ppo-v2": partial(_ppo, 2),
    "guided": _newest_guided,
    **{f"guided-v{version}": partial(_guided, version) for version in GUIDED},
    "llm": llm,
    "onnx": _stored_network,
    "py": imported,
    "safetensors": _stored_network,
    "sb3": _sb3_model,
}
