"""`moondog_agents.search`: an improved policy and values from any network."""

import numpy as np
import pytest

import moondog_agents
from moondog_agents import Network
from moondog_agents.networks import graphs
from tests.agents.test_guided import midgames
from tests.support.games import OUR_GAMES, load


def linear(game, logits=0.0, value_weights=0.0):
    """A network whose logits are constant, and whose one value is linear in the observation."""
    weights = np.zeros((game.observation_size, game.num_actions + 1), np.float32)
    weights[:, -1] = value_weights
    biases = np.zeros(game.num_actions + 1, np.float32)
    biases[:-1] = logits
    return Network(game, graphs.perceptron(len(weights), np.arange(len(weights)), [(weights, biases)]))


@pytest.mark.parametrize("version", [0, 1])  # the shipped networks of version 0 have only the viewer's value
@pytest.mark.parametrize(("name", "players"), list(zip(OUR_GAMES, (2, 3), strict=True)))
def test_it_gives_a_legal_policy_and_zero_sum_values_and_leaves_the_games_alone(name, players, version):
    games = midgames(game := load(f"{name}-v{version}", players=players))
    keys, found = games.keys(), moondog_agents.search(games, "ppo", 40)
    assert (found.policy.shape, found.values.shape) == ((len(games), game.num_actions), (len(games), players))
    assert found.policy.sum(1) == pytest.approx(1, abs=1e-5)
    assert not found.policy[~games.action_mask()].any()
    assert (found.actions == found.policy.argmax(1)).all()
    assert found.values.sum(1) == pytest.approx(0, abs=1e-5)
    assert (games.keys() == keys).all()
    np.testing.assert_equal(moondog_agents.search(games, "ppo", 40), found)
    assert (moondog_agents.search(games, "ppo", 40, seed=1).policy != found.policy).any()


def test_it_reads_nothing_that_is_hidden(name):
    games = midgames(load(name))
    np.testing.assert_equal(*(moondog_agents.search(each, "ppo", 24) for each in (games, games.determinize(seed=5))))


@pytest.mark.parametrize("simulations", [1, 2, 5, 24, 300])
def test_it_keeps_within_its_budget(simulations, monkeypatch):
    games, rows, forward = midgames(game := load("shackleton_base")), [], Network.forward
    monkeypatch.setattr(Network, "forward", lambda self, seen: rows.append(len(seen)) or forward(self, seen))
    moondog_agents.search(games, linear(game), simulations)
    assert simulations / 3 < sum(rows) / len(games) <= simulations + 1


def about_to_win(pig, seat):
    state = pig.new_state(0)
    state.step(0)
    while state.current_player != seat or state._record.turn_total == 0:
        state.step(0)
    state._record.banked[seat] = 99
    return state


@pytest.mark.parametrize("seat", [0, 1])
def test_it_overrules_a_policy_that_would_miss_a_win_and_credits_the_right_seat(pig, seat):
    roll, hold = range(2)
    found = moondog_agents.search(pig.stack([about_to_win(pig, seat)]), linear(pig, logits=[30, 0]), 32, depth=1)
    assert found.actions.tolist() == [hold]
    assert found.policy[0, roll] < 1e-6
    assert found.values[0, [seat, 1 - seat]] == pytest.approx([1, -1])


def test_one_rollout_of_each_action_makes_a_small_step(pig):
    """Holding is worth 1 and rolling 0, so the odds of holding grow by e to the step size."""
    found = moondog_agents.search(pig.stack([about_to_win(pig, 0)]), linear(pig), 2)
    assert found.policy[0, 1] / found.policy[0, 0] == pytest.approx(np.exp(4), rel=1e-4)


def test_a_finished_game_has_no_action_and_its_returns(pig):
    over = about_to_win(pig, 1)
    over.step(1)
    found = moondog_agents.search(pig.stack([over, pig.new_state(0)]), linear(pig), 4)
    assert (found.actions.tolist(), found.policy.tolist()) == ([-1, 0], [[0, 0], [0.5, 0.5]])
    assert found.values[0].tolist() == [-1, 1]
    assert moondog_agents.search(pig.stack([]), linear(pig)).policy.shape == (0, 2)


def test_bad_input_is_refused_with_its_cause(pig):
    games = pig.new_positions(2, 0)
    for arguments, message in [
        ((pig.new_state(0), linear(pig)), "takes Positions"),
        ((games, linear(load("space_dogsbody"))), "made for space_dogsbody-v1, not for pig-v0"),
        ((games, len), "loaded from 'ppo' or a path"),
        ((games, linear(pig), 0), "simulations"),
        ((games, linear(pig, logits=np.nan)), "logit that is not a finite number"),
        ((games, linear(pig, value_weights=np.nan)), "value that is not a finite number"),
    ]:
        with pytest.raises(ValueError, match=message):
            moondog_agents.search(*arguments)
