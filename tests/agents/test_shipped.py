import hashlib
import json
import pickle
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open

import moondog_agents
from moondog.agents import resolve
from moondog_agents import migrations
from moondog_agents.searches.guided import GuidedTreeSearch
from moondog_agents.searches.mcts import TreeSearch
from moondog_agents.training.settings import SelfPlaySettings, read_settings
from tests.support.games import OUR_GAMES, PLAYER_COUNTS, VERSIONS, load

RECIPES = Path(__file__).parents[2] / "benchmarks" / "recipes"

# A released agent never changes: new weights need a new version beside these.
RELEASED = {
    ("space_dogsbody", 0): "e11a24de7abfb575",
    ("space_dogsbody", 1): "04f10ddce7d9cd9d",
    ("space_dogsbody", 2): "a06ef420cfa01c0a",
    ("shackleton_base", 0): "7f5cf30eecc9401a",
    ("shackleton_base", 1): "4c19280a12ebce9e",
    ("shackleton_base", 2): "721e25b1888709be",
}
MEGABYTES = {0: 3, 1: 5, 2: 8}


def shipped_file(name, version=0):
    return files(f"moondog_agents.{name}") / f"ppo-v{version}.safetensors"


@pytest.mark.parametrize(("name", "version"), RELEASED)
def test_the_weights_are_the_released_ones_and_small(name, version):
    data = shipped_file(name, version).read_bytes()
    assert hashlib.sha256(data).hexdigest().startswith(RELEASED[name, version])
    assert len(data) <= MEGABYTES[version] * 1_000_000


def trained_with(name, version):
    stored = json.loads(safe_open(shipped_file(name, version), "np").metadata()["settings"])
    return SelfPlaySettings(**migrations.settings(stored))


def recipe(label):
    return SelfPlaySettings().changed(read_settings(RECIPES / f"{label}.toml", SelfPlaySettings))


@pytest.mark.parametrize("name", OUR_GAMES)
def test_the_networks_of_version_1_came_from_their_recipes(name):
    assert trained_with(name, 1) == recipe(f"{name}-v1")
    # This stage was given the first one's module as its `model`, in place of `init`.
    first = recipe(f"{name}-v1-ppo-v2-first")
    design = {"init": "", "architecture": first.architecture, "layers": first.layers, "cuda_graphs": "auto"}
    assert trained_with(name, 2) == recipe(f"{name}-v1-ppo-v2").changed(design)


@pytest.mark.parametrize("name", OUR_GAMES)
def test_ppo_v2_trained_on_generated_packs_but_on_no_test_pack(name):
    network = moondog_agents.Network.load("ppo-v2", f"{name}-v1")
    assert network.was_trained_on(load(f"{name}-v1", content="generated:1999"))
    assert not network.was_trained_on(load(f"{name}-v1", content="generated:1000000-1000099"))


@pytest.mark.parametrize("name", OUR_GAMES)
def test_guided_v1_keeps_its_network_beside_a_newer_one(name):
    game = load(f"{name}-v1")
    assert list(resolve("guided-v1", game).weight_hashes) == ["ppo-v1.safetensors"]
    assert list(resolve("ppo", game).weight_hashes) == ["ppo-v2.safetensors"]


@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("name", VERSIONS)
def test_ppo_wins_at_least_its_share_against_the_heuristic(name, players):
    line_up = ["ppo", *["heuristic"] * (players - 1)]
    own = moondog_agents.match(game := load(name, players=players), line_up, games=120, seed=7).agents[0]
    assert own.name == ("ppo-v2" if game.version else "ppo-v0")
    assert own.win_rate > 1 / players


@pytest.mark.parametrize("name", ["space_dogsbody-v0", "space_dogsbody-v1"])
def test_ppo_and_guided_play_where_torch_cannot_be_imported(name):
    script = (
        "import sys; sys.modules['torch'] = None; import moondog_agents; "
        f"print(moondog_agents.match('{name}', ['ppo:greedy', 'guided:4'], games=2).games)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "2\n"


def test_the_shipped_file_of_one_game_is_refused_for_the_other():
    with pytest.raises(ValueError, match=r"ppo-v0.safetensors is for .*not for shackleton_base-v0"):
        moondog_agents.make(str(shipped_file("space_dogsbody")), load("shackleton_base-v0"))


@pytest.mark.parametrize("spec", ["ppo:best", "ppo:best:greedy", "ppo:200"])
def test_ppo_takes_no_argument_but_greedy(spec):
    with pytest.raises(ValueError, match="no argument but 'greedy'"):
        moondog_agents.make(spec, load("space_dogsbody"))


@pytest.mark.parametrize("name", OUR_GAMES)
def test_guided_is_mcts_without_the_advice_and_ppo_with_nothing_else(name):
    game = load(f"{name}-v0", players=3)
    batch, mover = game.new_batch(48, seed=0), moondog_agents.make("heuristic", game)
    step = batch.reset()
    for _ in range(40):
        step = batch.step(mover.act_batch(batch))

    def guided(weight):
        agent = GuidedTreeSearch(moondog_agents.Network.load("ppo", game), TreeSearch(game, 12), weight)
        return moondog_agents.make(agent, game, seed=1).act_batch(batch)

    searched = moondog_agents.make("mcts:12", game, seed=1).act_batch(batch)
    favourites = np.where(
        step.action_mask, moondog_agents.Network.load("ppo", game)(step.observation)[0], -np.inf
    ).argmax(axis=1)
    assert (searched != favourites).any()
    assert (guided(0) == searched).all()
    assert (guided(1e6) == favourites).all()


@pytest.mark.parametrize("name", ["shackleton_base-v0", "shackleton_base-v1"])
def test_guided_survives_pickling(name):
    game = load(name)
    state, agent = game.new_state(0), moondog_agents.make("guided:20", game)
    agent.act(state)
    assert pickle.loads(pickle.dumps(agent)).act(state) == agent.act(state)
