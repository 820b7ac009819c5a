"""The search of `guided-v2`."""

import numpy as np
import pytest

import moondog_agents
from moondog.agents import resolve
from moondog_agents import Network
from moondog_agents.evaluation.arena.deals import Deal
from moondog_agents.evaluation.arena.workers import Workers
from moondog_agents.searches.flat import ADVANTAGE_SPREAD, FlatSearch, shrunk_advantages
from moondog_agents.searches.guided import SETTINGS_OF_V2
from moondog_agents.searches.mcts import TreeSearch
from tests.agents.test_guided import LATER, Constant, midgames
from tests.support.games import PLAYER_COUNTS, load


class Biased(Constant):
    def __init__(self, game, logits):
        super().__init__(game)
        self.logits = logits

    def __call__(self, observations):
        return self.logits, None


class Scripted(FlatSearch):
    """Its policy and the values of its rollouts are given. It notes each rollout."""

    def __init__(self, game, simulations, logits, value_of):
        super().__init__(Biased(game, logits), simulations, SETTINGS_OF_V2)
        self.value_of, self.played = value_of, []

    def roll_out(self, starts, actions, keys, depths):
        self.played += zip(actions.tolist(), keys.tolist(), depths.tolist(), strict=True)
        return self.value_of(actions, keys)


def choice(simulations, probs, value_of=lambda actions, keys: 0.0 * actions):
    """Searches a position whose first legal actions have these odds. An action is given by its place among them."""
    games = midgames(game := load("shackleton_base-v1"))
    root = games[[games.action_mask().sum(axis=1).argmax()]]
    legal = np.flatnonzero(root.action_mask())
    logits = np.full((1, game.num_actions), -100.0)
    logits[0, legal[: len(probs)]] = np.log(probs)
    search = Scripted(game, simulations, logits, lambda actions, keys: value_of(np.searchsorted(legal, actions), keys))
    chosen = np.searchsorted(legal, search.act(root)[0])
    return chosen, [(np.searchsorted(legal, action), key, depth) for action, key, depth in search.played]


@pytest.mark.parametrize(
    ("simulations", "probs", "candidates", "rollouts", "depth"),
    [
        (1, [1] * 9, 0, 0, None),
        (2, [1] * 9, 2, 1, 1),
        (41, [1] * 9, 2, 1, 20),
        (160, [1] * 9, 5, 1, 32),
        (160, [1, 0.003, 0.001], 2, 2, 32),
        (160, [1, 0.001], 0, 0, None),
        (1000, [1] * 9, 8, 3, 32),
    ],
)
def test_the_budget_goes_to_depth_then_to_candidates_and_then_to_rollouts(
    simulations, probs, candidates, rollouts, depth
):
    _, played = choice(simulations, probs)
    keys = {key for _, key, _ in played}
    assert len(keys) == rollouts
    assert sorted(played) == sorted((action, key, depth) for action in range(candidates) for key in keys)


def test_a_steady_lead_overrules_the_policy_and_a_tiny_one_does_not():
    # The policy's odds of 100 to 1 are worth 0.004 * log(100), which is 0.018.
    assert choice(160, [1, 0.01], lambda actions, keys: 0.02 * actions)[0] == 1
    assert choice(160, [1, 0.01], lambda actions, keys: 0.017 * actions)[0] == 0


def test_a_lead_that_one_lucky_rollout_gave_is_left_to_the_policy():
    assert choice(160, [1, 0.01], lambda actions, keys: actions * (keys == keys.max()))[0] == 0


def test_luck_that_all_candidates_share_shrinks_nothing():
    assert choice(160, [1, 0.01], lambda actions, keys: 0.02 * actions + (keys == keys.max()))[0] == 1


def test_an_advantage_is_shrunk_by_the_variance_of_a_mean_difference():
    values = np.array([[[1, 3], [0, 0], [0, 0]], [[3, 0], [0, 0], [6, 0]], np.zeros((3, 2))])
    is_played = np.array([[[1, 1], [1, 1], [0, 0]], [[1, 0], [1, 0], [1, 0]], np.zeros((3, 2))], bool)
    kept = ADVANTAGE_SPREAD**2 / (ADVANTAGE_SPREAD**2 + 1)  # the differences 1 and 3 have a mean whose variance is 1
    assert shrunk_advantages(values, is_played) == pytest.approx(np.array([[kept, -kept, 0], [0, -3, 3], [0, 0, 0]]))


@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("name", LATER)
def test_both_games_get_the_same_search_which_has_playouts_against_several_opponents(name, players):
    agent = resolve("guided", load(name, players=players))
    assert (agent.name, agent.simulations, list(agent.weight_hashes)) == ("guided-v2", 160, ["ppo-v2.safetensors"])
    assert (agent.tree and agent.tree.simulations) == (64 if players > 2 else None)


@pytest.mark.parametrize(("lead", "follows_the_network"), [(1000, True), (0, False)])
def test_playouts_settle_close_calls_but_never_leave_the_candidates(lead, follows_the_network):
    games = midgames(game := load("shackleton_base-v1", players=3))
    search = FlatSearch(Constant(game), 96, SETTINGS_OF_V2, TreeSearch(game, 64))
    search.roll_out = lambda starts, actions, keys, depths: lead * actions
    # Of equally likely actions, the first three are candidates.
    candidates = [np.flatnonzero(mask)[:3].tolist() for mask in games.action_mask()]
    chosen = search.act(games).tolist()
    assert all(action in own for action, own in zip(chosen, candidates, strict=True))
    assert (chosen == [max(own) for own in candidates]) == follows_the_network
    assert chosen != [min(own) for own in candidates]


def test_a_game_without_a_heuristic_gets_no_playouts(monkeypatch):
    monkeypatch.setattr("moondog_agents.searches.guided.heuristic_of", lambda game: None)
    assert resolve("guided", load("space_dogsbody-v1", players=3)).tree is None


def test_a_position_gets_the_same_choice_alone_as_among_others():
    games = midgames(game := load("space_dogsbody-v1"))
    search = FlatSearch(Constant(game), 100, SETTINGS_OF_V2._replace(depth=8))
    search.roll_out = lambda starts, actions, keys, depths: np.cos(keys % 1000 * actions * depths)
    together = search.act(games).tolist()
    assert together == [search.act(games[[row]])[0] for row in range(len(games))]
    assert together != games.action_mask().argmax(axis=1).tolist()


def test_a_network_with_one_value_is_refused(tmp_path):
    game = load("space_dogsbody-v0")
    Network.load("ppo", game).save(path := tmp_path / "own.safetensors")
    with pytest.raises(ValueError, match="guided-v2 needs a value for each seat"):
        moondog_agents.make(f"guided-v2:8:{path}", game)


@pytest.mark.parametrize(("rival", "own_limit", "games"), [("mcts:1", None, 64), ("random", 6, 6)])
def test_it_gets_large_batches_beside_our_searches_but_not_beside_an_agent_that_asks_for_less(rival, own_limit, games):
    game = load("space_dogsbody-v1", max_rounds=1)
    agents = [resolve("guided:2", game), resolve(rival, game)]
    if own_limit:
        agents[1].games_at_once = own_limit
    with Workers(1, None).play(game, agents, [Deal(seed, (0, 1)) for seed in range(40)]) as parts:
        assert len(next(parts).records) == games
