"""No input from Python crashes the process, and a call that is refused changes nothing."""

import contextlib
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import moondog
import moondog_agents
from moondog.compiler import cuda
from tests.support.devices import plain, raw_rows
from tests.support.games import load, same, short
from tests.support.junk import JUNK
from tests.support.processes import run

COUNT = 16
ARRAYS = [
    *(np.full(COUNT, value) for value in (-2, 600, 2**62, -(2**63), 0.5, True, "a", None)),
    *(np.zeros(shape, int) for shape in (COUNT - 1, COUNT + 1, (COUNT, 1), (0, 0))),
    np.full(COUNT, 2**64 - 1, np.uint64),
    np.zeros(COUNT, ">i4"),
    np.ma.array(np.zeros(COUNT, int), mask=True),
    torch.zeros(COUNT, requires_grad=True),
    torch.full((COUNT,), 2**40),
    torch.zeros(COUNT, dtype=int).to_sparse(),
    [[0], [0, 1]],
    (0, 1),
    ...,
    slice("a", None),
    slice(0, 4, 0),
]
CALLS = {
    "step": lambda positions, junk: (positions.step(junk), positions.check()),
    "gather": lambda positions, junk: positions[junk].observe(),
    "assign to": lambda positions, junk: positions.__setitem__(junk, positions[junk]),
    "assign from": lambda positions, junk: positions.__setitem__(slice(None), junk),
    "state": lambda positions, junk: positions.state(junk),
    "observe": lambda positions, junk: positions.observe(junk),
    "dtype": lambda positions, junk: positions.observe(dtype=junk),
    "seats": lambda positions, junk: positions.determinize(junk, 0).observe(),
    "seeds": lambda positions, junk: positions.determinize(None, junk).observe(),
    "agent": lambda positions, junk: positions.playouts(junk),
    "playout seed": lambda positions, junk: positions[:1].playouts(seed=junk),
    "stack": lambda positions, junk: positions.game.stack(junk, positions._device),
    "stack of": lambda positions, junk: positions.game.stack([junk], positions._device),
    "count": lambda positions, junk: positions.game.new_positions(junk, 0, positions._device),
    "device": lambda positions, junk: positions.game.new_positions(1, 0, junk),
    "constructor": lambda positions, junk: moondog.Positions(junk, junk),
}


@pytest.mark.parametrize("call", CALLS)
def test_junk_is_refused_or_harmless(positions, call):
    before, refused = raw_rows(positions), 0
    # Some of the junk is a row of zeros, and a GPU steps the games in which that action is legal.
    rows = slice(None) if call != "step" or positions._device.waits else ~plain(positions.action_mask())[:, 0]
    for junk in (*JUNK, *ARRAYS):
        try:
            CALLS[call](positions, junk)
        except (ValueError, IndexError, TypeError):
            refused += 1
        same(raw_rows(positions)[rows], before[rows])
    assert refused > 40


def test_a_finished_game_takes_no_action_but_minus_one(game, states):
    positions = game.stack(states)
    actions = np.maximum(moondog_agents.make("random", game).act_batch(positions), 0)
    with pytest.raises(moondog.IllegalAction, match=r"game 14: .*over"):
        positions.step(actions)
    same(raw_rows(positions), raw_rows(game.stack(states)))


@pytest.mark.parametrize("other", [{"players": 2}, {"players": 4}, "version 0", "the other game"])
def test_another_games_states_are_refused(game, positions, other):
    names = {
        "version 0": f"{game.name}-v0",
        "the other game": ({"space_dogsbody", "shackleton_base"} - {game.name}).pop(),
    }
    stranger = game.with_options(**other) if isinstance(other, dict) else short(names[other], players=3)
    with pytest.raises(ValueError, match="cannot join"):
        game.stack([stranger.new_state(0)], positions._device)
    with pytest.raises(ValueError, match="cannot join"):
        positions[:1] = stranger.new_positions(1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda each: each[[0, 16]], IndexError, "indices has 16, but there are 16 games"),
        (lambda each: each[[-17]], IndexError, "indices has -17"),
        (lambda each: each[3], IndexError, r"state\(i\) gives one game"),
        (lambda each: each[[True, False]], IndexError, "2 booleans for 16 games"),
        (lambda each: each.observe(3), ValueError, "game 0: player .* from 0 to 2, not 3"),
        (lambda each: each.observe(-1), ValueError, "game 0: player .* not -1"),
        (lambda each: each.__setitem__([0, 1], each[:3]), ValueError, "2 rows .* cannot be set from"),
        (lambda each: each.playouts("mcts"), ValueError, "agent for playouts"),
    ],
)
def test_a_refusal_names_its_cause(positions, call, error, message):
    with pytest.raises(error, match=message):
        call(positions)


def test_a_damaged_pickle_is_refused(positions):
    data, row = pickle.dumps(positions), raw_rows(positions)[3].tobytes()
    with pytest.raises(ValueError, match="pickle"):
        pickle.loads(data.replace(row, b"\xff" * len(row)))


def test_threads_that_race_for_one_array_leave_it_whole(game):
    positions, fresh, agent = (
        game.new_positions(256, 0),
        game.new_positions(256, 1),
        moondog_agents.make("random", game),
    )

    def meddle():
        """Returns a copy from after each tenth step. The new deals keep the games far from their ends."""
        copies = []
        for _ in range(20):
            for _ in range(10):
                with contextlib.suppress(moondog.IllegalAction):
                    positions.step(agent.act_batch(positions))
            copies.append(positions[:])
            positions[:] = fresh
        return copies

    with ThreadPoolExecutor(3) as pool:
        threads = [pool.submit(meddle) for _ in range(3)]
    copies = [each for thread in threads for each in thread.result()]
    decisions = [{state._record.decisions for state in each} for each in copies]
    assert all(len(counts) == 1 for counts in decisions)
    assert max(map(max, decisions)) > 0
    assert plain(positions.playouts()).shape == (256, 3)


class TestWithoutAGpu:
    def test_a_missing_driver_is_named(self, monkeypatch):
        monkeypatch.setattr(cuda, "DRIVER", "libabsent.so")
        monkeypatch.setattr(cuda, "driver", cuda.driver.__wrapped__)
        with pytest.raises(moondog.DeviceError, match=r"NVIDIA GPU and its driver, but libabsent\.so is missing"):
            load("space_dogsbody-v1").new_batch(2, device="cuda")

    @pytest.mark.parametrize(("build", "message"), [(None, "a build of torch for CUDA"), ("13.0", "torch sees none")])
    def test_with_a_driver_the_lack_is_torchs_or_the_gpus(self, monkeypatch, build, message):
        monkeypatch.setattr(cuda, "driver", lambda: None)
        monkeypatch.setattr(torch.version, "cuda", build)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
        with pytest.raises(moondog.DeviceError, match=message):
            load("space_dogsbody-v1").new_positions(2, device="cuda")

    def test_batches_need_no_other_library_of_environments_and_a_gpu_names_its_extra(self):
        script = """
            import sys
            sys.modules.update(dict.fromkeys(["gymnasium", "pettingzoo", "stable_baselines3", "torch"]))
            import moondog, moondog_agents.cli
            game = moondog.load("space_dogsbody-v1")
            print(game.new_batch(2).reset().observation.shape)
            try:
                game.new_batch(2, device="cuda")
            except ImportError as error:
                print(error)
        """
        shape, refusal = run(script)[0].splitlines()
        assert shape == "(2, 1109)"
        assert "[cuda]" in refusal
