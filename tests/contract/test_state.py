import copy
import json
import pickle

import numpy as np
import pytest

from tests.support import processes
from tests.support.games import after, cut_off_payoffs, finished, load, play, positions, raw, same


def test_a_seed_deals_the_same_game_again(game):
    state = game.new_state(seed=7)
    assert state.seed == 7
    assert raw(game.new_state(np.int32(7))) == raw(state)


@pytest.mark.parametrize("seed", [None, 0, 2**63 - 1, 2**63, 2**64, 10**100], ids=lambda seed: str(seed)[:20])
def test_the_seed_of_a_state_deals_it_again(name, seed):
    state = load(name).new_state(seed)
    assert raw(load(name).new_state(state.seed)) == raw(state)


def test_other_seeds_deal_other_games(game):
    seeds = [None, None, 0, 1, 2, 2**32, 2**63, 2**64]
    assert len({json.dumps(game.new_state(seed).to_dict()) for seed in seeds}) == len(seeds)


def test_a_running_game_has_a_player_and_no_returns(name, players):
    for state in positions(name, players, 50):
        assert type(state.current_player) is int
        assert 0 <= state.current_player < players
        assert state.is_over is False
        assert state.truncated is False
        assert state.returns().tolist() == [0] * players
        assert len(state.scores()) == players


def test_the_mask_marks_the_legal_actions_which_ascend(name, players):
    for state in positions(name, players, 50):
        mask, legal = state.action_mask(), state.legal_actions()
        assert (mask.dtype, mask.shape) == (np.bool_, (state.game.num_actions,))
        assert legal == [action for action, allowed in enumerate(mask) if allowed]
        assert {type(action) for action in legal} == {int}


def test_any_seat_can_be_observed_at_any_time(name, game):
    for state in [*positions(name, game.players, 30), finished(game)[0]]:
        for seat in range(game.players):
            observation = state.observe(seat)
            assert (observation.dtype, observation.shape) == (np.float32, (game.observation_size,))
            assert np.abs(observation).max() <= 1


def test_each_seat_sees_the_game_from_its_own_place(name, players):
    for state in positions(name, players, 10)[1:]:
        assert len({state.observe(seat).tobytes() for seat in range(players)}) == players


def test_the_observation_tells_one_decision_from_the_next(game):
    state, before = game.new_state(1), None
    for _ in play(state, care=0.5):
        now = state.observe(state.current_player).tobytes(), state.legal_actions()
        if before is not None and now[1] != before[1]:
            assert now[0] != before[0]
        before = now


def test_looking_changes_nothing(name, players):
    for state in positions(name, players, 5):
        before = raw(state)
        for seat in range(players):
            state.observe(seat).fill(9)
            state.to_dict(seat).clear()
            state.to_text(seat)
            state.determinize(seat, 1)
        for array in (state.action_mask(), state.scores(), state.returns()):
            array.fill(1)
        state.describe(state.legal_actions()[0])
        state.playouts(2, 0)
        assert raw(state) == before


def test_a_position_is_json_data_and_text(name, game):
    for state in [*positions(name, game.players, 10), finished(game)[0]]:
        for viewer in (None, *range(game.players)):
            data = state.to_dict(viewer)
            assert json.loads(json.dumps(data, allow_nan=False)) == data
            assert len(state.to_text(viewer).splitlines()) > 1


def test_a_finished_game_has_no_player_and_no_actions(name, players):
    state, _ = finished(load(name, players=players), care=1)
    assert (state.is_over, state.truncated) == (True, False)
    assert state.current_player is None
    assert state.legal_actions() == []
    assert not state.action_mask().any()


def test_a_truncated_game_is_over(name, players, truncating):
    state, _ = finished(load(name, **truncating))
    assert (state.is_over, state.truncated, state.current_player) == (True, True, None)
    assert np.allclose(state.returns(), cut_off_payoffs(state))


@pytest.mark.parametrize("kind", [np.int16, np.uint16, np.int64, np.uint64, np.array])
def test_numpy_integers_are_actions_and_seats(name, kind):
    state, twin = after(load(name), 5), after(load(name), 5)
    action = state.legal_actions()[-1]
    assert state.describe(kind(action)) == state.describe(action)
    state.step(kind(action))
    twin.step(action)
    assert raw(state) == raw(twin)
    same(state.observe(kind(1)), twin.observe(1))


@pytest.mark.parametrize(
    "duplicate",
    [lambda state: state.clone(), copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))],
    ids=["clone", "copy", "deepcopy", "pickle"],
)
def test_a_copy_has_the_same_future_and_its_own_life(game, duplicate):
    state = after(game, 15)
    twin, start = duplicate(state), raw(state)
    actions = list(play(state))
    assert raw(twin) == start
    for action in actions:
        twin.step(action)
    assert raw(twin) == raw(state)
    assert twin.game.options == game.options


def test_another_process_plays_the_same_game_from_a_seed_or_a_pickle(name, tmp_path):
    state = after(load(name, players=3), 15, seed=4)
    (tmp_path / "state").write_bytes(pickle.dumps(state))
    code = f"""
        import pickle
        from tests.support.games import after, load, play, raw
        with open({str(tmp_path / "state")!r}, "rb") as file:
            for state in pickle.load(file), after(load({name!r}, players=3), 15, seed=4):
                list(play(state))
                print(raw(state).hex())
    """
    list(play(state))
    assert processes.run(code)[0].split() == [raw(state).hex()] * 2


def test_playouts_give_win_payoffs_and_lengths(name, players):
    result = after(load(name, players=players, reward="score"), 10).playouts(100, seed=0)
    assert (result.returns.shape, result.decisions.shape) == ((100, players), (100,))
    assert np.allclose(result.returns.sum(axis=1), 0, atol=1e-6)
    assert set(result.returns.clip(min=0).sum(axis=1).round(5)) - {0} == {1}
    assert result.decisions.min() >= 1
    assert len(set(result.decisions)) > 5


def test_playouts_follow_their_seed(game):
    state = after(game, 10)
    same(state.playouts(20, seed=1), state.playouts(20, seed=1))
    assert state.playouts(20, seed=1).decisions.tolist() != state.playouts(20, seed=2).decisions.tolist()


def test_playouts_of_a_finished_game_give_its_returns(name, players):
    state, _ = finished(load(name, players=players), care=1)
    result = state.playouts(3, seed=0)
    assert np.allclose(result.returns, state.returns())
    assert result.decisions.tolist() == [0, 0, 0]


def test_no_playouts_give_empty_arrays(game):
    assert game.new_state(0).playouts(0, seed=0).returns.shape == (0, game.players)
