"""Pirate Raiders: how they hunt, and where new ones come from.

A choice of target matters only through the step it leads to, so the player is asked for the step.
"""

from moondog.kit import NOBODY, allow, allow_each, bits, count_bits, has, lowest_bit, report, rule
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import NONE, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.sector import DIRECTIONS, DISTANCE, NEIGHBOUR, PURSUIT, SPACES, TOP_CENTRE
from moondog.space_dogsbody.model.state import MAX_RAIDERS, Phase, State, is_face_up
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules.supply import roll

STAY = DIRECTIONS  # a fifth choice of step
STEPS = DIRECTIONS + 1


@rule
def raider_at(state: State, space: int) -> bool:
    for raider in range(state.raider_count):
        if state.raiders[raider] == space:
            return True
    return False


@rule
def steps_from(state: State, space: int, other_raider: int) -> int:
    """The steps, as bits, open to a Raider on `space` while the other one is on `other_raider`."""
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
def _after(space: int, step: int) -> int:
    return space if step == STAY else NEIGHBOUR[space][step]


@rule
def _step_between(start: int, end: int) -> int:
    return STAY if start == end else lowest_bit(PURSUIT[start][end])


@rule
def _outcome(state: State, one: int, other: int) -> int:
    """One bit for the two Raiders ending on these spaces, whichever of them is where."""
    first, second = state.raiders[0], state.raiders[1]
    number = STEPS * STEPS
    for a, b in (one, other), (other, one):
        if DISTANCE[first][a] <= 1 and DISTANCE[second][b] <= 1:
            number = min(number, STEPS * _step_between(first, a) + _step_between(second, b))
    return 1 << number


@rule
def _outcomes(state: State, leader: int, steps: int) -> int:
    """Everything that can come of one Raider taking any of these steps before the other moves."""
    follower = state.raiders[1 - leader]
    outcomes = 0
    for step in bits(steps):
        end = _after(state.raiders[leader], step)
        for reply in bits(steps_from(state, follower, end)):
            outcomes |= _outcome(state, end, _after(follower, reply))
    return outcomes


@rule
def _steps(state: State, raider: int) -> int:
    other = state.raiders[1 - raider] if state.raider_count == MAX_RAIDERS else NONE
    return steps_from(state, state.raiders[raider], other)


@rule
def _real_choices(state: State, raider: int) -> int:
    """A Raider's steps, cut down to one if they all come to the same in the end."""
    steps = _steps(state, raider)
    if state.raider_count < MAX_RAIDERS or state.turn.raiders_moved != 0 or count_bits(steps) == 1:
        return steps
    outcomes = _outcomes(state, raider, steps)
    for step in bits(steps):
        if _outcomes(state, raider, 1 << step) != outcomes:
            return steps
    return 1 << lowest_bit(steps)


@rule
def _order_matters(state: State) -> bool:
    if state.raider_count < MAX_RAIDERS:
        return False
    return _outcomes(state, 0, _steps(state, 0)) != _outcomes(state, 1, _steps(state, 1))


@rule
def _take_step(state: State, raider: int, step: int) -> None:
    state.turn.raiders_moved |= 1 << raider
    if step != STAY:
        start = state.raiders[raider]
        state.raiders[raider] = NEIGHBOUR[start][step]
        report(state, Event.RAIDER_MOVES, NOBODY, start, state.raiders[raider])


@rule
def move_raiders(state: State, pack: Pack, leader: int) -> None:
    """Moves those that have yet to, `leader` first, stopping where the current player has a choice."""
    for raider in leader, 1 - leader:
        if raider < state.raider_count and not has(state.turn.raiders_moved, raider):
            steps = _real_choices(state, raider)
            if count_bits(steps) > 1:
                state.phase, state.turn.pending = Phase.RAIDER_DIRECTION, raider
                return
            _take_step(state, raider, lowest_bit(steps))
    _roll_for_arrival(state, pack)
    state.phase = Phase.ACTION


@rule
def begin_pirate_movement(state: State, pack: Pack) -> None:
    if _order_matters(state):
        state.phase = Phase.RAIDER_ORDER
    else:
        move_raiders(state, pack, 0)


@rule
def list_orders(state: State) -> None:
    for raider in range(MAX_RAIDERS):
        allow(state, Action.RAIDER_FIRST + raider)


@rule
def list_directions(state: State) -> None:
    allow_each(state, Action.STEER_RAIDER, _steps(state, state.turn.pending))


@rule
def steer(state: State, pack: Pack, direction: int) -> None:
    _take_step(state, state.turn.pending, direction)
    move_raiders(state, pack, state.turn.pending)


@rule
def add_raider(state: State, space: int) -> None:
    state.raiders[state.raider_count] = space
    state.raider_count += 1
    report(state, Event.RAIDER_ARRIVES, NOBODY, space)


@rule
def remove_raider(state: State, space: int) -> None:
    state.raider_count -= 1
    if state.raiders[0] == space:
        state.raiders[0] = state.raiders[state.raider_count]
    state.raiders[state.raider_count] = 0


@rule
def _roll_for_arrival(state: State, pack: Pack) -> None:
    lair = lowest_bit(pack.tiles_of_kind[Kind.LAIR])
    found = is_face_up(state, lair)
    if state.lair_destroyed or state.raider_count >= (MAX_RAIDERS if found else 1):
        return
    if roll(state) >= pack.raider_arrives_on:
        add_raider(state, state.space_of[lair] if found else TOP_CENTRE)
