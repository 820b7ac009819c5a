import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts, outcome_sampling_mccfr

import moondog
import moondog.openspiel
from tests.support.games import PLAYER_COUNTS
from tests.support.processes import run


def load(name, **parameters):
    short = {"max_rounds": 6} if name == "space_dogsbody" else {}
    return pyspiel.load_game(f"moondog_{name}", short | parameters)


def decisions(game, seed):
    """A random game, at each of its decisions."""
    state, rng = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state.apply_action(rng.choice(state.legal_actions()))


def results_of(state):
    outcomes = [(probability, state.child(outcome)) for outcome, probability in state.chance_outcomes()]
    return [(probability, each.position.observe(0).tobytes()) for probability, each in outcomes or [(1, state)]]


def twin_with_other_hidden_facts(state, seed):
    twin, seat = state.clone(), state.current_player()
    twin.position = state.position.determinize(seat, seed)
    assert bytes(twin.position._record) != bytes(state.position._record)
    return twin


@pytest.mark.parametrize("players", PLAYER_COUNTS)
def test_openspiels_own_test_passes(name, players):
    game = load(name, players=players)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    assert (game.num_players(), game.game.version) == (players, 1)


def test_observations_actions_and_returns_are_moondogs(name):
    for state in decisions(game := load(name, players=3), 0):
        position = state.position
        assert state.legal_actions() == position.legal_actions()
        assert state.observation_tensor(1) == position.observe(1).tolist()
    assert state.observation_string(2) == state.position.to_text(2)
    assert state.returns() == state.position.returns().tolist()
    assert state.action_to_string(0, 1) == game.game.action_names[1]


def test_a_history_replays_its_game_and_a_pickle_goes_on_alike(name):
    *_, end = decisions(game := load(name), 1)
    again = game.new_initial_state()
    for step, action in enumerate(end.history()):
        again = pickle.loads(pickle.dumps(again)) if step == 41 else again
        again.apply_action(action)
    assert (str(again), again.information_state_string(0)) == (str(end), end.information_state_string(0))


def test_what_a_clone_holds_of_hidden_facts_changes_no_future(name):
    surprises = 0
    for step, state in enumerate(decisions(load(name), 2)):
        twin = twin_with_other_hidden_facts(state, step)
        for action in state.legal_actions()[:5]:
            results = [results_of(each.child(action)) for each in (state, twin)]
            assert results[0] == results[1]
            assert sum(probability for probability, _ in results[0]) == pytest.approx(1)
            surprises += len({seen for _, seen in results[0]}) > 1
    assert surprises


def test_an_information_state_remembers_the_way_and_survives_resampling(name):
    seen, sampler = set(), pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    for count, state in enumerate(decisions(load(name), 3), start=1):
        other = state.resample_from_infostate(state.current_player(), sampler)
        assert other.information_state_string() == state.information_state_string()
        assert (other.legal_actions(), other.history()) == (state.legal_actions(), state.history())
        assert bytes(other.position._record) != bytes(state.position._record)
        seen.add(state.information_state_string())
        assert len(seen) == count


def test_ismcts_chooses_the_same_whatever_the_hidden_facts_even_if_it_does_not_resample(name):
    def policy(state):
        rng = np.random.RandomState(0)
        np.random.seed(0)  # its chance nodes use the global generator
        visits = ismcts.ISMCTSFinalPolicyType.NORMALIZED_VISITED_COUNT
        bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 1.0, 12, -1, rng, visits)
        bot.set_resampler(lambda state, player: state.clone())
        return bot.get_policy(state), [each.return_sum for each in bot._root_node.child_info.values()]

    game = load(name)
    state = next(each for step, each in enumerate(decisions(game, 4)) if step == 20)
    assert policy(state) == policy(twin_with_other_hidden_facts(state, 0))


def test_openspiels_environment_for_learners_plays_it(name):
    env, rng = rl_environment.Environment(load(name)), random.Random(0)
    step = env.reset()
    while not step.last():
        step = env.step([rng.choice(step.observations["legal_actions"][step.observations["current_player"]])])
    assert len(step.observations["info_state"][0]) == env.game.game.observation_size
    assert sum(step.rewards) == 0


def test_mistakes_are_named(name):
    state = next(decisions(load(name), 0))
    before = str(state)
    with pytest.raises(moondog.IllegalAction, match="is not legal"):
        state.apply_action(120)
    assert str(state) == before
    with pytest.raises(ValueError, match="players must be"):
        load(name, players=5)
    with pytest.raises(ValueError, match=r"has the outcomes .* and not 256"):
        load(name).new_initial_state().apply_action(256)


def test_a_list_is_a_parameter_that_survives_openspiels_own_text():
    names = ["moon_mining", "sky_watch", "to_mars"]
    game = pyspiel.load_game(str(load("shackleton_base", corporations="+".join(names))))
    assert game.game.options == moondog.load("shackleton_base-v1", corporations=names).options


def test_importing_it_is_all_that_a_program_needs_and_without_openspiel_it_names_the_extra():
    whole = "import moondog.openspiel, pyspiel; print(pyspiel.load_game('moondog_space_dogsbody').num_players())"
    assert run(whole)[0] == "2"
    missing = """
        import sys; sys.modules["pyspiel"] = None
        try: import moondog.openspiel
        except ImportError as error: print(error)
    """
    assert "[openspiel]" in run(missing)[0]


def test_a_game_can_be_copied_and_another_version_has_its_own_name(name):
    assert pyspiel.load_game(moondog.openspiel.register(f"{name}-v0")).game.version == 0
    game = pickle.loads(pickle.dumps(load(name, players=3)))
    assert (game.game.version, next(decisions(game, 0)).num_players()) == (1, 3)


def test_most_actions_have_no_chance_node_and_none_has_one_outcome(name):
    nodes = [state.child(state.legal_actions()[0]).chance_outcomes() for state in decisions(load(name), 5)]
    assert 0 < sum(map(bool, nodes)) < len(nodes) / 2
    assert all(len(outcomes) != 1 for outcomes in nodes)


def test_outcome_sampling_keeps_its_reach_probabilities_finite():
    np.random.seed(0)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(load("shackleton_base", players=4))
    solver.iteration()
    assert all(np.isfinite(sums).all() for both in solver._infostates.values() for sums in both)


def test_a_playthrough_can_be_written():
    assert "IsTerminal() = True" in generate_playthrough.playthrough("moondog_space_dogsbody(max_rounds=2)", [], seed=0)


def test_an_algorithm_that_needs_an_information_state_tensor_is_told_why_there_is_none(name):
    game = load(name)
    for ask in game.information_state_tensor_size, lambda: game.new_initial_state().information_state_tensor(0):
        with pytest.raises(ValueError, match="does not hold a seat's whole past"):
            ask()
