"""Pirate Raiders: moving them at the start of a turn, and where new ones come from."""

from moondog.kit import NOBODY, allow, allow_each, count_bits, has, lowest_bit, report, rule
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import MAX_RAIDERS, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.sector import NEIGHBOUR, TOP_CENTRE
from moondog.space_dogsbody.model.state import Phase, State, is_face_up
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules import pursuit
from moondog.space_dogsbody.rules.supply import roll


@rule
def raider_at(state: State, space: int) -> bool:
    for raider in range(state.raider_count):
        if state.raiders[raider] == space:
            return True
    return False


@rule
def _take_step(state: State, raider: int, step: int) -> None:
    state.turn.raiders_moved |= 1 << raider
    if step != pursuit.STAY:
        start = state.raiders[raider]
        state.raiders[raider] = NEIGHBOUR[start][step]
        report(state, Event.RAIDER_MOVES, NOBODY, start, state.raiders[raider])


@rule
def move_raiders(state: State, pack: Pack, first: int) -> None:
    """Moves those that have yet to, `first` first, stopping where the current player has a choice."""
    for raider in first, 1 - first:
        if raider < state.raider_count and not has(state.turn.raiders_moved, raider):
            steps = pursuit.distinct_steps(state, raider)
            if count_bits(steps) > 1:
                state.phase, state.turn.pending = Phase.RAIDER_DIRECTION, raider
                return
            _take_step(state, raider, lowest_bit(steps))
    _roll_for_arrival(state, pack)
    state.phase = Phase.ACTION


@rule
def begin_pirate_movement(state: State, pack: Pack) -> None:
    if pursuit.order_matters(state):
        state.phase = Phase.RAIDER_ORDER
    else:
        move_raiders(state, pack, 0)


@rule
def list_orders(state: State) -> None:
    for raider in range(MAX_RAIDERS):
        allow(state, Action.RAIDER_FIRST + raider)


@rule
def list_directions(state: State) -> None:
    allow_each(state, Action.STEER_RAIDER, pursuit.steps_of(state, state.turn.pending))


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
def raider_may_arrive(state: State, pack: Pack) -> bool:
    """Until the Lair is found there is one Raider at most, and once it is destroyed no more come."""
    found = is_face_up(state, lowest_bit(pack.tiles_of_kind[Kind.LAIR]))
    return not state.lair_destroyed and state.raider_count < (pack.most_raiders if found else 1)


@rule
def _roll_for_arrival(state: State, pack: Pack) -> None:
    if raider_may_arrive(state, pack) and roll(state) >= pack.raider_arrives_on:
        lair = lowest_bit(pack.tiles_of_kind[Kind.LAIR])
        add_raider(state, state.space_of[lair] if is_face_up(state, lair) else TOP_CENTRE)
