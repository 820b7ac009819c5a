"""The course of a round: the Shuttle phase, then six turns each, then Maintenance."""

from moondog.kit import NOBODY, allow_each, bits, clear, lowest_bit, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import ASTRONAUTS, IN_PLAY, ROUNDS, SHUTTLES_PER_ROUND, TURNS_PER_ROUND
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import NONE
from moondog.shackleton_base.rules.economy import gain_stock
from moondog.shackleton_base.rules.maintenance import begin_maintenance, pay_upkeep
from moondog.shackleton_base.rules.scoring import score_game

GATEWAY_LIMIT = 4


@rule
def first_shuttle(state: State) -> int:
    """Of this round, among the pack's."""
    return SHUTTLES_PER_ROUND * (state.round - 1)


@rule
def begin_round(state: State, pack: Pack) -> None:
    state.round += 1
    state.turns_begun = 0
    report(state, Event.ROUND, NOBODY, state.round)
    for index in range(state.players + 1):
        shuttle = state.shuttles[first_shuttle(state) + index]
        state.shuttles_offered |= 1 << shuttle
        report(state, Event.SHUTTLE_REVEALED, NOBODY, pack.shuttles[shuttle].number)
    schedule(state, Step.ORDER_BY_SHUTTLES, 0)
    for position in range(state.players):
        state.agencies[position].shuttle = NONE
        schedule(state, Step.SHUTTLE, state.order[position])


@rule
def list_shuttles(state: State) -> None:
    allow_each(state, Action.SHUTTLE, state.shuttles_offered >> first_shuttle(state))


@rule
def take_shuttle(state: State, pack: Pack, choice: int) -> None:
    agency = own_agency(state)
    agency.shuttle = first_shuttle(state) + choice
    shuttle = pack.shuttles[agency.shuttle]
    state.shuttles_offered &= ~(1 << agency.shuttle)
    report(state, Event.SHUTTLE_TAKEN, state.player, shuttle.number)
    for astronaut in range(ASTRONAUTS):
        agency.to_deploy[astronaut] = shuttle.astronauts[astronaut]
    for good in bits(shuttle.cargo.goods):
        gain_stock(state, state.player, good, shuttle.cargo.amounts[good], Cause.THE_SHUTTLE)


@rule
def order_by_shuttles(state: State, pack: Pack) -> None:
    for seat in range(state.players):
        position = 0
        for other in range(state.players):
            position += state.agencies[other].shuttle < state.agencies[seat].shuttle
        state.order[position] = seat
    unselected = pack.shuttles[lowest_bit(state.shuttles_offered)]
    state.shuttles_offered = 0
    for astronaut in range(ASTRONAUTS):
        state.gateway[astronaut] = min(state.gateway[astronaut] + unselected.astronauts[astronaut], GATEWAY_LIMIT)
    schedule(state, Step.NEXT_TURN, 0)


@rule
def next_turn(state: State) -> None:
    clear(state.turn)
    if state.turns_begun == TURNS_PER_ROUND * state.players:
        begin_maintenance(state)
        return
    seat = state.order[state.turns_begun % state.players]
    report(state, Event.TURN, seat, 1 + state.turns_begun // state.players)
    state.turns_begun += 1
    schedule(state, Step.NEXT_TURN, 0)
    schedule(state, Step.GOALS, seat, IN_PLAY)
    schedule(state, Step.MAIN_ACTION, seat)


@rule
def end_round(state: State, pack: Pack) -> None:
    for position in range(state.players):
        pay_upkeep(state, pack, state.order[position])
        state.agencies[position].rotated = 0
    clear(state.commands_used)
    if state.round == ROUNDS:
        score_game(state, pack)
    else:
        schedule(state, Step.BEGIN_ROUND, 0)
