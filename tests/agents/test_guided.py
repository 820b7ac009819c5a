"""Search with a network's policy and values, which is `guided` on version 1."""

import numpy as np
import pytest

import moondog
import moondog_agents
from moondog.agents import resolve
from moondog_agents import Network
from moondog_agents.searches import rollouts
from moondog_agents.searches.flat import FlatSearch
from moondog_agents.searches.guided import GuidedTreeSearch
from moondog_agents.searches.halving import SequentialHalving
from moondog_agents.searches.mcts import TreeSearch
from tests.support.games import OUR_GAMES, PLAYER_COUNTS, load

LATER = [f"{name}-v1" for name in OUR_GAMES]
versions = pytest.mark.parametrize("version", [1, 2])
searches = pytest.mark.parametrize("search", [SequentialHalving, FlatSearch])


def midgames(game, count=24):
    games, mover = game.new_positions(count, seed=0), moondog_agents.make("heuristic", game)
    for step in range(3 * count):
        games.step(np.where(3 * np.arange(count) > step, mover.act_batch(games), -1))
    return games[~games.is_over]


def combined(halving, playouts):
    return GuidedTreeSearch(halving.network, TreeSearch(halving.game, playouts, 0.5), 0.6, halving)


class Constant:
    """A network that prefers no action, and thinks every seat level."""

    predicts_margins, weight_hashes = False, None

    def __init__(self, game):
        self.game, self.rows = game, 0

    def __call__(self, observations):
        self.rows += len(observations)
        return np.zeros((len(observations), self.game.num_actions), np.float32), np.zeros((len(observations), 4))

    forward = __call__


@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("name", LATER)
@versions
def test_it_takes_legal_actions_and_leaves_the_games_alone(name, players, version):
    games = midgames(game := load(name, players=players))
    keys, actions = games.keys(), moondog_agents.make(f"guided-v{version}:40", game).act_batch(games)
    assert games.action_mask()[np.arange(len(games)), actions].all()
    assert (games.keys() == keys).all()


@pytest.mark.parametrize("name", LATER)
@versions
def test_with_one_simulation_it_takes_the_networks_favourite_and_with_more_it_overrules_it(name, version):
    games = midgames(game := load(name), 64)
    favourites = moondog_agents.make(f"ppo-v{version}:greedy", game).act_batch(games)
    assert (moondog_agents.make(f"guided-v{version}:1", game).act_batch(games) == favourites).all()
    assert (moondog_agents.make(f"guided-v{version}:100", game).act_batch(games) != favourites).any()


@versions
def test_a_networks_temperature_does_not_change_its_search(tmp_path, version):
    games, chosen = midgames(game := load("shackleton_base-v1")), []
    for temperature in (1, 0.01):
        Network.load("ppo", game).with_temperature(temperature).save(path := tmp_path / f"{temperature}.safetensors")
        chosen.append(moondog_agents.make(f"guided-v{version}:100:{path}", game).act_batch(games).tolist())
    assert chosen[0] == chosen[1]


@pytest.mark.parametrize("simulations", [2, 4, 8, 30, 400])
@searches
def test_it_keeps_within_its_budget(simulations, search):
    games = midgames(game := load("shackleton_base-v1"))
    network = Constant(game)
    moondog_agents.make(search(network, simulations), game).act_batch(games)
    assert simulations / 3 < network.rows / len(games) <= simulations + 1


@pytest.mark.parametrize("players", PLAYER_COUNTS)
def test_a_value_is_credited_to_its_own_seat_whoever_moves_next(players):
    game = load("shackleton_base-v1", players=players)
    columns = [game.observation_names.index(f"agencies[{seat}].credits") for seat in range(4)]

    class Miser(Constant):
        def forward(self, observations):
            return self(observations)[0], 100 * observations[:, columns]

    def lead(games, seats):
        credits = 100 * games.observe(seats)[:, columns[:players]]
        return credits[:, 0] - credits.mean(axis=1)

    games = midgames(game)
    actions, seeds = moondog_agents.make("random", game).act_batch(games), np.arange(len(games))
    worth = SequentialHalving(Miser(game), 1).roll_out(games, actions, seeds, np.ones(len(games), int))
    after = games.determinize(seed=seeds)
    after.step(actions)
    assert (after.player != games.player).any()
    assert worth == pytest.approx(lead(after, games.player), abs=1e-4)


