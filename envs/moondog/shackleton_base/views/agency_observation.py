"""The part of version 1's observation that shows each player's agency."""

from moondog.kit import Array, Block, UInt16, bits, copy_capped, has, lowest_bit, rule, seat_after, table, unpack_bits
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.state import Agency, State
from moondog.shackleton_base.model.terms import NONE, Good
from moondog.shackleton_base.rules import abilities, corporations, maintenance, scoring
from moondog.shackleton_base.views.board_observation import PROGRESS_FIELDS
from moondog.shackleton_base.views.layout import MOST_VP, AgencyView, Observation

# A Shuttle's place among those of its round, from 1. The index is its number plus 1, so NONE has 0.
_PLACE_IN_ROUND: Array[int] = table([0] + [*range(1, counts.SHUTTLES_PER_ROUND + 1)] * counts.ROUNDS)


@rule
def _observe_agencies(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    for steps in range(state.players):
        _observe_agency(state, pack, state.agencies[seat_after(state, viewer, steps)], view.agencies[steps])
    for board in range(counts.IN_PLAY):
        for steps in range(state.players):
            progress = corporations.progress(state, state.boards[board].corporation, seat_after(state, viewer, steps))
            view.agencies[steps].progress[board] = min(progress, 100)


AGENCIES = Block(
    _observe_agencies,
    writes=["agencies"],
    reads=[
        *PROGRESS_FIELDS,
        *("agencies.leader", "agencies.built", "agencies.abilities", "agencies.holds_on_rocket"),
        *("agencies.projects", "agencies.goals"),
    ],
)


@rule
def _observe_agency(state: State, pack: Pack, agency: Agency, view: AgencyView) -> None:
    if agency.leader != NONE:
        view.leader[agency.leader >> 1] = True
        view.side_b = has(agency.leader, 0)
    for project in bits(agency.projects):
        view.vp_to_come = min(view.vp_to_come + abilities.project_card(state, pack, project).vp, 100)
    view.built = agency.built
    view.tourists = agency.tourists
    copy_capped(view.abilities, agency.abilities, 20, start=1)  # the first is When.NEVER
    unpack_bits(view.technologies, agency.technologies)
    view.holds_on_rocket = agency.holds_on_rocket
    for board in range(counts.IN_PLAY):
        view.goals[board] = agency.goals[board] + 1


@rule
def complete_agency(state: State, pack: Pack, seat: int, view: AgencyView) -> None:
    """Adds to the block what changes with most turns."""
    agency = state.agencies[seat]
    view.shuttle = _PLACE_IN_ROUND[1 + agency.shuttle]
    view.vp = _shown_vp(state, seat)
    view.vp_to_come = 0 if state.over else min(view.vp_to_come + scoring.laboratory_vp(pack, agency), 100)
    view.reputation = agency.reputation
    view.upkeep = min(maintenance.upkeep(pack, agency), 40)
    view.housed = agency.housed
    for astronaut in range(counts.ASTRONAUTS):
        view.in_hand[astronaut] = min(agency.to_deploy[astronaut] + agency.unhoused[astronaut], 20)
    _observe_stock(state, agency.stock, view)


@rule
def _observe_stock(state: State, stock: Array[UInt16], view: AgencyView) -> None:
    view.credits = min(stock[Good.CREDITS], 100)
    view.titanium = min(stock[Good.TITANIUM], 40)
    view.rare_earth = min(stock[Good.RARE_EARTH], 40)
    for board in range(counts.IN_PLAY):
        kind = lowest_bit(counts.TOKENS_OF[state.boards[board].corporation])
        view.tokens[board] = min(stock[counts.FIRST_TOKEN + kind], 40)
    view.rock_samples = min(stock[Good.ROCK_SAMPLES], 20)
    view.dust_samples = min(stock[Good.DUST_SAMPLES], 20)


@rule
def _shown_vp(state: State, seat: int) -> int:
    """A pack can take scores past what a byte holds. They then shrink in proportion, so the standings still show."""
    highest = 0
    for score in state.scores:
        highest = max(highest, score)
    if highest <= MOST_VP:
        return state.scores[seat]
    return state.scores[seat] * MOST_VP // highest
