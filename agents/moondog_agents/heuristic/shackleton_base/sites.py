"""Where in the crater structures, greenhouses and tokens belong."""

from moondog.engine.header import has
from moondog.engine.native import bits, count_bits, local, rule
from moondog.engine.records import Array, Int8, Record, sized, table
from moondog.shackleton_base.actions import Action
from moondog.shackleton_base.components import Pack
from moondog.shackleton_base.crater import AROUND, CORNERS_OF, ROW_ENDS, ROW_SECTORS, ROWS, SECTORS
from moondog.shackleton_base.rules.corporations.evergreen_farms import gardens
from moondog.shackleton_base.rules.exploiting import activated_in, taken_slots
from moondog.shackleton_base.rules.tokens import free_corners, kinds_on, occupied_corners
from moondog.shackleton_base.state import COLOURS, State, own_agency
from moondog.shackleton_base.terms import SIZE
from moondog_agents.heuristic.ratings import Ratings
from moondog_agents.heuristic.shackleton_base.outlook import NEVER, Outlook, token_worth
from moondog_agents.heuristic.shackleton_base.styles import Style

ROWS_THROUGH: Array[Array[int]] = table(
    [[row for row in range(ROWS) if has(ROW_SECTORS[row], sector)] for sector in range(SECTORS)], Int8
)
NEIGHBOURLY = 0.1  # for each sector beside a greenhouse that could yet be built on


class Survey(Record):
    """What is at stake in each row and sector, whatever is built there."""

    lead: Array[int] = sized(ROWS)  # in size, over the strongest rival
    majority: Array[float] = sized(ROWS)
    sector: Array[float] = sized(SECTORS)


class _Rows(Record):
    worth: Array[float] = sized(ROWS)


@rule
def survey(state: State, pack: Pack, style: Style, view: Outlook, ground: Survey) -> None:
    seat, own, taken, use = state.player, state.colours[state.player].sectors, taken_slots(state), local(_Rows)
    astronaut = (view.retrieval[0] + view.retrieval[1] + view.retrieval[2]) / 3 + style.spite
    for row in range(ROWS):
        strongest = 0
        for colour in range(COLOURS):
            strongest = max(strongest, state.strengths[row][colour] * (colour != seat))
        ground.lead[row] = state.strengths[row][seat] - strongest
        active = count_bits(activated_in(state, row))
        visitors = count_bits(taken & (1 << ROW_ENDS[row][0] | 1 << ROW_ENDS[row][1]))
        ground.majority[row] = style.poaching * visitors * astronaut + style.majority * view.youth * (1 + active)
        mine = count_bits(ROW_SECTORS[row] & own)
        use.worth[row] = view.youth * (style.own_row * mine * mine + style.busy_row * active)
    garden, corners = gardens(own_agency(state)), occupied_corners(state)
    for sector in range(SECTORS):
        rows = ROWS_THROUGH[sector]
        total = use.worth[rows[0]] + use.worth[rows[1]] + use.worth[rows[2]]
        total += view.youth * style.rare_site * has(pack.rare_sectors, sector)
        total += view.youth * style.token_site * (CORNERS_OF[sector] & corners != 0)
        ground.sector[sector] = total + pack.farms.vp_per_structure * has(garden, sector)


@rule
def _hold(lead: int) -> float:
    """How firmly a lead in size holds a row. With no lead it is a toss-up, or the row is empty."""
    return 0.0 if lead < 0 else 0.3 if lead == 0 else min(1.0, 0.7 + 0.1 * lead)


@rule
def site_worth(pack: Pack, view: Outlook, ground: Survey, sector: int, size: int) -> float:
    """Of adding that much size to a sector, or of taking it away if negative."""
    total = ground.sector[sector] if size > 0 else -ground.sector[sector]
    for row in ROWS_THROUGH[sector]:
        total += ground.majority[row] * (_hold(ground.lead[row] + size) - _hold(ground.lead[row]))
    return total - view.impact * pack.watch.vp_lost_per_size * size * has(view.threatened, sector)


@rule
def rate_sites(pack: Pack, view: Outlook, ground: Survey, kind: int, sectors: int, ratings: Ratings) -> float:
    """Gives the best rating."""
    best = NEVER
    for sector in bits(sectors):
        rating = site_worth(pack, view, ground, sector, SIZE[kind])
        ratings.of[Action.SECTOR + sector] = rating
        best = max(best, rating)
    return best


@rule
def token_beside(state: State, view: Outlook, sector: int) -> float:
    return token_worth(view, kinds_on(state, CORNERS_OF[sector]))


@rule
def garden_worth(state: State, pack: Pack, view: Outlook, covered: int, sector: int) -> float:
    """Of a greenhouse there, when the player's others have `covered` some sectors."""
    added = AROUND[sector] & ~covered
    structures = count_bits(added & state.colours[state.player].sectors)
    return pack.farms.vp_per_structure * (structures + NEIGHBOURLY * view.youth * count_bits(added))


@rule
def rate_corners(state: State, style: Style, view: Outlook, ratings: Ratings) -> None:
    """A token is best where it serves the player's own sectors, above all those that have none."""
    occupied = occupied_corners(state)
    for corner in bits(free_corners(state)):
        served = 0.0
        for sector in bits(state.all_colours.sectors):
            if has(CORNERS_OF[sector], corner):
                share = 1.0 if has(state.colours[state.player].sectors, sector) else 0.2
                served += share / (1 + count_bits(CORNERS_OF[sector] & occupied))
        ratings.of[Action.CORNER + corner] = style.token_site * view.youth * served