@searches
def test_a_value_that_is_not_a_number_is_refused(search):
    class Broken(Constant):
        def forward(self, observations):
            return self(observations)[0], np.full((len(observations), 4), np.nan)

    games = midgames(game := load("space_dogsbody-v1"))
    with pytest.raises(moondog.AgentError, match="value that is not a finite number"):
        moondog_agents.make(search(Broken(game), 8), game).act_batch(games)


@searches
def test_so_is_such_a_logit(search):
    class Broken(Constant):
        def __call__(self, observations):
            return np.full((len(observations), self.game.num_actions), np.nan, np.float32), None

    games = midgames(game := load("space_dogsbody-v1"))
    with pytest.raises(moondog.AgentError, match="logit that is not a finite number"):
        moondog_agents.make(search(Broken(game), 8), game).act_batch(games)


@searches
def test_the_limit_on_memory_changes_no_choice(monkeypatch, search):
    games = midgames(game := load("space_dogsbody-v1"))
    agent = search(Constant(game), 60)
    whole = moondog_agents.make(agent, game).act_batch(games)
    monkeypatch.setattr(rollouts, "MOST_AT_ONCE", 7)
    assert (moondog_agents.make(agent, game).act_batch(games) == whole).all()


def test_it_searches_with_a_users_file_as_with_the_shipped_one(tmp_path):
    games = midgames(game := load("space_dogsbody-v1"))
    Network.load("ppo", game).save(path := tmp_path / "a:b.safetensors")
    shipped, own = (moondog_agents.make(spec, game).act_batch(games) for spec in ("guided:40", f"guided:40:{path}"))
    assert (shipped == own).all()


@pytest.mark.parametrize(("name", "players", "trust"), [("shackleton_base-v1", 2, 0.5), ("space_dogsbody-v1", 3, 0.2)])
def test_the_simulations_are_shared_with_playouts_where_the_heuristic_asks_for_it(name, players, trust):
    mixed = resolve("guided-v1:50", load(name, players=players))
    assert (mixed.tree.simulations, mixed.rollouts.simulations, mixed.tree.root_trust) == (20, 30, trust)


def test_at_a_table_too_small_for_playouts_the_network_gets_every_simulation():
    alone = resolve("guided-v1:50", load("space_dogsbody-v1", players=2))
    assert (type(alone), alone.simulations) == (SequentialHalving, 50)


@pytest.mark.parametrize("simulations", [1, 2, 7, 150])
def test_one_round_keeps_within_its_budget(simulations):
    games = midgames(game := load("shackleton_base-v1"))
    network = Constant(game)
    moondog_agents.make(combined(SequentialHalving(network, simulations), 2), game).act_batch(games)
    assert simulations / 3 < network.rows / len(games) <= simulations + 1


class Knowing(SequentialHalving):
    """Each action is worth a thousand times its id."""

    def roll_out(self, starts, actions, seeds, depths):
        return 1000.0 * actions


def test_a_gain_is_counted_from_the_favourite_and_an_unlikely_action_gets_the_worst():
    game = load("shackleton_base-v1")
    probs = np.array([[0.2, 0.0001, 0.5, 0.3, 0], [0, 0, 0, 1, 0]])
    gains = Knowing(Constant(game), 60).advantages(game.new_positions(2), probs)
    assert gains.tolist() == [[-2000, -2000, 0, 1000, -2000], [0, 0, 0, 0, 0]]


def test_a_large_gain_outweighs_the_playouts():
    games = midgames(game := load("shackleton_base-v1"))
    chosen = moondog_agents.make(combined(Knowing(Constant(game), 60), 8), game).act_batch(games)
    # Of equally likely actions, the first eight are candidates.
    assert chosen.tolist() == [np.flatnonzero(mask)[:8].max() for mask in games.action_mask()]
