"""The example of a card game, against OpenSpiel's own Leduc and its exact solvers."""

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, exploitability, generate_playthrough

import moondog_agents
from benchmarks import leduc
from moondog import kit, openspiel


@pytest.fixture
def game(small_game):
    return small_game("leduc")


@pytest.fixture
def in_openspiel(game):
    return pyspiel.load_game(openspiel.register("leduc"))


def test_it_passes_the_check_and_agrees_with_openspiel_in_every_action_and_chip(game, small_game):
    assert kit.check_game(game, games=1000).games == 1000
    assert leduc.disagreements(game, 10_000) == 0
    assert leduc.disagreements(small_game("leduc", "else 4", "else 3"), 100) > 0


def test_an_equilibrium_scores_above_always_raising_though_it_wins_fewer_pots(game):
    solved, _ = leduc.equilibrium(game, iterations=30)
    cards = [moondog_agents.benchmark(game, [policy]) for policy in (solved, leduc.always_raise)]
    assert cards[0].tracks["strength"].value > cards[1].tracks["strength"].value
    assert cards[0].tasks[0].outright_wins.value < cards[1].tasks[0].outright_wins.value


def test_openspiel_gets_the_exact_game(in_openspiel):
    """2.3736 is the published exploitability of uniform play in Leduc."""
    pyspiel.random_sim_test(in_openspiel, num_sims=5, serialize=True, verbose=False)
    assert (in_openspiel.min_utility(), in_openspiel.max_utility()) == (-13, 13)
    uniform = cfr.CFRSolver(in_openspiel).average_policy()
    assert len(uniform.states) == 288
    assert exploitability.exploitability(in_openspiel, uniform) == pytest.approx(2.3736, abs=1e-4)


def test_its_information_state_tensor_is_its_observation(in_openspiel):
    state = in_openspiel.new_initial_state().child(0).child(4).child(leduc.RAISE)
    assert state.information_state_tensor(1) == state.position.observe(1).tolist()
    assert "InformationStateTensorSize() = 23" in generate_playthrough.playthrough("moondog_leduc", [], seed=0)


@pytest.mark.slow
def test_exploit_comes_near_the_exact_best_response(game, tmp_path):
    found = moondog_agents.exploit(game, leduc.always_raise, tmp_path, steps=2_000_000, games=40_000, threads=1)
    assert found.lower_bound == pytest.approx(leduc.best_response_to_always_raise(), rel=0.1)
    assert "a game against it" in str(found)
