"""An observation that keeps its blocks is the one that writing everything anew gives."""

import copy

import numpy as np
import pytest

import moondog
import moondog_agents
from moondog import kit
from tests.support.games import load, same

OWN_BANK = "    seen.own_bank = kit.level(state.banked[seat], GOAL)\n"
RIVAL_BANK = "    seen.rival_bank = kit.level(state.banked[1 - seat], GOAL)\n"
PARAMETERS = "(state: State, pack: kit.Record, seat: int, seen: Observation) -> None:\n"


def pig_with_a_block(writes=("own_bank", "rival_bank"), reads=("banked",), times=1):
    """The changes that move Pig's two banks into a block."""
    block = f"kit.Block(observe_banks, {writes!r}, {reads!r})"
    banks = f"def observe_banks{PARAMETERS}{OWN_BANK}{RIVAL_BANK}\n\n@kit.with_blocks({', '.join([block] * times)})\n"
    return OWN_BANK, "", RIVAL_BANK, "", f"def observe{PARAMETERS}", f"{banks}def observe{PARAMETERS}"


def anew(positions, seats):
    return np.stack([state.observe(int(seat)) for state, seat in zip(positions, seats, strict=True)])


@pytest.mark.parametrize("players", [2, 4])
def test_a_batch_observes_as_its_states_do_through_endings_resets_and_copies(players):
    game = load("shackleton_base-v1", players=players, content=["standard", "generated:0-1"])
    batch = game.new_batch(40, 0, threads=2)
    careful, careless = (moondog_agents.make(spec, game) for spec in ("heuristic", "random"))
    batch.reset()
    endings = 0
    for count in range(500):
        if count == 40:
            earlier = batch.positions
        elif count == 60:
            batch.resume(earlier[::-1])
        elif count == 80:
            batch.reset(rows=slice(0, None, 3))
        elif count == 100:
            batch = copy.deepcopy(batch)
        step = batch.step(np.where(np.arange(40) % 4 == 0, careless.act_batch(batch), careful.act_batch(batch)))
        endings += step.terminated.sum()
        same(step.observation, anew(batch.positions, step.player))
    assert endings >= 20


def test_the_children_of_a_position_are_observed_as_each_is_alone():
    game = load("shackleton_base-v1", players=3)
    parents, agent = game.new_positions(3, 0), moondog_agents.make("heuristic", game)
    while not parents.is_over.all():
        rows, actions = parents.action_mask().nonzero()
        children = parents[rows]
        children.step(actions)
        same(children.observe(parents.player[rows]), anew(children, parents.player[rows]))
        parents.step(agent.act_batch(parents))


def test_a_block_of_floats_changes_no_observation(register):
    plain = moondog.Game(register(), {}).new_batch(16, 0)
    kept = moondog.Game(register(*pig_with_a_block()), {}).new_batch(16, 0)
    same(tuple(kept.reset()), tuple(plain.reset()))
    for actions in np.random.default_rng(0).integers(2, size=(400, 16)):
        actions *= plain.positions.action_mask()[:, 1]
        same(tuple(kept.step(actions)), tuple(plain.step(actions)))
    assert kit.check_game("pig", games=4).games == 4


@pytest.mark.parametrize(
    ("block", "problem"),
    [
        ({"reads": ["banked[0]"]}, "observe_banks would be kept when it is stale, .* leave out some of banked"),
        ({"writes": ["own_bank"]}, "observe_banks writes a field that is not among its writes"),
    ],
)
def test_check_game_finds_a_block_that_is_declared_wrongly(register, block, problem):
    register(*pig_with_a_block(**block))
    with pytest.raises(kit.GameFault, match=problem):
        kit.check_game("pig")


@pytest.mark.parametrize(
    ("block", "problem"),
    [
        ({"reads": ["bankd"]}, r"unknown field 'bankd' \(did you mean 'banked'\?\)"),
        ({"reads": ["banked[2]"]}, "index .* from 0 to 1, not 2"),
        ({"reads": "banked"}, "must be lists of names"),
        ({"writes": ["own_bank", "turn_total"]}, "must write neighbouring fields"),
        ({"times": 2}, "two blocks write the same field"),
        ({"times": 9}, "the number of blocks must be .* from 1 to 8"),
    ],
)
def test_a_block_that_cannot_work_is_refused_when_it_is_declared(register, block, problem):
    with pytest.raises(ValueError, match=problem):
        register(*pig_with_a_block(**block))


def test_the_decorated_observe_still_writes_the_whole_observation():
    game = load("shackleton_base-v1")
    state = game.new_state(0)
    seen = game.definition.observation()
    game.definition.observe(state._record, game.content.pack, 1, seen)
    same(np.frombuffer(seen, np.uint8) * game.observation_scale, state.observe(1))
