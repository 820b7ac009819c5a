"""Where a Raider may step, and which of the current player's choices about it make a difference.

A choice of target matters only through the step it leads to, so the player is asked for the step.
"""

from moondog.kit import bits, count_bits, lowest_bit, rule
from moondog.space_dogsbody.model.components import MAX_RAIDERS, NONE
from moondog.space_dogsbody.model.sector import DIRECTIONS, DISTANCE, NEIGHBOUR, PURSUIT, SPACES
from moondog.space_dogsbody.model.state import State

STAY = DIRECTIONS  # a fifth choice of step
STEPS = DIRECTIONS + 1
OUT_OF_REACH = STEPS * STEPS  # above the number of any pair of steps


@rule
def steps_from(state: State, space: int, other_raider: int) -> int:
    """As bits. A Raider stays with a ship, or else heads for the nearest one that the other Raider is not with."""
    nearest, steps = SPACES, 1 << STAY
    for seat in range(state.players):
        target = state.ships[seat].space
        if target == space:
            return 1 << STAY
        if target != other_raider:
            distance = DISTANCE[space][target]
            if distance < nearest:
                nearest, steps = distance, PURSUIT[space][target]
            elif distance == nearest:
                steps |= PURSUIT[space][target]
    return steps


@rule
def steps_of(state: State, raider: int) -> int:
    other_raider = state.raiders[1 - raider] if state.raider_count == MAX_RAIDERS else NONE
    return steps_from(state, state.raiders[raider], other_raider)


@rule
def space_after(space: int, step: int) -> int:
    return space if step == STAY else NEIGHBOUR[space][step]


@rule
def _step_between(start: int, end: int) -> int:
    return STAY if start == end else lowest_bit(PURSUIT[start][end])


@rule
def _pair_of_steps(state: State, first_end: int, second_end: int) -> int:
    """The number of the two steps that take the Raiders to these spaces. Unlike two spaces, it fits a bit set."""
    first, second = state.raiders[0], state.raiders[1]
    if DISTANCE[first][first_end] > 1 or DISTANCE[second][second_end] > 1:
        return OUT_OF_REACH
    return STEPS * _step_between(first, first_end) + _step_between(second, second_end)


@rule
def _formation(state: State, one: int, other: int) -> int:
    """A number for the two Raiders ending on these spaces. They are alike, so which is where does not count."""
    return min(_pair_of_steps(state, one, other), _pair_of_steps(state, other, one))


@rule
def _formations_after(state: State, raider: int, steps: int) -> int:
    """As bits: all that can come of one Raider taking any of these steps before the other moves."""
    follower, formations = state.raiders[1 - raider], 0
    for step in bits(steps):
        end = space_after(state.raiders[raider], step)
        for reply in bits(steps_from(state, follower, end)):
            formations |= 1 << _formation(state, end, space_after(follower, reply))
    return formations


@rule
def distinct_steps(state: State, raider: int) -> int:
    """A Raider's steps, cut down to one if they all come to the same once the other has followed."""
    steps = steps_of(state, raider)
    other_to_follow = state.raider_count == MAX_RAIDERS and state.turn.raiders_moved == 0
    if not other_to_follow or count_bits(steps) == 1:
        return steps
    formations = _formations_after(state, raider, steps)
    for step in bits(steps):
        if _formations_after(state, raider, 1 << step) != formations:
            return steps
    return 1 << lowest_bit(steps)


@rule
def order_matters(state: State) -> bool:
    """Whether one Raider moving first can lead to a formation that the other moving first cannot."""
    if state.raider_count < MAX_RAIDERS:
        return False
    return _formations_after(state, 0, steps_of(state, 0)) != _formations_after(state, 1, steps_of(state, 1))
