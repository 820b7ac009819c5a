import itertools
import pickle
import random

import pytest

import moondog_agents
from tests.space_dogsbody.positions import position
from tests.support.games import OUR_GAMES, PLAYER_COUNTS, VERSIONS, contract, load, play


@pytest.mark.parametrize("name", OUR_GAMES)
def test_a_small_search_beats_the_heuristic_that_it_is_built_on(name):
    search, heuristic = moondog_agents.match(load(name), ["mcts:40", "heuristic"], games=16, seed=1).agents
    assert search.mean_score > heuristic.mean_score


@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("name", OUR_GAMES)
def test_the_search_repeats_exactly_with_any_number_of_players(name, players):
    game, line_up = load(name, players=players), ["mcts:6", *["heuristic"] * (players - 1)]
    first, second = (moondog_agents.match(game, line_up, games=1, seed=2) for _ in range(2))
    assert first.records == second.records
    assert first.agents[0].name == "mcts-v0:6"


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        *itertools.product(VERSIONS, ["mcts:24", "guided:24"]),
        *((name, "guided-v1:24") for name in VERSIONS if name.endswith("-v1")),
    ],
)
def test_the_search_chooses_the_same_whatever_the_hidden_facts_are(name, spec):
    game, rng = load(name, players=3), random.Random(0)
    state, overruled = game.new_state(3), 0
    for count, _ in enumerate(itertools.islice(play(state, care=1.0), 120)):
        if count % 4 == 0:
            other = state.determinize(state.current_player, count)
            contract(name).disturb_hidden(other, state.current_player, rng)
            choice = moondog_agents.make(spec, game, count).act(state)
            assert moondog_agents.make(spec, game, count).act(other) == choice
            overruled += choice != moondog_agents.make("heuristic", game, count).act(state)
    assert overruled > 0  # or the heuristic alone would pass this test


def test_the_search_changes_nothing_and_survives_pickling():
    game = load("shackleton_base")
    state, agent = game.new_state(0), moondog_agents.make("mcts:20", game)
    before = bytes(state._record)
    agent.act(state)
    assert bytes(state._record) == before
    assert pickle.loads(pickle.dumps(agent)).act(state) == agent.act(state)


def test_a_tree_many_levels_deep_takes_a_sure_win():
    table = position(on="Mineral Wholesale", cash=36, cargo=["diamantium"])
    agent = moondog_agents.make("mcts:3000", table.game)
    while table.state.current_player == 0:
        table.state.step(agent.act(table.state))
    assert table.state.returns().tolist() == [1, -1]


@pytest.mark.parametrize("budget", ["0", "-5", "1.5", "many", "1000001", "9" * 5000])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(ValueError, match="simulations of a search must be a whole number from 1 to 1000000"):
        moondog_agents.make(f"mcts:{budget}", load("space_dogsbody"))
